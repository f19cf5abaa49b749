"""The derived methods and the wrappers, on a model with a closed form."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv import metrics

from fdacens.distributions.axis import fit_axis
from fdacens.distributions.estimator import (
    SurvivalEstimator,
    predict_distribution,
)
from fdacens.distributions.laws import Distributions
from fdacens.inputs.outcomes import make_target


class Exponential(SurvivalEstimator):
    """The hazard is exp(slope * first column)."""

    def __init__(self, slope=1.0):
        self.slope = slope

    def fit(self, X, y):
        self._fit_table(X, y)
        self.axis_ = fit_axis(self._fit_target(y), 96, lifetime=True)
        return self

    def predict_distribution(self, X):
        rate = np.exp(self.slope * self._read_table(X).values[:, :1])
        return Distributions(self.axis_, np.exp(-rate * self.axis_.edges))


RNG = np.random.default_rng(0)
X = StandardScaler().fit_transform(RNG.normal(size=(150, 3)))
RATE = np.exp(X[:, 0])
LIFE = RNG.exponential(1 / RATE)
Y = make_target(time=np.minimum(LIFE, 2), event=LIFE < 2)
TIMES = np.linspace(0.3, 1.5, 5)
TRUTH = np.exp(-np.outer(RATE, TIMES))
MODEL = Exponential().fit(X, Y)


def test_risk_is_minus_the_restricted_mean():
    assert_allclose(MODEL.predict(X), np.expm1(-2 * RATE) / RATE, rtol=1e-4)


def test_score_is_harrells_concordance():
    expected = metrics.concordance_index_censored(Y["event"], Y["time"], RATE)
    assert MODEL.score(X, Y) == pytest.approx(expected[0])
    assert MODEL.score(
        X, Y, sample_weight=np.arange(150) < 70
    ) == pytest.approx(MODEL.score(X[:70], Y[:70]))


def test_functions_have_scikit_survivals_form():
    functions = MODEL.predict_survival_function(X)
    table = MODEL.predict_survival_function(X, return_array=True)
    assert functions.shape == (150,) and functions.dtype == object
    assert_allclose(functions[3].x, np.unique(Y["time"]))
    assert_allclose(functions[3].y, table[3])
    assert_allclose([f(TIMES) for f in functions], TRUTH, atol=1e-5)
    assert np.ndim(functions[3](99)) == 0 and functions[3](99) < 1e-10


def test_cumulative_hazard_is_linear_and_stays_finite():
    function = MODEL.predict_cumulative_hazard_function(X)[0]
    assert_allclose(function(TIMES), RATE[0] * TIMES, rtol=1e-4)
    table = MODEL.predict_cumulative_hazard_function(X + 20, return_array=True)
    assert np.isfinite(table).all() and table.max() > 700


def test_scikit_survivals_scorers():
    brier = metrics.as_integrated_brier_score_scorer(Exponential(), TIMES)
    expected = metrics.integrated_brier_score(Y, Y, TRUTH, TIMES)
    assert brier.fit(X, Y).score(X, Y) == pytest.approx(-expected, abs=1e-5)
    auc = metrics.as_cumulative_dynamic_auc_scorer(Exponential(), TIMES)
    expected = metrics.cumulative_dynamic_auc(Y, Y, RATE, TIMES)[1]
    assert auc.fit(X, Y).score(X, Y) == pytest.approx(expected)


def scaled():
    steps = [("scale", StandardScaler()), ("skip", "passthrough")]
    return Pipeline([*steps, ("model", Exponential())])


@pytest.mark.parametrize(
    "model",
    [
        scaled(),
        make_pipeline(scaled()),
        GridSearchCV(scaled(), {"model__slope": [-1, 1]}, cv=2),
        make_pipeline(
            StandardScaler(),
            GridSearchCV(Exponential(), {"slope": [-1, 1]}, cv=2),
        ),
        GridSearchCV(
            metrics.as_concordance_index_ipcw_scorer(scaled(), tau=1.5),
            {"estimator__model__slope": [-1, 1]},
            cv=2,
        ),
    ],
)
def test_laws_come_through_wrappers(model):
    raw = 10 * X + 5
    with pytest.raises(NotFittedError):
        predict_distribution(model, raw)
    laws = predict_distribution(model.fit(raw, Y), raw)
    assert_allclose(laws.sf(TIMES), TRUTH, atol=1e-5)


def test_models_without_laws_are_refused():
    with pytest.raises(ValueError, match="ends in a Ridge"):
        predict_distribution(make_pipeline(Ridge()).fit(X, LIFE), X)
    search = GridSearchCV(Exponential(), {"slope": [1]}, cv=2, refit=False)
    with pytest.raises(ValueError, match="refit=True"):
        predict_distribution(search.fit(X, Y), X)
