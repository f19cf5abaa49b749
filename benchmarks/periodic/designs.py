"""Signals and sampling designs.

The four shapes of `make_periodic` were used to choose the constants of the
estimator. The further ones were not, except for the second round of the search
among few samples.
"""

from collections.abc import Callable
from typing import Any
from zlib import crc32

import numpy as np

from fdacens.core.checks import Floats
from fdacens.datasets.series import make_periodic

TAU = 2 * np.pi
Shape = Callable[[Floats], Floats]
FURTHER: dict[str, Shape] = {
    "tide": lambda x: np.cos(2 * TAU * x) + 0.45 * np.sin(TAU * x + 0.7),
    "rush hours": lambda x: (
        np.exp(30 * (np.cos(TAU * (x - 0.34)) - 1))
        + 0.8 * np.exp(12 * (np.cos(TAU * (x - 0.73)) - 1))
    ),
    "daylight": lambda x: np.maximum(np.sin(TAU * (x - 0.21)) + 0.2, 0),
    "pulsating star": lambda x: np.interp(
        (x + 0.413) % 1, [0, 0.11, 0.45, 0.85, 1], [0, 1, 0.3, 0.1, 0]
    ),
    "flare": lambda x: np.exp(-((x - 0.3871) % 1) / 0.09),
    "ringing": lambda x: (
        np.exp(-7 * ((x - 0.13) % 1)) * np.sin(11 * TAU * ((x - 0.13) % 1))
    ),
}
TUNING = "smooth", "heartbeat", "eclipse", "step"
SHAPES = *TUNING, *FURTHER
SMOOTH: dict[str, Shape] = {
    "sine": lambda x: np.sin(TAU * x + 0.3),
    "orbit": lambda x: 1 / (1 + 0.4 * np.cos(TAU * x - 1)),
}
NOISES = "white", "red", "jumps"
PER_PERIOD = {10**3: 100, 10**4: 200, 10**5: 500, 10**6: 1000, 10**7: 2000}
GOLDEN = (5**0.5 - 1) / 2
PHASES = (np.arange(4096) + 0.5) / 4096


def seeded(*key: object) -> np.random.Generator:
    """Return a generator that depends on the key alone."""
    return np.random.default_rng(crc32(repr(key).encode()))


def draw(
    shape: str, noise: str, n: int, run: int, **options: Any
) -> tuple[Floats, Floats, Shape]:
    """Draw a series of period 1, by default at regular times."""
    if "n_periods" not in options:
        options["n_periods"] = n / (PER_PERIOD[n] + GOLDEN)
    return make_periodic(
        n,
        shape=(FURTHER | SMOOTH).get(shape, shape),
        noise=noise,
        random_state=seeded(shape, noise, n, run),
        **options,
    )
