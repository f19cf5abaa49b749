"""Curves that imitate clinical and engineering records, in their own units.

Each law is a function of the curve as recorded, noise included, so the least
possible error is zero.
"""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit, gammaincc, ndtr
from scipy.stats import invgauss

from benchmarks.density.draws import Draw, Scenario
from fdacens.core.checks import Floats

HOURS = np.arange(48) / 2
MONTHS = np.arange(0.0, 25, 2)


def wander(n: int, points: int, memory: float, rng: Generator) -> Floats:
    """Return stationary autoregressive paths of unit variance."""
    shocks = rng.standard_normal((n, points))
    shocks[:, 1:] *= np.sqrt(1 - memory**2)
    return lfilter([1], [1, -memory], shocks)


def bump(grid: Floats, place: Floats | float, width: float) -> Floats:
    """Return a bell of height one."""
    return np.exp(-0.5 * ((grid - place) / width) ** 2)


def average(curves: Floats, where: Floats | slice = slice(None)) -> Floats:
    """Return each curve's mean over some of its points; (n, 1)."""
    return curves[:, where].mean(1, keepdims=True)


def step_counts(n: int, rng: Generator) -> Floats:
    """Return a day of overdispersed half-hourly counts, near 0 at night."""
    vigour, shift = rng.standard_normal((2, n, 1))
    day = bump(HOURS, 10 + shift, 2) + 0.8 * bump(HOURS, 17 + shift, 2.5)
    mean = np.exp(0.5 * vigour) * (3 + 300 * day)
    return rng.negative_binomial(2, 2 / (2 + mean)).astype(float)


def filtration(n: int, rng: Generator) -> tuple[Floats, Floats, Floats]:
    """Return two years of kidney function; its standard level and fall."""
    start, slope = rng.normal(55, 12, (n, 1)), -rng.gamma(2, 0.2, (n, 1))
    curves = start + slope * MONTHS + 3 * wander(n, len(MONTHS), 0.4, rng)
    early, late = average(curves, MONTHS < 7), average(curves, MONTHS > 17)
    return curves, (late - 46.5) / 13.5, (early - late - 7) / 6


def pressure(n: int, rng: Generator) -> Floats:
    """Return a day of systolic pressure, which dips at night."""
    level, dip = rng.normal(135, 14, (n, 1)), rng.normal(14, 10, (n, 1))
    return level - dip * bump(HOURS, 3, 2.5) + 8 * wander(n, 48, 0.6, rng)


def no_signal_steps(n: int, rng: Generator) -> Draw:
    """Step counts, sex and age are all irrelevant; a bathtub hazard."""
    scalars = np.c_[rng.integers(0, 2, n), rng.normal(70, 8, n)]
    ones = np.ones((n, 1))
    return Draw(
        step_counts(n, rng),
        HOURS,
        lambda t: ones * np.exp(0.2 * np.expm1(-4 * t) - (t / 2.2) ** 3),
        scalars,
    )


def cox_spectra(n: int, rng: Generator) -> Draw:
    """Cox is right; a contrast of bands matters, under larger scatter."""
    grid = np.linspace(1100, 1700, 120)
    bands = bump(grid, np.c_[[1190, 1310, 1400, 1450, 1600]], 35)
    amounts = rng.lognormal(0, 0.2, (n, 5)) * [0.3, 0.1, 0.4, 0.9, 0.3]
    gain, offset, tilt = rng.normal(0, [[[0.1]], [[0.2]], [[0.1]]], (3, n, 1))
    curves = np.exp(gain) * (amounts @ bands) + offset
    curves += tilt * (grid - 1400) / 300 + rng.normal(0, 0.003, curves.shape)
    hat = (1 - ((grid - 1310) / 30) ** 2) * bump(grid, 1310, 30)
    risk = np.exp((curves @ hat[:, None] + 0.98) / 0.30)
    return Draw(
        curves,
        grid,
        lambda t: np.exp(-risk * (0.4 * t - 0.15 * np.expm1(-5 * t))),
    )


def cox_small(n: int, rng: Generator) -> Draw:
    """Cox is right in kidney function and age, with only 80 subjects."""
    curves, level, fall = filtration(n, rng)
    age = rng.normal(62, 11, (n, 1))
    risk = np.exp(-0.7 * level + 0.4 * fall + 0.03 * (age - 62))
    return Draw(
        curves,
        MONTHS,
        lambda t: (1 + (t / 1.6) ** 2) ** -risk,
        age,
        enrolled=80,
    )


def small_gamma(n: int, rng: Generator) -> Draw:
    """Only 120 subjects; gamma lifetimes that level off in the log count."""
    curves = step_counts(n, rng)
    scale = 0.15 + 0.55 * expit(3 * np.log(average(curves) / 100))
    return Draw(curves, HOURS, lambda t: gammaincc(4, t / scale), enrolled=120)


