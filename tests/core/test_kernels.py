import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures

from fdacens.core.kernels import KERNELS, local_weights, read_kernel

RNG = np.random.default_rng(0)
OFFSETS, CLOSENESS = RNG.normal(0.3, 1, (40, 2)), RNG.random(40)


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("ridge", [0, 0.5])
def test_weights_give_the_intercept_of_a_weighted_fit(degree, ridge):
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(
        OFFSETS
    )
    peer = Ridge(ridge * CLOSENESS.sum()).fit(terms, np.eye(40), CLOSENESS)
    found = local_weights(CLOSENESS, OFFSETS, degree=degree, ridge=ridge)
    assert_allclose(found, peer.intercept_, atol=1e-10)


def test_each_offset_may_have_its_own_unit():
    found = local_weights(CLOSENESS, OFFSETS * [1e-9, 1e9], degree=2)
    assert_allclose(found, local_weights(CLOSENESS, OFFSETS, degree=2))


@pytest.mark.parametrize("offset", [0, 0.1])
def test_equal_offsets_give_the_average(offset):
    found = local_weights(CLOSENESS, np.full((40, 1), offset), degree=2)
    assert_allclose(found, CLOSENESS / CLOSENESS.sum())


def test_a_repeated_offset_adds_nothing():
    found = local_weights(CLOSENESS, OFFSETS[:, [0, 0]])
    assert_allclose(found, local_weights(CLOSENESS, OFFSETS[:, :1]))


@pytest.mark.parametrize(
    "kernel, law",
    [
        ("gaussian", stats.norm()),
        ("uniform", stats.uniform(-1, 2)),
        ("triangular", stats.triang(0.5, -1, 2)),
        ("epanechnikov", stats.beta(2, 2, -1, 2)),
        ("biweight", stats.beta(3, 3, -1, 2)),
        (stats.logistic.pdf, stats.logistic()),
        (lambda u: 0.75 * (1 - u**2), stats.beta(2, 2, -1, 2)),
    ],
)
def test_kernels_match_scipy(kernel, law):
    found, u = read_kernel(kernel), np.linspace(-12, 12, 200)
    assert_allclose(found(u), law.pdf(u), atol=1e-15)
    assert_allclose(found.integral(u), law.cdf(u), atol=1e-6)
    assert_allclose(found.deviation, law.std(), rtol=1e-5)


def test_kernels_vanish_at_infinity():
    assert not any(
        k(np.array([np.inf, -1e300])).any() for k in KERNELS.values()
    )


@pytest.mark.parametrize("bad", ["cosine", None, np.abs, np.ones_like, np.sum])
def test_bad_kernels_are_refused_by_name(bad):
    with pytest.raises(ValueError, match="^time_kernel"):
        read_kernel(bad, "time_kernel")
