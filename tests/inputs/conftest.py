"""The estimators that read a table, each reduced to one number a row."""

import numpy as np
import pandas as pd
import pytest

import fdacens

CURVE = [f"x_{j}" for j in range(8)]
PREDICTIVE = {
    "survival": fdacens.FunctionalSurvival,
    "density": fdacens.ConditionalDensity,
    "local_linear": fdacens.LocalLinearDensity,
}
REGRESSIONS = {
    "regressor": fdacens.PartiallyFunctionalRegressor,
    "glm": lambda **options: fdacens.VaryingCoefficientGLM(
        **{"index": None, "curves": {"x": "x_*"}} | options
    ),
}


def _study(n, seed):
    """Return a table, a positive response, and its true mean."""
    rng = np.random.default_rng(seed)
    curves = rng.normal(size=(n, 8)).cumsum(axis=1) / 2
    X = pd.DataFrame(curves, columns=CURVE).assign(
        age=rng.normal(60, 10, n), arm=rng.choice(["a", "b", "c"], n)
    )
    mean = curves.mean(axis=1) / 3 + (X["age"] - 60) / 40
    mean = (mean + (X["arm"] == "b") / 2).to_numpy()
    return X, 10 + mean + rng.normal(size=n) / 4, 10 + mean


@pytest.fixture
def study():
    return _study


@pytest.fixture(params=PREDICTIVE)
def predictive(request):
    return PREDICTIVE[request.param]


@pytest.fixture(params=REGRESSIONS)
def regression(request):
    return REGRESSIONS[request.param]


@pytest.fixture(params=PREDICTIVE | REGRESSIONS)
def any_model(request):
    return (PREDICTIVE | REGRESSIONS)[request.param]
