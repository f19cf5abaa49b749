"""Random ways in which risk depends on curves.

Each function returns a standardised number for each subject.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from benchmarks.density.random_curves import (
    Curves,
    bump,
    gaussian_paths,
    log_uniform,
)
from fdacens.core.checks import Floats

# The first subjects set every scale and threshold, and are in no sample.
REFERENCE = 1500


def standard(values: Floats) -> Floats:
    """Give the reference subjects mean 0 and spread 1, and clip at 4."""
    known = values[:REFERENCE]
    return np.clip((values - known.mean()) / (known.std() + 1e-12), -4, 4)


def pick(rng: Generator, curves: Sequence[Curves]) -> Curves:
    """Choose one of a problem's curves."""
    return curves[rng.integers(len(curves))]


def window(rng: Generator, grid: Floats) -> Floats:
    """Draw the weights of a box or a tent, of either sign."""
    distance = np.abs(grid - grid[rng.integers(len(grid))])
    tent = (1 - distance / rng.uniform(0.03, 0.2)).clip(0)
    weights = (tent > 0 if rng.random() < 0.5 else tent) * np.gradient(grid)
    return rng.choice([-1, 1]) * rng.uniform(0.5, 1) * weights / weights.sum()


def draw_weights(rng: Generator, grid: Floats) -> Floats:
    """Draw a smooth weight function, windows, a last value or a slope."""
    kinds = ["smooth", "windows", "last", "slope"]
    match rng.choice(kinds, p=[0.4, 0.3, 0.15, 0.15]):
        case "smooth":
            path = gaussian_paths(rng, 1, grid, rng.uniform(0.15, 0.8))[0]
            return path * np.gradient(grid)
        case "windows":
            return sum(window(rng, grid) for _ in range(rng.integers(1, 3)))
        case "last":
            return np.exp((grid - 1) / log_uniform(rng, 0.005, 0.15))
    recent = grid >= min(1 - rng.uniform(0.2, 0.7), grid[-3])
    slope = recent * (grid - grid[recent].mean())
    level = rng.choice([0, 0.3]) * recent / recent.sum()
    return slope / np.abs(slope).sum() + level


def linear(rng: Generator, curves: Curves) -> Floats:
    """A linear functional; for spectra, often blind to the baseline."""
    weights = draw_weights(rng, curves.grid)
    if curves.kind == "spectra" and rng.random() < 0.7:
        line = np.vander(curves.grid, 2)
        weights = weights - line @ np.linalg.lstsq(line, weights)[0]
    return standard(curves.values @ weights)


def level(rng: Generator, curves: Curves) -> Floats:
    """The integral of a function of the level, such as time out of range."""
    x, weights = curves.values, np.gradient(curves.grid)
    if rng.random() >= 0.7:
        weights *= curves.grid
    shares = rng.uniform(0.05, 0.3), rng.uniform(0.6, 0.9)
    low, high = np.quantile(x[:REFERENCE], shares)
    integrands = (
        x > high,
        (x > high) | (x < low),
        (x - high).clip(0),
        np.abs(x - (low + high) / 2) ** 1.5,
    )
    return standard(integrands[rng.integers(len(integrands))] @ weights)


def summary(rng: Generator, curves: Curves) -> Floats:
    """An extreme, a spread, the roughness or the energy in a band."""
    x = curves.values
    if rng.random() < 0.2 and len(curves.grid) > 15:
        x = x[:, curves.grid >= 0.5]
    kind = rng.choice(["max", "min", "range", "sd", "roughness", "band"])
    first = rng.integers(1, np.clip(x.shape[1] // 4, 2, 9))
    band = np.fft.rfft(x)[:, first : first + rng.integers(2, 7)]
    values = {
        "max": x.max(1),
        "min": x.min(1),
        "range": np.ptp(x, axis=1),
        "sd": x.std(1),
        "roughness": np.abs(np.diff(x)).mean(1),
        "band": np.linalg.norm(band, axis=1),
    }[kind]
    logged = kind not in ("max", "min") and rng.random() < 0.5
    return standard(np.log(values) if logged else values)


def unlisted(rng: Generator, curves: Curves) -> Floats:
    """A feature for which the default model has no term; keep it so."""
    x, grid = curves.values, curves.grid
    kind = rng.choice(["peak time", "fall", "run", "crossings", "ratio"])
    above = x > np.quantile(x[:REFERENCE], rng.uniform(0.4, 0.7))
    count, positive = above.cumsum(1), x - x.min() + 0.1 * x.std()
    early = positive @ bump(grid, rng.uniform(0, 0.4), 0.1)
    late = positive @ bump(grid, rng.uniform(0.6, 1), 0.1)
    features = {
        "peak time": grid[x.argmax(1)],
        "fall": (np.maximum.accumulate(x, 1) - x).max(1),
        "run": (count - np.maximum.accumulate(count * ~above, 1)).max(1),
        "crossings": np.diff(above).sum(1),
        "ratio": early / late,
    }
    return standard(features[kind])


def bent(rng: Generator, values: Floats) -> Floats:
    """A hinge, a bowl, a step or a wave in standardised values."""
    kind, at = rng.integers(4), rng.uniform(-0.7, 0.7)
    shapes = (
        (values - at).clip(0),
        np.hypot(values - at, 0.7),
        np.tanh(2 * (values - at)),
        np.sin(1.5 * values + at),
    )
    return standard(shapes[kind])


def product(rng: Generator, u: Floats, v: Floats) -> Floats:
    """An interaction, most often with main effects."""
    a, b = rng.uniform(0, 1, 2) * (rng.random() < 0.7)
    return standard(u * v + a * u + b * v)


def draw_effect(
    rng: Generator, family: str, curves: Sequence[Curves], scalars: Floats
) -> Floats:
    """An effect of the named family; a treatment is the first scalar."""
    features = {"level": level, "summary": summary, "unlisted": unlisted}
    feature = features.get(family, linear)(rng, pick(rng, curves))
    match family:
        case "bent":
            return bent(rng, feature)
        case "interaction":
            return product(rng, feature, linear(rng, pick(rng, curves)))
        case "treatment":
            return product(rng, feature, standard(scalars[:, 0]))
    return feature
