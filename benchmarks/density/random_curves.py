"""Random processes for the curves of the random problems."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from fdacens.core.checks import Floats

# The least and the most grid points of each kind of curve.
POINTS = {
    "smooth": (8, 150),
    "rough": (8, 150),
    "noisy": (8, 40),
    "spectra": (60, 150),
    "skewed": (8, 150),
    "phase": (40, 150),
}


@dataclass(frozen=True)
class Curves:
    """One curve a subject, on a grid in [0, 1]."""

    kind: str
    grid: Floats
    values: Floats


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """Draw a number whose logarithm is uniform."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def bump(
    grid: Floats, centre: Floats | float, width: Floats | float
) -> Floats:
    """Return a Gaussian bell of height 1."""
    return np.exp(-0.5 * ((grid - centre) / width) ** 2)


def gaussian_paths(
    rng: Generator, n: int, grid: Floats, length: float, power: float = 2
) -> Floats:
    """Draw n paths with the correlation exp(-|lag / length| ** power)."""
    lags = np.abs(np.subtract.outer(grid, grid)) / length
    values, vectors = np.linalg.eigh(np.exp(-(lags**power)))
    root = (vectors * np.sqrt(values.clip(0))) @ vectors.T
    return rng.standard_normal((n, len(grid))) @ root


class Process:
    """A method for each kind of curve, and the parts that they share."""

    def __init__(self, rng: Generator, grid: Floats, frailty: Floats) -> None:
        self.rng, self.grid, self.n = rng, grid, len(frailty)
        self.level = 0.5 * frailty + 0.87 * self.normal()
        self.swing = np.exp(rng.uniform(0.1, 0.4) * self.normal())
        self.noise = rng.standard_normal((self.n, len(grid)))

    def normal(self) -> Floats:
        """Draw a column of standard normal numbers, one a subject."""
        return self.rng.standard_normal((self.n, 1))

    def paths(self, length: float, power: float = 2) -> Floats:
        """Draw a Gaussian path for each subject."""
        return gaussian_paths(self.rng, self.n, self.grid, length, power)

    def smooth(self) -> Floats:
        """Smooth paths about a level."""
        level = self.rng.uniform(0, 1.5) * self.level
        paths = self.paths(self.rng.uniform(0.12, 0.5))
        return level + self.swing * paths + 0.03 * self.noise

    def rough(self) -> Floats:
        """Ornstein-Uhlenbeck paths, which may start at their level."""
        paths = self.paths(self.rng.uniform(0.08, 1), power=1)
        level = self.rng.uniform(0, 1.5) * self.level
        if self.rng.random() < 0.3:
            paths = paths - paths[:, :1]
        return level + self.swing * paths

    def noisy(self) -> Floats:
        """A marker with a trend, measured with much error."""
        trend = self.rng.uniform(0.4, 1.5) * self.normal() * self.grid
        marker = self.level + trend + 0.3 * self.paths(0.3)
        return marker + self.rng.uniform(0.2, 0.8) * self.swing * self.noise

    def spectra(self) -> Floats:
        """Absorption bands on a sloping baseline."""
        rng, count = self.rng, self.rng.integers(4, 10)
        centres = rng.uniform(0, 1, (count, 1))
        bands = bump(self.grid, centres, rng.uniform(0.02, 0.1, (count, 1)))
        scatter = np.exp(0.1 * self.normal())
        amounts = rng.lognormal(0, 0.25, (self.n, count))
        signal = scatter * ((amounts * rng.uniform(0.2, 1, count)) @ bands)
        drift = rng.uniform(0.1, 0.6)
        baseline = self.level + 0.5 * self.normal() * (self.grid - 0.5)
        return signal + drift * baseline + 0.005 * self.noise

    def skewed(self) -> Floats:
        """A log-normal marker."""
        spread = self.rng.uniform(0.3, 0.7)
        paths = self.paths(self.rng.uniform(0.1, 0.5), power=1.5)
        logs = self.level + self.swing * paths + 0.2 * self.noise
        return np.exp(spread * logs)

    def phase(self) -> Floats:
        """Curves that are out of step with each other."""
        return self.peaks() if self.rng.random() < 0.5 else self.waves()

    def peaks(self) -> Floats:
        """Up to three peaks, which come early or late together."""
        rng = self.rng
        shift = rng.uniform(0.02, 0.08) * self.normal()
        total = 0.2 * self.level + 0.05 * self.swing * self.noise
        for place in rng.uniform(0.15, 0.85, rng.integers(1, 4)):
            height = np.exp(0.3 * self.normal())
            centre = place + shift + 0.02 * self.normal()
            total += height * bump(self.grid, centre, rng.uniform(0.03, 0.09))
        return total

    def waves(self) -> Floats:
        """Two sinusoids of random phase; the faster is the weaker."""
        total = 0.3 * self.level + 0.15 * self.swing * self.noise
        for k, frequency in enumerate(np.sort(self.rng.uniform(1.5, 10, 2))):
            height = np.exp(0.35 * self.normal()) / (1 + k)
            turns = (frequency + 0.1 * self.normal()) * self.grid
            turns += self.rng.random((self.n, 1))
            total += height * np.sin(2 * np.pi * turns)
        return total


def draw_curves(rng: Generator, frailty: Floats) -> Curves:
    """Draw a kind, a grid and curves, whose levels follow `frailty`."""
    kind = str(rng.choice(list(POINTS)))
    grid = np.linspace(0, 1, round(log_uniform(rng, *POINTS[kind])))
    if rng.random() < 0.15:
        grid **= rng.uniform(1.3, 2)
    return Curves(kind, grid, getattr(Process(rng, grid, frailty), kind)())
