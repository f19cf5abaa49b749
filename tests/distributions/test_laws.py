import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.integrate import simpson

from fdacens import FunctionalSurvival
from fdacens.core.outcome import Outcome
from fdacens.distributions.axis import fit_axis
from fdacens.distributions.laws import Distributions

TIME = np.minimum(np.random.default_rng(0).exponential(2, 300), 3)
AXIS = fit_axis(Outcome(TIME, TIME < 3), 48, lifetime=True)
WEIBULL = stats.weibull_min(2, scale=np.array([[0.8], [2.0], [4.5]]))
LAWS = Distributions(AXIS, WEIBULL.sf(AXIS.edges), far=[False, False, True])


def rough_laws(seed, n_bins=12, n=4):
    """Laws with empty bins, spikes and any tail mass."""
    rng = np.random.default_rng(seed)
    axis = fit_axis(Outcome(TIME, TIME < 3), n_bins, lifetime=True)
    mass = rng.gamma(0.2, size=(n, n_bins + 1)) + 1e-30
    mass[:, 1:] *= rng.random((n, n_bins)) < 0.6
    left = mass[:, ::-1].cumsum(axis=1)[:, ::-1]
    return Distributions(axis, left / left[:, :1])


@pytest.mark.parametrize(
    ("name", "atol"), [("sf", 1e-4), ("cdf", 1e-4), ("pdf", 2e-3)]
)
def test_weibull_closed_forms(name, atol):
    t = np.linspace(0, 3, 101)
    assert_allclose(
        getattr(LAWS, name)(t), getattr(WEIBULL, name)(t), atol=atol
    )


def test_weibull_hazard_and_quantiles():
    t, q = np.linspace(0.1, 3, 30), [0.01, 0.1, 0.3]
    assert_allclose(
        LAWS.hazard(t)[1:], (WEIBULL.pdf(t) / WEIBULL.sf(t))[1:], rtol=0.01
    )
    assert_allclose(LAWS.ppf(q), WEIBULL.ppf(q), rtol=1e-4)


def test_a_normal_law_with_negative_values():
    truth = stats.norm(-5, 2)
    sample = truth.ppf(np.linspace(1e-6, 1 - 1e-6, 50))
    axis = fit_axis(Outcome(sample, sample < np.inf), 200, lifetime=False)
    survival = np.r_[1, truth.sf(axis.edges[1:])]
    law = Distributions(axis, survival[None])
    assert_allclose([law.mean(), law.median(), law.mode()], -5, atol=0.01)
    assert_allclose(
        np.ravel(law.interval(0.9)), truth.interval(0.9), atol=1e-3
    )
    beyond = 2 * stats.norm.pdf(stats.norm.ppf(0.1)) / 0.1
    assert_allclose(law.expected_shortfall(0.1), -5 - beyond, atol=1e-3)
    assert_allclose(
        law.expected_shortfall(0.9, tail="upper"), -5 + beyond, atol=1e-3
    )


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 10_000), st.sampled_from([2, 3, 12, 48]))
def test_any_table_gives_proper_laws(seed, n_bins):
    laws, t = rough_laws(seed, n_bins), np.linspace(0, 3, 4001)
    sf, pdf = laws.sf(t), laws.pdf(t)
    assert (sf[:, 0] == 1).all() and (np.diff(sf) <= 0).all() and sf.min() >= 0
    assert pdf.min() >= 0 and laws.hazard(t).min() >= 0
    assert_array_equal(sf[:, -1], laws.tail_mass)
    assert_allclose(simpson(pdf, x=t) + laws.tail_mass, 1, atol=1e-5)
    assert_allclose(simpson(sf, x=t), laws.restricted_mean(), atol=1e-6)

    q = np.linspace(0, 1, 41)
    cuts = laws.ppf(q)
    assert (cuts[:, 1:] >= cuts[:, :-1]).all()
    reached = laws.cdf(np.minimum(cuts, 3))
    assert_allclose(reached, np.minimum(q, 1 - sf[:, -1:]), atol=1e-10)
    assert_array_equal(np.isinf(cuts), sf[:, -1:] > 1 - q + 1e-14)

    peak = laws.pdf(np.minimum(laws.mode(), 3)[:, None])[:, 0]
    assert (peak >= 0.99 * pdf.max(axis=1)).all()


