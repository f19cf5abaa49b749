"""The checker of bi-log-concavity, and bands that assume it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, optimize, stats

from fdacens.bands.band import cdf_band
from fdacens.bands.concavity.definition import is_bi_log_concave
from fdacens.bands.concavity.envelope import enclose
from fdacens.datasets.samples import load_galaxies

LAWS = [stats.norm(), stats.expon(), stats.uniform(), stats.gumbel_l()]


def shaped(sample, **options):
    return cdf_band(sample, shape="bi-log-concave", **options)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.mark.parametrize(
    "law",
    [
        *LAWS,
        stats.logistic(),
        stats.laplace(),
        stats.beta(2, 1),
        stats.norm(1e9, 1),
        stats.expon(0, 1e-9),
        stats.Normal(),
    ],
)
def test_members(law):
    assert is_bi_log_concave(law)


@pytest.mark.parametrize(
    "law",
    [
        stats.t(10),
        stats.cauchy(),
        stats.lognorm(1),
        stats.pareto(3),
        stats.beta(0.5, 0.5),
        stats.poisson(3),
        stats.rv_histogram(([1, 0, 1], [0, 1, 1.1, 2]), density=False),
    ],
)
def test_non_members(law):
    assert not is_bi_log_concave(law)


def test_a_bare_cdf_needs_a_grid():
    with pytest.raises(ValueError, match="grid="):
        is_bi_log_concave(stats.norm.cdf)
    assert is_bi_log_concave(stats.norm.cdf, grid=np.linspace(-30, 30, 999))


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10**6))
def test_enclose_matches_a_linear_programme(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(-2, 2, 8))
    low, high = -(x**2) + rng.uniform(-1, 0.4, (2, 8)) * [[1], [-1]]
    slopes = np.diff(np.eye(8), axis=0) / np.diff(x)[:, None]

    def extreme(cost):
        bends, box = np.diff(slopes, axis=0), np.c_[low, high]
        return optimize.linprog(cost, bends, np.zeros(6), bounds=box).fun

    found = enclose(x, low, high)
    assert (found is None) == (extreme(np.ones(8)) is None)
    if found is not None:
        assert_allclose(
            found[0], [extreme(unit) for unit in np.eye(8)], atol=1e-7
        )
        assert_allclose(
            found[1], [-extreme(-unit) for unit in np.eye(8)], atol=1e-7
        )


@pytest.mark.parametrize("law", LAWS)
def test_every_limit_holds_whenever_the_raw_band_does(law, rng):
    p = np.r_[1e-9, np.linspace(0.001, 0.999, 301), 1 - 1e-9]
    x = law.ppf(p)
    f, outcomes = law.pdf(x), set()
    for sample in law.rvs((25, 200), random_state=rng):
        band = shaped(sample, confidence_level=0.6)
        covered = cdf_band(sample, confidence_level=0.6).contains(law)
        assert band.contains(law) == covered
        outcomes.add(covered)
        if not covered:
            continue
        for (low, high), truth in [
            (band.evaluate(x), p),
            (band.quantile_interval(p), x),
            (band.hazard_bounds(x), f / (1 - p)),
            (band.reverse_hazard_bounds(x), f / p),
            (band.density_bounds(x), f),
            *((band.moment_bounds(k), law.moment(k)) for k in (1, 2, 3)),
        ]:
            assert np.all((low <= truth) & (truth <= high))
    assert outcomes == {True, False}


def test_the_band_is_narrower_monotone_and_inverted_by_quantiles(rng):
    sample, x = rng.normal(size=150), np.linspace(-12, 12, 5001)
    band = shaped(sample)
    (low, high), (raw_low, raw_high) = (
        band.evaluate(x),
        cdf_band(sample).evaluate(x),
    )
    assert np.all((raw_low - 1e-12 <= low) & (high <= raw_high + 1e-12))
    assert np.mean(high - low) < 0.6 * np.mean(raw_high - raw_low)
    assert np.diff([low, high]).min() > -1e-9
    p = np.r_[1e-6, np.linspace(0.01, 0.99, 99), 1 - 1e-6]
    left, right = band.quantile_interval(p)
    # Each limit jumps where it first leaves 0 or 1.
    assert_allclose(band.evaluate(left)[1][:-1], p[:-1], 1e-6)
    assert_allclose(band.evaluate(right)[0][1:], p[1:], 1e-6)
    assert band.evaluate(0.3) == tuple(
        np.array(band.evaluate([0.3, 99]))[:, 0]
    )


def test_moments_are_the_integrals_of_the_limits(rng):
    band, x = shaped(rng.gamma(3, size=100)), np.linspace(0, 150, 150_001)
    (low, high), (left_low, left_high) = (
        band.evaluate(2 + x),
        band.evaluate(2 - x),
    )
    first = integrate.simpson([1 - high - left_high, 1 - low - left_low], x=x)
    second = integrate.simpson(
        2 * x * [1 - high + left_low, 1 - low + left_high], x=x
    )
    assert_allclose(band.mean_bounds(), 2 + first, 1e-5)
    assert_allclose(band.moment_bounds(2, center=2), second, 1e-5)


def test_a_small_sample_does_not_bound_the_mean():
    assert shaped([1, 2, 4]).mean_bounds() == (-np.inf, np.inf)


@pytest.mark.parametrize("unit", [1e-9, -1, 1e9])
def test_units_and_mirror_images(unit, rng):
    sample, x = rng.gamma(2, size=120), np.linspace(-3, 12, 50)
    band, other = shaped(sample), shaped(unit * (sample[::-1] + 2000))
    expected = np.array(band.evaluate(x))
    expected = expected if unit > 0 else 1 - expected[::-1]
    assert_allclose(other.evaluate(unit * (x + 2000)), expected, atol=1e-7)
    means = np.sort(np.array(other.mean_bounds()) / unit) - 2000
    assert_allclose(means, band.mean_bounds(), 1e-6)


def test_an_empty_band_is_a_result(rng):
    sample = rng.standard_cauchy(300)
    band = shaped(sample)
    assert not band.feasible and not band.contains(stats.norm())
    assert band.shape_pvalue < 0.05 and "rejected" in repr(band)
    assert_array_equal(band.to_frame(), cdf_band(sample).to_frame())
    with pytest.raises(ValueError, match="feasible"):
        band.mean_bounds()


def test_the_band_empties_at_its_p_value():
    velocity = load_galaxies()["velocity"]
    pvalue = shaped(velocity).shape_pvalue
    assert shaped(velocity, confidence_level=1 - 0.999 * pvalue).feasible
    assert not shaped(velocity, confidence_level=1 - 1.001 * pvalue).feasible
    assert shaped(range(50)).shape_pvalue == pytest.approx(1, abs=1e-3)


def two_digits(x):
    return np.array([float(f"{value:.2g}") for value in x])


@pytest.mark.parametrize(
    "record",
    [np.round, np.floor, two_digits, lambda x: (x + 100).round(1) - 100],
)
def test_rounding_does_not_empty_a_band(record, rng):
    sample = rng.exponential(6, 20_000)
    assert shaped(sample).feasible and shaped(record(sample)).feasible
    assert not shaped(record(sample), resolution=0).feasible


def test_a_constant_sample_needs_its_resolution():
    with pytest.raises(ValueError, match="resolution="):
        shaped([3] * 50)
    low, high = shaped([3] * 50, resolution=1).mean_bounds()
    assert 2 < low < 3 < high < 4


def test_the_checker_sees_the_far_tails():
    for law in stats.lognorm(0.05), stats.t(300), stats.invgamma(200):
        assert not is_bi_log_concave(law)
    for law in (
        stats.beta(1, 3, 2000),
        stats.chi(3),
        stats.expon(1e6, 1e-3),
        stats.gompertz(1),
        stats.gumbel_l(),
        stats.halflogistic(),
        stats.hypsecant(),
        stats.laplace_asymmetric(2),
        stats.Normal(),
        stats.triang(0.3),
        stats.truncexpon(40),
    ):
        assert is_bi_log_concave(law)
