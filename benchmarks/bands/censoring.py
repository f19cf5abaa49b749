"""Compare the band for censored data with the classical asymptotic ones."""

from collections.abc import Iterator

import numpy as np
from scipy import optimize, stats

from benchmarks.harness import table
from fdacens import make_target
from fdacens.bands.band import cdf_band
from fdacens.core.checks import Floats

RUNS, LAW, USUAL_RANGE = 2000, stats.weibull_min(1.5), (0.05, 0.95)
POINTS = LAW.ppf([0.1, 0.5])
HALL_WELLNER = stats.kstwobign.isf(0.05)


def _exit_chance(c: float) -> float:
    """Approximate how often a standardised bridge passes c in the range."""
    length = 2 * np.log(USUAL_RANGE[1] / USUAL_RANGE[0])
    return stats.norm.pdf(c) * (4 / c + (c - 1 / c) * length)


EQUAL_PRECISION = optimize.brentq(lambda c: _exit_chance(c) - 0.05, 2, 5)


def classical(at_risk: Floats, n: int) -> Iterator[tuple[Floats, Floats]]:
    """Yield limits for F after each death; NaN outside a band's range."""
    sf = np.cumprod(1 - 1 / at_risk)
    greenwood = np.cumsum(1 / (at_risk * (at_risk - 1)))
    half = HALL_WELLNER * (1 + n * greenwood) * sf / n**0.5
    yield (1 - sf - half).clip(0), (1 - sf + half).clip(0, 1)
    clock = n * greenwood / (1 + n * greenwood)
    usual = clock == clock.clip(*USUAL_RANGE)
    error = np.where(usual, EQUAL_PRECISION * np.sqrt(greenwood), np.nan)
    power = np.exp(error / np.log(sf))
    yield 1 - sf**power, 1 - sf ** (1 / power)
    angle, half = (
        np.arcsin(np.sqrt(1 - sf)),
        error * np.sqrt(sf / (1 - sf)) / 2,
    )
    low, high = (
        np.sin(np.clip([angle - half, angle + half], 0, np.pi / 2)) ** 2
    )
    yield low, high


def trial(
    n: int, follow_up: float, rng: np.random.Generator
) -> list[list[float]]:
    """Return, for each band, whether it covers and its two widths."""
    life, end = rng.weibull(1.5, n), rng.uniform(0, follow_up, n)
    order = np.argsort(np.minimum(life, end))
    time, event = np.minimum(life, end)[order], (life <= end)[order]
    band = cdf_band(make_target(time=time, event=event))
    results = [
        [band.contains(LAW), *np.diff(band.evaluate(POINTS), axis=0)[0]]
    ]
    deaths = np.flatnonzero(event[:-1])
    F = LAW.cdf(time[deaths])
    steps = np.searchsorted(time[deaths], POINTS)
    for low, high in classical(n - deaths * 1.0, n):
        misses = np.any(F < low) or np.any(np.append(F[1:], F[-1:]) > high)
        results.append([not misses, *np.append(np.nan, high - low)[steps]])
    return results


def tables() -> Iterator[str]:
    """Yield the table."""
    rng, rows = np.random.default_rng(2029), []
    for n, follow_up in (25, 3.5), (100, 3.5), (100, 1.7), (1000, 1.7):
        means = np.nanmean(
            [trial(n, follow_up, rng) for _ in range(RUNS)], axis=0
        )
        censored = LAW.expect(lambda t, end=follow_up: min(t / end, 1))
        cells = ["{:.3f}; {:.3f}, {:.3f}".format(*row) for row in means]
        rows.append([f"{n:,}", f"{censored:.0%}", *cells])
    yield (
        f"95% bands for Weibull lifetimes with uniform censoring, {RUNS:,} "
        "samples a row. Each cell gives the coverage (standard error 0.005), "
        "then the mean widths at F = 0.1 and 0.5. Ours is judged on the whole "
        "time axis. Hall-Wellner is judged from the first death to the last, "
        "and the two equal-precision bands on their usual middle range. The "
        "three rivals are our own code, from the textbook formulas."
    )
    rivals = [
        "Hall-Wellner",
        "equal precision, log-log",
        "equal precision, arcsine",
    ]
    yield table(["n", "censored", "ours", *rivals], rows)