def test_density_is_minus_the_slope_and_has_no_kinks():
    laws, step = rough_laws(1), 1e-6
    t = np.r_[laws.axis.edges[1:-1], np.linspace(0.01, 2.99, 50)]
    slope = (laws.sf(t + step) - laws.sf(t - step)) / (2 * step)
    assert_allclose(laws.pdf(t), -slope, atol=1e-7)
    bend = laws.pdf(t + step) - 2 * laws.pdf(t) + laws.pdf(t - step)
    assert abs(bend / step).max() < 0.01


def test_shortfalls_and_restricted_means_against_quadrature():
    law = LAWS[1]
    cut = law.ppf(0.3)[0]
    below, above = np.linspace(0, cut, 2001), np.linspace(cut, 3, 2001)
    lower = simpson(below * law.pdf(below), x=below) / 0.3
    upper = (
        simpson(above * law.pdf(above), x=above) + 3 * law.tail_mass
    ) / 0.7
    assert_allclose(law.expected_shortfall(0.3), lower)
    assert_allclose(
        law.expected_shortfall(0.3, tail="upper", restricted=True), upper
    )
    assert_allclose(law.restricted_mean(cut), simpson(law.sf(below), x=below))


def test_the_mean_survives_a_huge_outlier_on_the_axis():
    time = np.r_[TIME, 1e6]
    axis = fit_axis(Outcome(time, time >= 0), 48, lifetime=True)
    law = Distributions(axis, np.exp(-2 * axis.edges)[None])
    assert_allclose(law.mean(), 0.5, rtol=1e-3)


def test_before_the_origin_and_after_follow_up():
    t = [-np.inf, -50, 4, np.inf]
    expected = [[0, 0, 0, 0], *[[0, 0, np.nan, np.nan]] * 2]
    assert_array_equal(LAWS.sf(t), np.add(expected, [1, 1, 0, 0]))
    assert_array_equal(LAWS.pdf(t), expected)
    assert_array_equal(LAWS.hazard(t), expected)
    assert_array_equal(LAWS.restricted_mean(-1), [-1] * 3)


def test_what_follow_up_does_not_identify():
    assert np.isnan(LAWS.mean()).tolist() == [False, True, True]
    assert np.isnan(LAWS.restricted_mean(4)).tolist() == [False, True, True]
    assert np.isnan(LAWS.expected_shortfall(0.5)).tolist() == [
        False,
        False,
        True,
    ]
    upper = LAWS.expected_shortfall(0.5, tail="upper")
    assert np.isnan(upper).tolist() == [False, True, True]
    assert (
        LAWS.median()[2] == LAWS.mode()[2] == LAWS.interval()[1][2] == np.inf
    )
    assert "not reached (> 3)" in repr(LAWS) and "inf" not in repr(LAWS)


def test_two_events_of_three_leave_a_third():
    time = np.array([1.0, 2, 3])
    axis = fit_axis(Outcome(time, time < 3), 48, lifetime=True)
    law = Distributions(axis, [1 - (axis.edges >= time[:2, None]).sum(0) / 3])
    assert_allclose([law.cdf(3), 1 - law.tail_mass], 2 / 3)


def test_the_median_of_four_atoms_is_the_second():
    time = np.array([1.0, 2, 3, 4])
    axis = fit_axis(Outcome(time, time > 0), 4000, lifetime=True)
    law = Distributions(axis, [(axis.edges < time[:, None]).mean(axis=0)])
    assert_allclose(law.ppf([0.25, 0.5, 0.51]), [[1, 2, 3]], atol=0.01)


