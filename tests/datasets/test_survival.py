import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from fdacens.datasets import make_survival
from fdacens.datasets.survival import SCENARIOS


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_lifetimes_follow_the_stated_law_whatever_the_indices(scenario):
    data = make_survival(4000, scenario, random_state=5)
    levels = data.sf(data.lifetime[:, None])[:, 0]
    for half in [*(data.indices > 0).T, *(data.indices < 0).T]:
        assert stats.kstest(levels[half], "uniform").pvalue > 1e-4
    assert_allclose(data.indices.std(axis=0), 1, atol=0.05)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_density_is_minus_the_slope_of_survival(scenario):
    data, t = make_survival(20, scenario), np.linspace(0.05, 3, 40)
    slope = (data.sf(t + 1e-6) - data.sf(t - 1e-6)) / 2e-6
    assert_allclose(data.pdf(t), -slope, atol=1e-6)
    assert_allclose(data.sf([-1, 0, np.inf]), [[1, 1, 0]] * 20)
    assert_allclose(data.pdf([-1, np.inf]), 0)
    assert data.sf(1).shape == (20,)


def test_censoring_hides_only_later_lifetimes():
    data = make_survival(2000, "dep_censoring")
    assert_array_equal(data.time[data.event], data.lifetime[data.event])
    assert (data.time < data.lifetime)[~data.event].all()
    high = data.indices[:, 0] > 0
    assert data.event[high].mean() < data.event[~high].mean() - 0.3
    complete = make_survival(2000, "dep_censoring", censored=False)
    assert complete.event.all()
    assert_array_equal(complete.time, data.lifetime)


def test_the_seed_sets_the_sample():
    assert_array_equal(make_survival().X, make_survival().X)
    assert (make_survival().X != make_survival(random_state=1).X).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((0,), "n is 0"), ((10**9,), "limit"), ((9, "cox"), "linear_ph")],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        make_survival(*arguments)
