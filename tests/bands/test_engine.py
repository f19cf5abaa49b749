"""Crossing probabilities and critical values against other programs."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import special, stats

from fdacens.bands.exact import critical
from fdacens.bands.exact.critical import Procedure
from fdacens.bands.exact.crossing import crossing_probability
from fdacens.bands.exact.methods import METHODS, read_method

NAMES = {
    "lil": "lil",
    "lil_test": "lil-ecdf",
    "dw23": "duembgen-wellner",
    "bj": "berk-jones",
    "ell": "equal-local-levels",
    "hc": "higher-criticism",
    "ks": "ks",
}
ELL, KS = METHODS["equal-local-levels"], METHODS["ks"]


def reference(name):
    folder = Path(__file__).parents[1] / "reference"
    return json.loads((folder / f"bands_{name}.json").read_text())


def procedure(row):
    return Procedure(METHODS[NAMES[row["method"]]], row["n"])


def test_levels_and_bounds_match_160_digits():
    for row in reference("mpmath")["levels"]:
        assert_allclose(
            procedure(row).level(row["kappa"]), row["level"], 1e-11
        )
        if "a" in row:
            low, _ = procedure(row).limits(row["kappa"])
            assert_allclose(low[1:], row["a"], 1e-11)


def test_uneven_bounds_match_160_digits():
    for row in reference("mpmath")["general"]:
        found = crossing_probability(row["a"], row["b"])
        assert_allclose(found, row["level"], 1e-11)


def test_critical_values_match_160_digits():
    for row in reference("mpmath")["critical_values"]:
        assert_allclose(
            procedure(row).critical(row["alpha"]), row["kappa"], 1e-8
        )


def test_critical_values_match_the_table():
    table = reference("kappa_table")
    large = [row for row in table["large_n_unconfirmed"] if row["n"] <= 10**5]
    for row in table["rows"] + large:
        assert_allclose(
            procedure(row).critical(row["alpha"]), row["kappa"], 2e-8
        )


def test_duembgens_published_values_and_runs():
    values = reference("duembgen")
    for row in values["published"]:
        found = procedure(row).critical(row["alpha"])
        assert abs(found - row["kappa"]) <= 2 * row["unit"]
    for row in values["runs"]:
        ours = Procedure(read_method("duembgen-wellner", row["nu"]), row["n"])
        low, high = ours.limits(row["kappa"])
        assert_allclose([low[1:], high[:-1]], [row["a"], row["b"]], atol=1e-9)
        assert_allclose(1 - ours.level(row["kappa"]), row["cdf"], 1e-8)


def test_qqconf():
    values = reference("qqconf")
    for row in values["bounds"]:
        ours = Procedure(ELL, row["n"])
        kappa = ours.critical(row["alpha"])
        low, high = ours.limits(kappa)
        index = np.array(row["index"])
        assert_allclose(np.exp(-kappa), row["local_level"], 1e-5)
        assert_allclose(low[index], row["lower_bound"], 1e-5)
        assert_allclose(high[index - 1], row["upper_bound"], 1e-5)
    for row in values["levels"] + values["one_sided"]:
        upper = row.get("upper", np.ones(row["n"]))
        assert_allclose(
            crossing_probability(row["lower"], upper), row["level"], 1e-8
        )
    for row in values["levels_ell"]:
        found = Procedure(ELL, row["n"]).level(-np.log(row["local_level"]))
        assert_allclose(found, row["level"], 1e-7)


def test_scipy_kolmogorov_smirnov():
    values = reference("scipy_ks")
    for side, rows in ("two-sided", "two_sided"), ("less", "one_sided"):
        for row in values[rows]:
            found = Procedure(KS, row["n"], side).level(
                2 * row["n"] * row["d"] ** 2
            )
            assert_allclose(found, row["sf"], row.get("rtol", 1e-10))
    for row in values["isf"]:
        ours = Procedure(KS, row["n"])
        found = ours.customary(ours.critical(row["alpha"]))
        assert_allclose(found, row["d"], 1e-8 if row["n"] <= 140 else 1e-4)


@pytest.mark.parametrize(("n", "d"), [(500, 0.3), (1000, 0.39), (3000, 0.3)])
def test_tiny_p_values_keep_their_digits(n, d):
    found = Procedure(KS, n).level(2 * n * d * d)
    assert 0 < found < 1e-39
    assert_allclose(found, 2 * special.smirnov(n, d), 1e-10)


def test_equal_local_levels_at_extreme_thresholds():
    # So far out, two order statistics hardly ever leave together.
    for kappa in 100, 300, 500:
        level = Procedure(ELL, 30).level(kappa)
        assert_allclose(level, 30 * np.exp(-kappa), 0.01)


@pytest.mark.parametrize("n", [600, 20_000])
def test_the_spline_gives_beta_quantiles(n):
    i = np.arange(1, n + 1, 7)
    tails = special.betainc(i, n + 1 - i, ELL.lower(n, 7.0)[i - 1])
    assert_allclose(tails, np.exp(-7) / 2, 1e-10)


def steck(a, b):
    """Return the chance of leaving rising bounds, by a determinant."""
    i, j = np.indices((len(a), len(a)))
    power = np.maximum(j - i + 1, 0)
    terms = np.maximum(b[i] - a[j], 0) ** power / special.factorial(power)
    return 1 - special.factorial(len(a)) * np.linalg.det(terms * (j >= i - 1))


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, 8), st.integers(0, 8)), min_size=1, max_size=6
    )
)
def test_bounds_with_ties_zeros_and_ones(pairs):
    a, b = np.sort(np.sort(np.array(pairs) / 8, axis=1), axis=0).T
    assert_allclose(crossing_probability(a, b), steck(a, b), atol=1e-12)
    assert_allclose(crossing_probability(a), steck(a, 1 - a[::-1]), atol=1e-12)


def test_one_bound_among_many_is_a_beta_tail():
    a, b = np.zeros(5000), np.ones(5000)
    a[2500] = 0.48
    expected = stats.beta.cdf(0.48, 2501, 2500)
    assert_allclose(crossing_probability(a, b), expected, 1e-10)
    assert_allclose(crossing_probability(1 - b, 1 - a[::-1]), expected, 1e-10)


def test_impossible_and_certain_bounds():
    assert crossing_probability(np.zeros(50)) == 0
    assert_allclose(crossing_probability(np.ones(5000)), 1)
    assert_allclose(crossing_probability([0.6, 0.7], [0.5, 0.9]), 1)


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("name", METHODS)
def test_the_level_is_the_one_asked_for(name, alternative):
    for n in 1, 2, 3, 8, 211:
        ours = Procedure(METHODS[name], n, alternative)
        for alpha in 0.999, 0.45, 0.037, 1e-8:
            kappa = ours.critical(alpha)
            if kappa > ours.floor:
                assert_allclose(ours.level(kappa), alpha, 1e-6)
            else:
                assert ours.level(kappa) <= alpha


@pytest.mark.parametrize("name", METHODS)
def test_extrapolation_is_close_and_says_so(name, monkeypatch):
    ours = Procedure(METHODS[name], 30_000)
    exact = ours.level(6.0)
    monkeypatch.setattr(critical, "EXACT_UP_TO", 3000)
    monkeypatch.setattr(critical, "ANCHORS", (30, 300, 3000))
    assert not ours.exact
    assert 0 < abs(ours.level(6.0) / exact - 1) < 0.03


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([], None, "lower has 0 bounds"),
        ([0.1, np.nan], None, "lower is missing .* row 1"),
        ([0.1, 0.2], [0.5, 2], "upper is 2 in row 1"),
        ([0.1, 0.2], [0.5], "lower has 2 bounds and upper has 1"),
        (np.broadcast_to(0.0, 10**7 + 1), None, "10,000,000"),
    ],
)
def test_bad_bounds(lower, upper, message):
    with pytest.raises(ValueError, match=message):
        crossing_probability(lower, upper)
