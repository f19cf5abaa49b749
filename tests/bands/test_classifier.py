"""Bi-log-concave binary regression and its band."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.isotonic import IsotonicRegression
from sklearn.utils.estimator_checks import check_estimator

from fdacens.bands.concavity.classifier import BiLogConcaveClassifier
from fdacens.bands.concavity.definition import is_bi_log_concave
from fdacens.datasets.samples import load_challenger_orings


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def draw(truth, n, rng):
    x = rng.uniform(-3, 3, n)
    return x, rng.random(n) < truth(x)


def fit(x, y, trials=None, **options):
    return BiLogConcaveClassifier(**options).fit(np.c_[x], y, trials)


def chance(model, x):
    return model.predict_proba(np.c_[x])[:, 1]


def test_scikit_learn_checks():
    check_estimator(BiLogConcaveClassifier(), on_skip=None)


@pytest.mark.parametrize(
    "law", [stats.norm(), stats.expon(-2), stats.uniform(-2, 4)]
)
def test_the_fit_is_consistent_and_beats_isotonic(law, rng):
    x, y = draw(law.cdf, 20_000, rng)
    ours = chance(fit(x, y), x) - law.cdf(x)
    steps = IsotonicRegression().fit_transform(x, y) - law.cdf(x)
    assert np.linalg.norm(ours) < 0.7 * np.linalg.norm(steps)
    assert np.abs(ours).max() < 0.04


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.tuples(st.integers(-9, 9), st.booleans()), max_size=25),
    st.sampled_from([1, 3, 9]),
    st.sampled_from([1, 10**6]),
)
def test_any_data_give_a_bi_log_concave_curve(rows, power, trials):
    x, y = np.array([(0, 0), (1, 1), *rows], float).T
    x = x**power
    model = fit(x, y, np.full(len(x), trials))
    sign = 1 if model.increasing_ else -1
    grid = sign * np.r_[x, np.linspace(-12, 12, 500)]
    assert np.isfinite(model.decision_function(np.c_[grid])).all()
    assert is_bi_log_concave(lambda t: chance(model, sign * t), grid=grid)
    low, high = model.band().evaluate(grid)
    assert np.all((low >= 0) & (high <= 1))


def test_separated_classes_give_a_steep_finite_curve():
    x = np.arange(40.0)
    model = fit(x, x >= 20)
    assert np.array_equal(model.predict(np.c_[x]), x >= 20)
    assert 0 < chance(model, [18])[0] < 0.05


def test_grouped_and_single_trials_agree(rng):
    x, y = draw(special.ndtr, 300, rng)
    x = x.round()
    groups = pd.Series(y).groupby(x).agg(["mean", "size"])
    single, grouped = (
        fit(x, y),
        fit(groups.index, groups["mean"], groups["size"]),
    )
    assert_allclose(chance(single, x), chance(grouped, x), atol=1e-6)
    assert_allclose(single.band().evaluate(x), grouped.band().evaluate(x))


@pytest.mark.parametrize("n", [150, 3000])
@pytest.mark.parametrize("unit", [1e-9, -1, 1e9])
def test_order_units_and_direction(unit, n, rng):
    x, y = draw(special.ndtr, n, rng)
    moved = unit * (x + 2000)
    model, other = fit(x, y), fit(moved[::-1], y[::-1])
    assert other.increasing_ == (unit > 0)
    assert_allclose(chance(other, moved), chance(model, x), atol=1e-6)
    assert_allclose(
        other.band().evaluate(moved), model.band().evaluate(x), atol=1e-6
    )


@pytest.mark.parametrize("slope", [-1, 0, 0.1, 2])
def test_the_band_covers_whatever_the_direction(slope, rng):
    t, runs, covered = np.linspace(-9, 9, 181), 15, 0
    truth = special.expit(slope * t)
    for _ in range(runs):
        x, y = draw(lambda x: special.expit(slope * x), 200, rng)
        low, high = fit(x, y).band().evaluate(t)
        covered += np.all((low <= truth) & (truth <= high))
        assert high[90] - low[90] < 0.9
    assert covered / runs > 0.95 - 3 * np.sqrt(0.05 * 0.95 / runs)


def test_a_plateau_falls_back_on_the_monotone_band(rng):
    x, y = draw(lambda x: np.where(x > 0, 0.8, 0.2), 5000, rng)
    band = fit(x, y).band()
    low, high = band.evaluate([-1.5, 1.5])
    assert not band.feasible and "rejected" in repr(band)
    assert np.all(
        (low < [0.2, 0.8]) & ([0.2, 0.8] < high) & (high - low < 0.3)
    )


def test_the_o_rings_by_name():
    flights = load_challenger_orings()
    model = BiLogConcaveClassifier(index="temperature_f", increasing=False)
    model.fit(
        flights.iloc[:, ::-1], flights["distressed"] / 6, flights["rings"]
    )
    low, high = model.band().evaluate(31)
    assert low < 0.05 and high > 0.99
    assert model.summary().facts["trials"] == "138"
    assert model.plot(Figure().subplots()).get_xlabel() == "temperature_f"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit([1, 2, 3], [0, 0, 0]), "one class"),
        (lambda: fit([1, 1, 1], [0, 1, 0]), "constant"),
        (lambda: fit([1, 2, 3], [0, 1, 2]), "Only binary"),
        (lambda: fit([1, 2, 3], [0, 0.5, 1]), "sample_weight"),
        (lambda: fit([1, 2, 3], [0, np.nan, 1]), "row 1"),
        (lambda: fit([1, 2], [0, 1], increasing="up"), "increasing is 'up'"),
        (lambda: fit([1, 2], [0, 1], [0.5, 1.5]).band(), "whole counts"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_limits_never_cross_when_no_monotone_curve_fits():
    x = np.linspace(-2, 2, 400)
    band = BiLogConcaveClassifier().fit(x[:, None], abs(x) > 1).band()
    low, high = band.evaluate(x)
    assert not band.feasible and "so is a monotone" in repr(band)
    assert np.all(low == 0) and np.all(high == 1)