def sentinel(n: int, rng: Generator) -> Draw:
    """A J-shaped risk in pressure; one training curve has six codes 9999."""
    curves = pressure(n, rng)
    level = (average(curves) - 125) / 15
    dip = (average(curves, HOURS > 9) - average(curves, HOURS < 6) - 11) / 10
    risk = np.exp(1.2 * np.hypot(level, 0.5) - 0.4 * dip - 1.3)

    def spoil(clean: Floats) -> Floats:
        coded = clean.copy()
        coded[0, 20:26] = 9999
        return coded

    return Draw(
        curves,
        HOURS,
        lambda t: np.exp(-0.15 * t - 0.25 * risk * t**2),
        spoil=spoil,
    )


def uneven_doses(n: int, rng: Generator) -> Draw:
    """Drug levels at uneven hours; a high peak harms soon, a low area late."""
    grid = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 24, 36, 48])
    size, uptake, decay = rng.standard_normal((3, n, 1))
    absorbed = -np.expm1(-1.2 * np.exp(0.6 * uptake) * grid)
    curves = absorbed * np.exp(0.3 * size - 0.08 * np.exp(0.45 * decay) * grid)
    curves *= rng.lognormal(np.log(10), 0.1, curves.shape)
    toxic = expit(5 * np.log(curves.max(1, keepdims=True) / 11))
    area = np.trapezoid(curves, grid)[:, None] / 110
    return Draw(
        curves,
        grid,
        lambda t: np.exp(toxic * np.expm1(-3 * t) - (t / 2 / area) ** 2.5),
    )


def first_passage(n: int, rng: Generator) -> Draw:
    """Wear goes on at its past rate to a limit: inverse Gaussian times."""
    grid = np.linspace(0, 1, 40)
    rate = rng.lognormal(0, 0.3, (n, 1))
    curves = rng.gamma(0.5, rate / 20, (n, 40)).cumsum(1)
    worn = curves[:, -1:]
    left, drift = np.maximum(2.8 - worn, 0.3), 0.5 + 0.7 * worn
    shape = (left / 0.5) ** 2
    return Draw(
        curves, grid, lambda t: invgauss.sf(t / shape, left / drift / shape)
    )


def time_in_range(n: int, rng: Generator) -> Draw:
    """Time with glucose out of range sets the risk, under gamma frailty."""
    grid = np.arange(96) / 4
    level, swing = rng.standard_normal((2, n, 1))
    meals = sum(
        bump(grid, rng.normal(hour, 0.8, (n, 1)), 0.9) for hour in (8, 13, 19)
    )
    moves = 0.35 * meals + 0.2 * wander(n, 96, 0.9, rng)
    curves = 120 * np.exp(0.2 * level + np.exp(0.35 * swing) * moves)
    load = 7 * average(curves < 70) + 3 * average(curves > 180)
    risk = np.exp(np.minimum(load, 3.5) - 1.3)
    return Draw(
        curves, grid, lambda t: (1 + 0.7 * risk * t**1.5) ** (-1 / 0.7)
    )


def vibration(n: int, rng: Generator) -> Draw:
    """A wave of random phase; its power sets a Birnbaum-Saunders life."""
    grid = np.arange(128) / 128
    phase, turns = rng.uniform(0, 1, (2, n, 1)), rng.normal(4, 0.15, (n, 1))
    angle = 2 * np.pi * (turns * grid + phase[0])
    shaft, fault = rng.lognormal([[[0]], [[-0.9]]], 0.35, (2, n, 1))
    curves = shaft * np.sin(angle) + rng.normal(0, 0.2, angle.shape)
    curves += fault * np.sin(3 * angle + 2 * np.pi * phase[1])
    life = 1.1 * average(curves**2) ** -0.6
    return Draw(
        curves,
        grid,
        lambda t: ndtr((np.sqrt(life / t) - np.sqrt(t / life)) / 0.45),
    )


def waning(n: int, rng: Generator) -> Draw:
    """The fall matters early and the level late; the sick drop out more."""
    curves, level, fall = filtration(n, rng)
    early, late = expit(1.5 * fall - 1), 0.12 * np.exp(-0.8 * level)
    return Draw(
        curves,
        MONTHS,
        lambda t: np.exp(early * np.expm1(-3 * t) - late * t**2),
        censoring_rate=0.5 * np.exp(-0.6 * level[:, 0]),
    )


def yearly_visits(n: int, rng: Generator) -> Draw:
    """Most events are found near a yearly visit; proportional odds."""
    curves = pressure(n, rng)
    odds = np.exp((average(curves, HOURS < 6) - 124) / 14)

    def sf(t: Floats) -> Floats:
        visits = sum(year * ndtr((t - year) / 0.08) for year in (1, 2, 3))
        return 1 / (1 + odds * (0.15 * t + 0.5 * visits))

    return Draw(curves, HOURS, sf)


SCENARIOS: dict[str, Scenario] = {
    scenario.__name__: scenario
    for scenario in (
        no_signal_steps,
        cox_spectra,
        cox_small,
        small_gamma,
        sentinel,
        uneven_doses,
        first_passage,
        time_in_range,
        vibration,
        waning,
        yearly_visits,
    )
}
