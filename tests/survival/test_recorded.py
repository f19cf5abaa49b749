"""Whole units, point masses, the end of follow-up, and the range of X."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sksurv.nonparametric import kaplan_meier_estimator

from fdacens import (
    ConditionalDensity,
    FunctionalSurvival,
    evaluate,
    make_target,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*far from the training")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def kaplan_meier(y, times):
    steps, survival = kaplan_meier_estimator(y["event"], y["time"])
    return survival[np.searchsorted(steps, times, side="right") - 1]


def censored(life, end):
    return make_target(time=np.minimum(life, end), event=life <= end)


def rmse(found, truth):
    return np.sqrt(np.mean((found - truth) ** 2))


@pytest.mark.parametrize("method", ["guided", "cox"])
def test_whole_months_give_kaplan_meier(rng, method):
    X = rng.normal(size=(2000, 1))
    y = censored(rng.geometric(0.3, 2000), rng.integers(1, 25, 2000))
    laws = FunctionalSurvival(method=method).fit(X, y).predict_distribution(X)
    found = laws.sf([1, 2, 3])
    assert_allclose(found.mean(axis=0), kaplan_meier(y, [1, 2, 3]), atol=0.02)
    assert_allclose(laws.sf([1.9, 2.5, 3.1]), found)


def test_evaluate_scores_the_probabilities_that_sf_returns(rng):
    X, months = rng.normal(size=(400, 1)), rng.geometric(0.3, 400)
    times = [1, 2, 3]
    report = evaluate(FunctionalSurvival(), X, months, times=times, cv=2)
    errors = (report.predictions.sf(times) - (months[:, None] > times)) ** 2
    assert_allclose(report.brier.iloc[:, 0], errors.mean(axis=0))


def test_many_leave_on_one_day(rng):
    X, life = rng.normal(size=(2000, 1)), rng.exponential(1340, 2000)
    life[(life > 365) & (rng.random(2000) < 0.7)] = 365
    y, times = censored(life, rng.uniform(200, 3000, 2000)), [364, 365, 730]
    laws = FunctionalSurvival().fit(X, y).predict_distribution(X)
    found = laws.sf(times).mean(axis=0)
    assert_allclose(found, kaplan_meier(y, times), atol=0.02)


@pytest.mark.parametrize("n", [10_000, 30_000])
def test_mostly_zeros_are_an_atom(rng, n):
    X = rng.normal(size=(n, 1))
    y = rng.lognormal(7.3, 1, n) * (rng.random(n) < 0.1)
    laws = ConditionalDensity().fit(X, y).predict_distribution(X[:500])
    assert laws.mean().mean() == pytest.approx(y.mean(), rel=0.1)
    assert laws.cdf(0).mean() == pytest.approx(np.mean(y == 0), abs=0.01)
    assert (laws.interval(0.9)[0] == 0).all()


def test_a_trend_goes_on_beyond_the_training_ages_with_wider_limits(rng):
    def hazard(age):
        return -np.log(0.56) / 5 * np.exp(0.09 * (age - 70))

    X = pd.DataFrame({"age": rng.uniform(40, 70, 4000)})
    y = censored(rng.exponential(1 / hazard(X["age"])), 10)
    new = pd.DataFrame({"age": [70.0, 80, 90]})
    with pytest.warns(UserWarning, match="far from the training"):
        laws = FunctionalSurvival().fit(X, y).predict_distribution(new)
    assert_allclose(laws.sf(5), [0.56, 0.24, 0.03], atol=0.1)
    low, high = np.log(-np.log(laws.limits("sf", 5)))
    assert (np.diff(low - high) > 0).all()
    assert laws.far.tolist() == [False, True, True]


def test_a_line_goes_on_beyond_the_training_range(rng):
    x = rng.random((500, 1))
    y = 10 + x[:, 0] + 0.02 * rng.normal(size=500)
    laws = ConditionalDensity().fit(x, y).predict_distribution([[1.5]])
    assert laws.mean()[0] == pytest.approx(11.5, abs=0.1)
    assert_allclose(laws.interval(0.9), 11.5, atol=0.2)


def test_survival_after_follow_up_is_unknown_unless_extrapolated(rng):
    X, y = rng.normal(size=(1000, 1)), censored(rng.exponential(10, 1000), 5)
    model = FunctionalSurvival().fit(X, y)
    laws = model.predict_distribution(X[:50])
    assert np.isnan([laws.sf(100), *laws.limits("sf", 100)]).all()
    assert laws.sf(5).mean() == pytest.approx(np.exp(-0.5), abs=0.06)
    longer = model.predict_distribution(X[:50], extrapolate=True)
    assert_allclose(longer.sf(4), laws.sf(4))
    assert (longer.sf(100) < 0.01).all()
    assert longer.sf(10).mean() == pytest.approx(np.exp(-1), abs=0.1)


def test_a_skewed_marker_needs_no_logarithm(rng):
    times, new = np.linspace(0.1, 2, 8), rng.normal(size=(300, 1))
    truth, errors = np.exp(-np.exp(new) * times), []
    for _ in range(4):
        x = rng.normal(size=(500, 1))
        y = censored(rng.exponential(np.exp(-x[:, 0])), 3)
        for form in (lambda x: np.exp(2 * x)), (lambda x: 2 * x):
            model = FunctionalSurvival().fit(form(x), y)
            found = model.predict_distribution(form(new)).sf(times)
            errors.append(rmse(found, truth))
    raw, logged = np.reshape(errors, (-1, 2)).mean(axis=0)
    assert raw < 1.3 * logged


def test_few_nearly_noiseless_spectra_do_as_well_as_least_squares(rng):
    grid, centres = np.linspace(0, 1, 200), np.linspace(0.3, 0.7, 5)
    peaks = np.exp(-(((grid - centres[:, None]) / 0.12) ** 2))
    amounts = rng.random((225, 5))
    X = amounts @ peaks + 1e-3 * rng.normal(size=(225, 200))
    y = 100 * amounts[:, 2] + 0.05 * rng.normal(size=225)
    ours = ConditionalDensity().fit(X[:25], y[:25]).predict(X[25:])
    peer = PLSRegression(5, scale=False).fit(X[:25], y[:25]).predict(X[25:])
    assert rmse(ours, y[25:]) < 1.5 * rmse(peer, y[25:])
