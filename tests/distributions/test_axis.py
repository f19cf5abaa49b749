import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fdacens.core.outcome import Outcome
from fdacens.distributions.axis import fit_axis
from fdacens.inputs.rounding import rounding_step

RNG = np.random.default_rng(0)
LIFETIMES = {
    "exponential": RNG.exponential(size=500),
    "lognormal": RNG.lognormal(0, 1.5, 500),
    "far from zero": RNG.normal(1000, 30, 500),
    "zeros": np.r_[np.zeros(300), RNG.exponential(size=200)],
    "nearly all zero": np.r_[np.zeros(499), 2.0],
    "symmetric": np.arange(1.0, 7),
    "two": np.array([1.0, 2.0]),
}
RESPONSES = {
    "normal": RNG.normal(size=500),
    "right skew": RNG.lognormal(0, 1.5, 500),
    "left skew": -RNG.lognormal(0, 1.5, 500),
    "heavy tails": RNG.standard_cauchy(500),
}


def uncensored(time, **options):
    return fit_axis(Outcome(time, np.ones(len(time), bool)), 48, **options)


@pytest.mark.parametrize("name", LIFETIMES)
@pytest.mark.parametrize("lifetime", [True, False])
def test_inverse_and_slope(name, lifetime):
    axis = uncensored(LIFETIMES[name], lifetime=lifetime)
    u, step = np.linspace(0.01, 47.99, 300), 1e-4
    assert_allclose(axis.to_bins(axis.to_time(u)), u, atol=1e-7)
    run = axis.to_time(u + step) - axis.to_time(u - step)
    assert_allclose(axis.slope(axis.to_time(u)), 2 * step / run, rtol=1e-5)
    assert axis.to_bins([-np.inf, axis.end, np.inf]).tolist() == [0, 48, 48]


@pytest.mark.parametrize("name", LIFETIMES)
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_and_shifts_move_the_edges(name, unit):
    time = LIFETIMES[name]
    for lifetime, shift in [(True, 0), (False, -2000)]:
        axis = uncensored(time, lifetime=lifetime)
        moved = uncensored(unit * (time + shift), lifetime=lifetime)
        assert_allclose(moved.edges / unit - shift, axis.edges, atol=1e-7)


@pytest.mark.parametrize("name", LIFETIMES)
def test_row_order_is_irrelevant(name):
    rng, time = np.random.default_rng(1), LIFETIMES[name]
    event, rows = np.arange(len(time)) % 3 != 1, rng.permutation(len(time))
    first = fit_axis(Outcome(time, event), 48, lifetime=True)
    assert (
        fit_axis(Outcome(time[rows], event[rows]), 48, lifetime=True) == first
    )


@pytest.mark.parametrize("name", RESPONSES)
def test_real_responses_fill_the_bins_with_room_at_both_ends(name):
    values = RESPONSES[name]
    axis = uncensored(values, lifetime=False)
    assert axis.start < values.min() and values.max() < axis.end
    assert np.histogram(values, axis.edges)[0].max() < 0.15 * len(values)


@pytest.mark.parametrize("name", ["exponential", "lognormal", "far from zero"])
@pytest.mark.parametrize("lifetime", [True, False])
@pytest.mark.parametrize("factor", [1e3, 1e9])
def test_one_huge_time_wastes_few_bins(name, lifetime, factor):
    time = LIFETIMES[name]
    axis = uncensored(np.r_[time, factor * time.max()], lifetime=lifetime)
    assert np.ptp(axis.to_bins(time)) > 26
    assert factor * time.max() < axis.end < 10 * factor * time.max()


@pytest.mark.parametrize("value", [0.0, 5.0])
@pytest.mark.parametrize("lifetime", [True, False])
def test_one_distinct_time(value, lifetime):
    for event in ([True] * 4, [True, False] * 2):
        axis = fit_axis(
            Outcome(np.full(4, value), np.array(event)), 48, lifetime=lifetime
        )
        assert axis.start <= value <= axis.end
        assert (np.diff(axis.edges) > 0).all()


def test_the_axis_ends_with_follow_up_and_covers_the_rounding():
    time, event = np.array([1.0, 2, 3, 3]), np.array([1, 1, 1, 0], bool)
    axis = fit_axis(Outcome(time, event), 48, lifetime=True)
    assert (axis.start, axis.end) == (0, 3)
    assert (
        fit_axis(Outcome(time, event), 48, lifetime=True, resolution=1).end
        == 3.5
    )
    axis = uncensored(time, lifetime=False, resolution=1)
    assert axis.start < 0.5 and axis.end > 3.5


def test_a_tiny_move_hardly_moves_the_bins():
    time = LIFETIMES["symmetric"]
    for lifetime in (True, False):
        before = uncensored(time, lifetime=lifetime).edges
        after = uncensored(time + 1e-6 * (time == 2), lifetime=lifetime).edges
        assert_allclose(after, before, atol=1e-4)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 1e-6, 0.5, 1, 1, 2, 3, 40, 1e6]), st.booleans()
        ),
        min_size=1,
        max_size=12,
    ),
    st.booleans(),
    st.sampled_from([0, 0.5]),
)
def test_any_sample_gets_increasing_edges(rows, lifetime, resolution):
    time, event = map(np.array, zip(*rows, strict=True))
    axis = fit_axis(
        Outcome(1.0 * time, event),
        48,
        lifetime=lifetime,
        resolution=resolution,
    )
    assert np.isfinite(axis.edges).all() and (np.diff(axis.edges) > 0).all()
    assert axis.start <= time.min() and time.max() <= axis.end


@pytest.mark.parametrize(
    ("time", "step"),
    [
        ([5] * 20 + [6, 7, 9], 1),
        ([5] * 20 + [5.01, 6, 7, 8, 9], 1),
        ([1] * 50 + [2] * 50 + [1.5], 1),
        ([7, 14, 21, 28] * 10 + [8], 7),
        ([0.1, 0.2, 0.3] * 5, 0.1),
        ([5] * 20, 0),
        (LIFETIMES["exponential"], 0),
    ],
)
def test_rounding_step(time, step):
    time = np.array(time, float)
    assert rounding_step(time) == pytest.approx(step)


def test_too_few_bins_are_refused():
    with pytest.raises(ValueError, match="n_bins is 1"):
        fit_axis(Outcome(np.ones(3), np.ones(3, bool)), 1, lifetime=True)
