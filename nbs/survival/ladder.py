"""Shortcuts for the chapters that build the default, one rung at a time."""

from dataclasses import dataclass

import numpy as np

from fdacens.core.checks import Floats
from fdacens.core.outcome import Outcome
from fdacens.datasets import make_survival
from fdacens.datasets.survival import SurvivalSample
from fdacens.distributions.axis import TimeAxis, fit_axis
from fdacens.distributions.laws import Distributions
from fdacens.inputs.layout import fit_layout
from fdacens.survival.batches import Batch, Batches
from fdacens.survival.exposure import bin_lifetimes
from fdacens.survival.features import Features, fit_features

TIMES = np.linspace(0.0125, 2.4875, 100)


@dataclass(frozen=True)
class Study:
    """A simulated sample in bins, and 300 new subjects to test on."""

    data: SurvivalSample
    new: SurvivalSample
    features: Features
    axis: TimeAxis
    batch: Batch

    @property
    def rows(self) -> Batches:
        """The whole sample, as one batch."""
        n = len(self.data.X)
        return Batches((np.arange(n),), lambda _: self.batch, size=n)

    @property
    def new_z(self) -> Floats:
        """The features of the new subjects."""
        return self.features(self.new.X)

    def error(self, laws: Distributions | Floats) -> float:
        """Return 1,000 times the mean squared error of survival.

        `laws` may also be the new subjects' survival at the edges of the bins.
        """
        if not isinstance(laws, Distributions):
            laws = Distributions(self.axis, laws)
        return float(1e3 * np.mean((laws.sf(TIMES) - self.new.sf(TIMES)) ** 2))


def simulate(scenario: str, n: int = 1000, seed: int = 0) -> Study:
    """Draw a study from `make_survival`."""
    data = make_survival(n, scenario, random_state=seed)
    new = make_survival(300, scenario, random_state=seed + 10_000)
    features = fit_features(data.X, fit_layout(data.X).layout)
    axis = fit_axis(Outcome(data.time, data.event), 32, lifetime=True)
    counts = bin_lifetimes(Outcome(data.time, data.event), axis)
    return Study(data, new, features, axis, Batch(features(data.X), *counts))
