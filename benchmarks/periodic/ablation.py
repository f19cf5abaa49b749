"""What each part of the default fit buys, on shapes it was not tuned to."""

from collections.abc import Iterator
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy.stats import gmean

from benchmarks.harness import table
from benchmarks.periodic.designs import FURTHER, PHASES, draw, seeded
from fdacens.periodic.estimator import PeriodicRegressor

RUNS = 8
# The function that is replaced to switch a part off, and what replaces it.
PARTS: dict[str, tuple[str, Any]] = {
    "sharpening": ("backfitting.sharpen", lambda raw, *_: 0 * raw),
    "clipping": ("backfitting.clipping_pays", lambda *_: False),
    "a variance for each harmonic": (
        "shrinkage.noise_variances",
        lambda spectrum: np.full(len(spectrum.scatter) - 1, spectrum.white),
    ),
    "trend": ("backfitting.most_segments", lambda *_: 0),
    "doubting stated errors": (
        "backfitting.temper",
        lambda samples, _: samples,
    ),
    "sparse route": ("design.is_dense", lambda *_: True),
    "pilot without wild values": ("backfitting.tame", lambda samples: samples),
}
SETTINGS = (
    "white",
    "red",
    "jumps",
    "drift",
    "stated errors",
    "a third unseen",
    "few",
    "few, clean",
    "few, one wild",
)


def one_error(setting: str, shape: str, run: int) -> float:
    """Return the squared error of one default fit."""
    noise = setting if setting in ("red", "jumps") else "white"
    n = 60 if "few" in setting else 5000
    sd = 0.05 if "clean" in setting else 0.5
    t, y, truth = draw(
        shape, noise, n, run, n_periods=20.37, regular=n > 60, noise_sd=sd
    )
    weights = np.ones(n)
    if setting == "drift":
        y = y + t / 4 - t.mean() / 4
    if setting == "stated errors":
        weights = np.exp(seeded(shape, run).uniform(0, 5, n))
    if setting == "few, one wild":
        y[n // 2] += 30
    reach = 2 / 3 if setting == "a third unseen" else 1
    model = PeriodicRegressor(1, origin=0).fit(t, y, weights * (t % 1 < reach))
    x = PHASES[PHASES < reach]
    return float(np.mean((model.signal(x).estimate - truth(x)) ** 2))


def errors() -> Any:
    """Return the mean error by setting and shape."""
    cases = product(SETTINGS, FURTHER, range(RUNS))
    found = [one_error(*case) for case in cases]
    return np.reshape(found, (len(SETTINGS), -1, RUNS)).mean(axis=2)


def tables() -> Iterator[str]:
    """Yield the table."""
    whole, rows = errors(), []
    for part, (name, stand_in) in PARTS.items():
        with patch(f"fdacens.periodic.fit.{name}", stand_in):
            ratios = gmean(errors() / whole, axis=1)
        rows.append([part, *(f"{ratio:.2f}" for ratio in ratios)])
    yield (
        "The squared error without a part over the error with it; above 1 the "
        f"part helps. Entries are geometric means over the {len(FURTHER)} "
        f"further shapes, with {RUNS} runs of 5,000 regular samples. The "
        "drift is a line. The stated errors differ twelvefold, but the true "
        "ones are equal. Few means 60 random times, and clean means a tenth "
        "of the usual noise. Phases never sampled are not scored."
    )
    yield table(["part", *SETTINGS], rows)