@pytest.mark.parametrize(
    "name",
    [
        "sf",
        "cdf",
        "pdf",
        "hazard",
        "ppf",
        "restricted_mean",
        "expected_shortfall",
    ],
)
def test_shapes_order_own_points_and_batches(name):
    laws = rough_laws(2, n=6000)  # Several blocks of rows.
    method, points = getattr(laws, name), np.array([0.7, 0.1, 0.4, 0.1])
    table = method(points)
    assert table.shape == (6000, 4) and method([]).shape == (6000, 0)
    assert getattr(laws[:0], name)(points).shape == (0, 4)
    assert_allclose(method(0.4), table[:, 2], atol=1e-12)
    assert_allclose(
        getattr(laws[5999], name)(points), table[5999:], atol=1e-12
    )
    own = np.random.default_rng(0).integers(0, 4, (6000, 2))
    expected = np.take_along_axis(table, own, 1)
    assert_allclose(method(points[own]), expected, atol=1e-12)


def test_rows_frames_and_pickles():
    assert len(LAWS) == len(list(LAWS)) == 3 and len(LAWS[-1]) == 1
    assert LAWS[[2, 0]].far.tolist() == [True, False]
    assert_array_equal(LAWS[~LAWS.far].sf(1), LAWS.sf(1)[:2])
    frame = pickle.loads(pickle.dumps(LAWS)).to_frame()
    assert_array_equal(frame["median"], LAWS.median())
    assert frame["far"].tolist() == [False, False, True]
    assert "990 more" in repr(rough_laws(0, n=1000))
    assert "0 subjects" in repr(LAWS[:0])


@pytest.mark.parametrize("kind", ["sf", "cdf", "pdf", "hazard"])
def test_plot_draws_the_laws(kind):
    ax = Figure().subplots()
    assert LAWS.plot(kind, ax) is ax
    t, drawn = ax.lines[1].get_data()
    assert_allclose(drawn, getattr(LAWS, kind)(t)[1])
    assert [line.get_linestyle() for line in ax.lines] == ["-", "-", ":"]


def test_a_crowded_plot_is_thinned_and_says_so():
    ax = rough_laws(0, n=1000).plot(ax=Figure().subplots())
    assert len(ax.lines) == 200 and ax.get_title() == "200 of 1,000 subjects"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LAWS.sf([1, np.nan]), r"t is missing \(NaN\) at position 1"),
        (lambda: LAWS.pdf(np.ones((2, 1))), "each of the 3 subjects"),
        (lambda: LAWS.sf(np.timedelta64(1, "D")), "numbers in some unit"),
        (lambda: LAWS.ppf(50), "q is 50.0"),
        (lambda: LAWS.interval(90), "confidence_level is 90"),
        (lambda: LAWS.expected_shortfall(0), "strictly between"),
        (lambda: LAWS.expected_shortfall(0.1, tail="left"), "tail is 'left'"),
        (lambda: LAWS.plot("density"), "kind is 'density'"),
        (lambda: LAWS[0, 1], "rows only"),
        (lambda: LAWS[[0] * 10_000].sf(np.ones(60_000)), "in batches"),
        (lambda: Distributions(AXIS, np.ones((2, 48))), "49 bin edges"),
        (lambda: Distributions(AXIS, LAWS.survival[:, ::-1]), "in row 0"),
        (
            lambda: Distributions(AXIS, LAWS.survival * [[1], [np.nan], [1]]),
            "in row 1",
        ),
        (lambda: Distributions(AXIS, LAWS.survival, [True]), "far has shape"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_plot_ends_where_the_laws_do():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 1))
    time = np.exp(1.5 * x[:, 0] + 0.3 * rng.normal(size=600))
    laws = FunctionalSurvival().fit(x, time).predict_distribution([[-1.0]])
    end = laws.plot().lines[0].get_xdata()[-1]
    assert laws.ppf(0.99).item() < end < time.max() / 10
