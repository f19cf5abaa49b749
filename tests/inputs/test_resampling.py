"""CurveResampler against np.interp, and as a scikit-learn transformer."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from fdacens import CurveResampler


@pytest.mark.parametrize(
    "X",
    [
        [[2, nan, 6]],
        np.ma.masked_equal([[2, -9, 6]], -9),
        [([0, 1, 4], [2, nan, 6])],
        [([4, 0, 4, nan], [5, 2, 7, nan])],
        [([0, 1, 4], np.ma.masked_equal([2, -9, 6], -9))],
        pd.Series([([0, 4], [2, 6])], index=[7]),
    ],
)
def test_a_gap_is_filled_by_the_line(X):
    assert_array_equal(CurveResampler([0, 1, 4]).fit_transform(X), [[2, 3, 6]])


def test_columns_keep_their_places_and_the_input_is_unchanged():
    X = np.array([[6, nan, nan, 2]])
    resampler = CurveResampler([4, 1, 0], scalars=[1])
    assert_array_equal(resampler.fit_transform(X), [[6, nan, 3, 2]])
    assert_array_equal(X, [[6, nan, nan, 2]])
    names = resampler.get_feature_names_out().tolist()
    assert names == ["curve_4", "x1", "curve_1", "curve_0"]


@pytest.mark.parametrize("X", [[[nan, 3, nan]], [([1], [3])]])
def test_ends_are_filled_only_on_request(X):
    with pytest.raises(ValueError, match='row 0.*landmark.*ends="hold"'):
        CurveResampler([0, 1, 4]).fit(X)
    held = CurveResampler([0, 1, 4], ends="hold").fit_transform(X)
    assert_array_equal(held, [[3, 3, 3]])


@pytest.mark.parametrize("ends", ["raise", "hold"])
@pytest.mark.parametrize("row", [0, 1, 2])
@pytest.mark.parametrize(
    ("full", "empty"), [([1, 2], [nan, nan]), (([0, 1], [1, 2]), ([], []))]
)
def test_an_empty_curve_stays_missing(ends, row, full, empty):
    X = [empty if i == row else full for i in range(3)]
    expected = [[nan, nan] if i == row else [1, 2] for i in range(3)]
    found = CurveResampler([0, 1], ends=ends).fit_transform(X)
    assert_array_equal(found, expected)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([[1, np.inf, 2]], {}, "infinite in row 0, column 1"),
        ([[1, 2]], {"ends": "zero"}, "ends is 'zero'"),
        ([[1, 2, 3]], {"grid": [0, 1]}, "input_grid"),
        ([([0, 1], [1, 2]), ([0], [1, 2])], {}, "Row 1.*equal lengths"),
        ([([0, nan], [1, 2])], {}, "Row 0.*time"),
        ([([3], [1]), ([3], [2])], {}, "fewer than two times"),
        (pd.DataFrame({"a": [1], "b": [2]}), {"grid": [0, 1]}, "curves="),
        (
            [([0, 1], [1, 2])] * 6000,
            {"grid": np.linspace(0, 1, 100_000)},
            "coarser",
        ),
    ],
)
def test_bad_input(X, options, message):
    with pytest.raises(ValueError, match=message):
        CurveResampler(**options).fit(X)


def test_a_bad_row_is_counted_across_blocks():
    X = np.ones((9000, 60))
    X[8999, -1] = nan
    with pytest.raises(ValueError, match="row 8999"):
        CurveResampler().fit(X)


def test_a_frame_moves_to_a_new_grid_and_keeps_its_index():
    data = {"age": [50], **{f"x_{s}": [2.0 * s] for s in range(5)}, "kg": [70]}
    expected = {"age": 50, "x_0.5": 1, "x_3": 6, "kg": 70}
    resampler = CurveResampler({"x": [0.5, 3]}).set_output(transform="pandas")
    out = resampler.fit_transform(pd.DataFrame(data, index=["ann"]))
    assert out.loc["ann"].to_dict() == expected
    resampler.set_output(transform="polars")
    assert resampler.transform(pl.DataFrame(data)).to_dicts() == [expected]


def test_an_array_moves_from_its_input_grid():
    resampler = CurveResampler([3, 1], input_grid=[0, 2, 4])
    assert_array_equal(resampler.fit_transform([[0, nan, 8]]), [[6, 2]])


def test_rounding_at_an_end_makes_no_gap():
    out = CurveResampler([0, 0.1 + 0.2]).fit_transform([([0, 0.3], [1, 2])])
    assert_array_equal(out, [[1, 2]])


def test_pairs_pass_through_cross_validation():
    rng = np.random.default_rng(0)
    slopes = rng.normal(size=20)
    times = [np.r_[0, rng.random(rng.integers(4)), 1] for _ in slopes]
    pairs = [(t, slope * t) for t, slope in zip(times, slopes, strict=True)]
    pipeline = make_pipeline(CurveResampler(), LinearRegression())
    assert_allclose(cross_val_score(pipeline, pairs, slopes, cv=2), 1)


def test_refitting_forgets_the_kind_of_input():
    resampler = CurveResampler().fit([[1, 2]]).fit([([0, 1], [1, 2])])
    with pytest.raises(ValueError, match="X is a table"):
        resampler.transform([[1, 2]])


@pytest.mark.parametrize("ends", ["raise", "hold"])
def test_scikit_learn_checks(ends):
    check_estimator(CurveResampler(ends=ends), on_skip=None)


visit = st.tuples(st.integers(-5, 15), st.integers(-100, 100))
subjects = st.lists(st.lists(visit, min_size=1), min_size=1, max_size=6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(subjects, st.permutations(range(0, 12, 2)), st.sampled_from([-9, 0, 9]))
def test_any_visits_agree_with_np_interp_in_any_unit(subjects, grid, power):
    unit, pairs = 10.0**power, [np.array(v).T for v in subjects]
    resampler = CurveResampler(unit * np.array(grid), ends="hold")
    out = resampler.fit_transform([(unit * t, x) for t, x in pairs])
    for row, (t, x) in zip(out, pairs, strict=True):
        means = pd.Series(x).groupby(t).mean()
        assert_allclose(row, np.interp(grid, means.index, means), atol=1e-9)
