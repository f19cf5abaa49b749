"""One small problem for each model that takes large tables."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from sklearn.base import clone

import fdacens
from fdacens.datasets import make_survival
from fdacens.survival import training

ROWS = 10_000


class Problem(NamedTuple):
    model: object
    X: np.ndarray
    y: np.ndarray

    def answer(self, X):
        """Fit to X, which holds the problem's rows, and predict them."""
        return clone(self.model).fit(X, self.y).predict(X)


@cache
def problems():
    """Put an index or a time in the first column, and a curve in the rest."""
    data, rng = make_survival(ROWS), np.random.default_rng(0)
    u = rng.uniform(size=ROWS)
    X, effect = np.c_[u, data.X], np.sin(6 * np.pi * u) + data.X[:, 20] / 2
    y = effect + rng.normal(size=ROWS)
    curve = {"curves": {"x": slice(1, None)}, "grid": data.grid}
    return {
        "survival": Problem(fdacens.FunctionalSurvival(**curve), X, data.y),
        "density": Problem(fdacens.ConditionalDensity(**curve), X, y),
        "regression": Problem(
            fdacens.PartiallyFunctionalRegressor(index=0, **curve), X, y
        ),
        "glm": Problem(
            fdacens.VaryingCoefficientGLM(family="poisson", **curve),
            X,
            rng.poisson(np.exp(effect / 2)),
        ),
        "periodic": Problem(fdacens.PeriodicRegressor(period=1 / 3), X, y),
    }


@pytest.fixture(
    params=["survival", "density", "regression", "glm", "periodic"]
)
def problem(request, monkeypatch):
    """Keep the sample in memory a small share, as it is in a large table."""
    monkeypatch.setattr(training, "SAMPLE_SIZES", (2048, 2048))
    return problems()[request.param]
