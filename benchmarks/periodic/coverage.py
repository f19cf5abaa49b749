"""How often the 95% limits hold their target, and how wide they are."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from benchmarks.harness import table
from benchmarks.periodic.designs import SHAPES, Shape, draw
from fdacens.core.checks import Floats
from fdacens.periodic.bands import SignalEstimate
from fdacens.periodic.estimator import PeriodicRegressor

RUNS = 20
RANDOM = {"regular": False, "n_periods": 40.3}
SETTINGS: dict[str, tuple[str, int, dict[str, Any]]] = {
    "white noise": ("white", 1000, {}),
    "red noise": ("red", 1000, {}),
    "jumps": ("jumps", 1000, {}),
    "red noise, N = 10,000": ("red", 10_000, {}),
    "red noise, 3 periods": ("red", 1000, {"n_periods": 3.3}),
    "random times": ("white", 1000, RANDOM),
    "random times, jumps": ("jumps", 1000, RANDOM),
    "60 random times": ("white", 60, RANDOM),
    "24 samples a period": ("red", 960, {"n_periods": 40}),
    "curved trend": ("white", 1000, {}),
    "a third unseen": ("white", 1000, RANDOM),
    "three harmonics": ("white", 1000, {}),
    "partial_fit": ("red", 1000, RANDOM),
    "period searched": ("white", 1000, RANDOM),
}


def fitted(
    setting: str, shape: str, run: int
) -> tuple[PeriodicRegressor, Shape]:
    """Draw one series and fit it as the setting says."""
    noise, n, design = SETTINGS[setting]
    t, y, truth = draw(shape, noise, n, run, **design)
    model = PeriodicRegressor(
        None if setting == "period searched" else 1,
        n_harmonics=3 if setting == "three harmonics" else "auto",
        origin=0,
    )
    if setting == "curved trend":
        y = y + 3 * (np.sin(t / 3) - np.sin(t / 3).mean())
    if setting == "a third unseen":
        t, y = t[t % 1 < 2 / 3], y[t % 1 < 2 / 3]
    fit = model.partial_fit if setting == "partial_fit" else model.fit
    return fit(t, y), truth


def target(truth: Shape, curve: SignalEstimate) -> Floats:
    """Average the truth over the window that the curve states."""
    offsets = (np.arange(100) + 0.5) / 100 - 0.5
    weights = np.cos(np.pi * offsets) ** 2
    values = truth(curve.x[:, None] + curve.window * offsets)
    return np.asarray(values @ weights / weights.sum())


def trial(setting: str, shape: str, run: int) -> list[float]:
    """Return both coverages, the median width of the band, and the window."""
    model, truth = fitted(setting, shape, run)
    band, limits = model.signal(simultaneous=True), model.signal()
    wanted = target(truth, band)
    whole, each = (
        (c.low <= wanted) & (wanted <= c.high) for c in (band, limits)
    )
    finite = np.isfinite(band.high)
    width = np.median((band.high - band.low)[finite])
    return [float(whole.all()), each[finite].mean(), float(width), band.window]


def tables() -> Iterator[str]:
    """Yield the tables."""
    cases = product(SETTINGS, SHAPES, range(RUNS))
    runs = np.reshape(
        [trial(*case) for case in cases],
        (len(SETTINGS), len(SHAPES), RUNS, -1),
    )
    found = runs.mean(axis=2)
    yield (
        "Coverage of 95% limits, for the signal averaged over the window that "
        f"they state. Each row has {RUNS} runs of each of {len(SHAPES)} "
        "shapes with sd 1, noise of sd 0.5, and about 1,000 samples unless it "
        "says otherwise. Pointwise coverage is averaged over phase. The width "
        "is that of the simultaneous band. The window is in periods, and 0 "
        "means the signal itself at the sampled phases."
    )
    yield table(
        ["setting", "simultaneous", "pointwise", "width", "window"],
        [
            [one, *row]
            for one, row in zip(SETTINGS, found.mean(axis=1), strict=True)
        ],
    )
    yield (
        "The same runs by shape. The last column is the lowest simultaneous "
        f"coverage in any one setting, and so rests on {RUNS} runs."
    )
    lowest = found[..., 0].min(axis=0)
    rows = zip(SHAPES, *found.mean(axis=0).T[:2], lowest, strict=True)
    yield table(["shape", "simultaneous", "pointwise", "lowest"], rows)
