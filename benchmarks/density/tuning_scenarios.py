"""Brownian curves, with laws that each test one departure from Cox.

Their curves are rougher, skewed or unevenly sampled, and their laws unlike
those of ``make_survival``.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr

from benchmarks.density.draws import Draw, Scenario
from fdacens.core.checks import Floats

EVEN = np.linspace(0, 1, 60)
ORDERS = np.arange(1, 26)
SPREADS = 1 / (ORDERS - 0.5)


def brownian(
    n: int, rng: Generator, grid: Floats = EVEN
) -> tuple[Floats, Floats]:
    """Return noisy Brownian paths and their standard normal scores."""
    scores = rng.standard_normal((n, len(ORDERS)))
    sines = np.sin(np.pi * np.outer(ORDERS - 0.5, grid))
    noise = 0.05 * rng.standard_normal((n, len(grid)))
    return (scores * SPREADS) @ sines + noise, scores


def index(scores: Floats, weight: Floats) -> Floats:
    """Return the path's integral against `weight`, standardised; (n, 1)."""
    loading = SPREADS * (np.sin(np.pi * np.outer(ORDERS - 0.5, EVEN)) @ weight)
    return scores @ loading[:, None] / np.linalg.norm(loading)


LATE = EVEN**3 - 0.2
WAVE = np.cos(2 * np.pi * EVEN)
RIPPLE = np.sin(4 * np.pi * EVEN)


def weibull(risk: Floats, shape: Floats | float) -> Callable[[Floats], Floats]:
    """Return the survival function with this log relative hazard."""
    return lambda t: np.exp(-np.exp(risk) * (t / 1.4) ** shape)


def cox_gompertz(n: int, rng: Generator) -> Draw:
    """Cox is right, with a moderate effect and a Gompertz baseline."""
    curves, scores = brownian(n, rng)
    risk = np.exp(0.7 * index(scores, LATE + 0.5 * WAVE))
    return Draw(curves, EVEN, lambda t: np.exp(-0.3 * risk * np.expm1(t)))


def cox_weak(n: int, rng: Generator) -> Draw:
    """Cox is right, the effect is weak, and most subjects are censored."""
    curves, scores = brownian(n, rng)
    sf = weibull(0.35 * index(scores, WAVE) - 0.7, 1.2)
    return Draw(curves, EVEN, sf, censoring_rate=0.7)


def cox_outlier(n: int, rng: Generator) -> Draw:
    """Cox is right, but one training curve is a thousand times too large."""
    curves, scores = brownian(n, rng)
    sf = weibull(index(scores, LATE), 1.5)
    return Draw(
        curves + 3, EVEN, sf, spoil=lambda X: np.r_[1e3 * X[:1], X[1:]]
    )


def uneven_grid(n: int, rng: Generator) -> Draw:
    """Most grid points crowd the start; a threshold effect lies late."""
    grid = EVEN**4
    curves, scores = brownian(n, rng, grid)
    risk = 1.6 * np.maximum(index(scores, LATE), 0) - 0.6
    return Draw(curves, grid, weibull(risk, 1.3))


def crossing(n: int, rng: Generator) -> Draw:
    """The curve sets the Weibull shape, so survival curves cross."""
    curves, scores = brownian(n, rng)
    shape = 1.6 * np.exp(0.5 * np.tanh(index(scores, WAVE)))
    return Draw(curves, EVEN, weibull(0.3 * index(scores, LATE), shape))


def interaction(n: int, rng: Generator) -> Draw:
    """Only the product of two indices matters."""
    curves, scores = brownian(n, rng)
    risk = 0.9 * index(scores, LATE) * index(scores, RIPPLE)
    return Draw(curves, EVEN, weibull(risk, 1.5))


def treatment_flip(n: int, rng: Generator) -> Draw:
    """A binary scalar reverses the curve's effect; age adds its own."""
    curves, scores = brownian(n, rng)
    treated, age = rng.integers(0, 2, (n, 1)), rng.normal(60, 9, (n, 1))
    risk = (2 * treated - 1) * 0.8 * index(scores, WAVE) + 0.04 * (age - 60)
    return Draw(curves, EVEN, weibull(risk, 1.2), np.c_[treated, age])


def cure(n: int, rng: Generator) -> Draw:
    """Skewed curves; one index sets the cured share, another the speed."""
    curves, scores = brownian(n, rng)
    cured = expit(1.3 * index(scores, WAVE) - 0.4)
    centre = 0.3 * index(scores, LATE) - 0.5
    return Draw(
        np.exp(0.4 * curves),
        EVEN,
        lambda t: cured + (1 - cured) * ndtr((centre - np.log(t)) / 0.45),
    )


def curve_range(n: int, rng: Generator) -> Draw:
    """Log-logistic times set by the curve's range, which no index sees."""
    curves, _ = brownian(n, rng)
    width = np.ptp(curves, axis=1, keepdims=True)
    return Draw(
        curves, EVEN, lambda t: expit(3 * (np.log(3.6 / width) - np.log(t)))
    )


def three_indices(n: int, rng: Generator) -> Draw:
    """Three indices act through a line, a bowl and a wave."""
    curves, scores = brownian(n, rng)
    u, v, w = (index(scores, weight) for weight in (LATE, WAVE, RIPPLE))
    risk = 0.6 * u + 0.4 * (v**2 - 1) + 0.8 * np.sin(2 * w)
    return Draw(curves, EVEN, weibull(risk, 1.7))


SCENARIOS: dict[str, Scenario] = {
    scenario.__name__: scenario
    for scenario in (
        cox_gompertz,
        cox_weak,
        cox_outlier,
        uneven_grid,
        crossing,
        interaction,
        treatment_flip,
        cure,
        curve_range,
        three_indices,
    )
}
