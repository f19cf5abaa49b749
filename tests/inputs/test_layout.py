"""Reading tables: curves, grids, containers, and each kind of bad cell."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from fdacens.core.checks import check_aligned, read_weights
from fdacens.core.subsample import subsample
from fdacens.inputs.layout import fit_layout

NAMES = [f"x_{j}" for j in range(1, 7)]


def array(n=12, p=6, seed=0):
    return np.random.default_rng(seed).normal(size=(n, p))


def frame(names=(*NAMES, "age"), n=12):
    return pd.DataFrame(array(n, len(names)), columns=list(names))


def cells(table):
    return table.values[:, table.layout.curves[0].columns]


def understood(X, **options):
    layout = fit_layout(X, **options).layout
    return {c.name: c.grid.tolist() for c in layout.curves}, [*layout.scalars]


def test_a_forgotten_age_is_a_scalar():
    assert understood(frame()) == ({"x": [1, 2, 3, 4, 5, 6]}, ["age"])


def test_columns_are_sorted_by_number_and_not_as_text():
    X = frame(["x_1", "x_10", "x_2", "x_20", "x_3"])
    table = fit_layout(X)
    assert_array_equal(table.layout.curves[0].grid, [1, 2, 3, 10, 20])
    assert_array_equal(cells(table), X[["x_1", "x_2", "x_3", "x_10", "x_20"]])


@pytest.mark.parametrize(
    ("pattern", "grid"),
    [
        ("{}", [850.0, 852.5, 854.0, 856.0, 858.0]),
        ("day-{}", [1, 2, 3, 4, 5]),
        ("day_{}", [-2, -1, 0, 1, 2]),
        ("V.{}", [1, 2, 3, 4, 10]),
        ("pm2.5_{}", [1e-9, 2e-9, 3e-9, 4e-9, 1e22]),
    ],
)
def test_the_grid_is_read_from_names(pattern, grid):
    curves, _ = understood(frame([pattern.format(s) for s in grid]))
    assert list(curves.values()) == [grid]


def test_numeric_labels_may_stand_beside_text():
    X = frame([850.0, 852.0, 854.0, 856.0, 858.0, "age"])
    assert understood(X) == ({"curve": [850, 852, 854, 856, 858]}, ["age"])


def test_default_pandas_labels_are_no_names():
    assert understood(pd.DataFrame(array(p=3))) == ({"curve": [0, 0.5, 1]}, [])


def test_each_curve_has_its_own_grid():
    X = frame([*NAMES, "age", "u", "v"])
    options = {"curves": {"x": "x_*", "w": ["u", "v"]}, "grid": {"w": [9, 3]}}
    expected = {"x": [1, 2, 3, 4, 5, 6], "w": [3, 9]}
    assert understood(X, **options) == (expected, ["age"])


@pytest.mark.parametrize(
    "keys",
    [
        "x_*",
        NAMES,
        pd.Index(NAMES),
        slice(0, -1),
        range(6),
        np.arange(-7, -1),
        np.arange(7) < 6,
    ],
)
def test_ways_to_point_at_columns(keys):
    assert understood(frame(), curves={"x": keys}) == understood(frame())


@pytest.mark.parametrize(
    "X", [frame(["pm10", "pm25"]), frame(NAMES[:4]), frame(NAMES) > 0]
)
def test_an_ambiguous_family_must_be_declared(X):
    with pytest.raises(ValueError, match="`curves=` or in `scalars=`"):
        fit_layout(X)
    assert understood(X, scalars=X.columns) == ({}, list(X.columns))
    assert understood(X, curves={"x": X.columns})[1] == []


def test_scalars_take_their_columns_and_change_no_others():
    expected = {"x": [4, 5, 6]}, [*NAMES[:3], "age"]
    assert understood(frame(), scalars=NAMES[:3]) == expected


@pytest.mark.parametrize(
    ("X", "options", "n_curves"),
    [
        (array(), {}, 1),
        (array(p=1), {}, 0),
        (array(), {"unclaimed": "curve_if_grid"}, 0),
        (array(), {"unclaimed": "curve_if_grid", "grid": range(6)}, 1),
        (frame(), {"unclaimed": "curve_if_grid"}, 1),
        (frame(), {"unclaimed": "scalars"}, 0),
        (frame(["x1", "x2"]), {"unclaimed": "scalars"}, 0),
        (frame(), {"unclaimed": "scalars", "curves": {"x": "x_*"}}, 1),
    ],
)
def test_what_unclaimed_columns_are(X, options, n_curves):
    assert len(fit_layout(X, **options).layout.curves) == n_curves


def test_roles_and_text_groups():
    X = frame(n=4).assign(id=["b", "a", "c", "a"])
    table = fit_layout(X, roles={"index": -2, "groups": "id", "offset": None})
    assert table.layout.roles == {"index": 6, "groups": 7}
    assert table.groups().tolist() == [1, 0, 2, 0]
    assert_array_equal(table.column(6), X["age"])
    assert len(table.fingerprints) == 2
    assert str(table.layout).splitlines() == [
        "curve 'x': 6 points from 1 to 6",
        "index: age",
        "groups: id",
    ]


def test_huge_integer_ids_stay_distinct():
    X = frame(n=3).assign(id=2**60 + np.arange(3))
    assert fit_layout(X, roles={"groups": "id"}).groups().tolist() == [0, 1, 2]


@pytest.mark.parametrize("order", [[5, 4, 3, 2, 1, 0], [2, 5, 0, 3, 1, 4]])
def test_a_descending_or_shuffled_grid_is_sorted(order):
    X, grid = array(), np.array([0, 1, 4, 9, 16, 25])
    table = fit_layout(X[:, order], grid=grid[order])
    assert_array_equal(table.layout.curves[0].grid, grid)
    assert_array_equal(cells(table), X)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (array(p=3), {"grid": [0, 7, 7]}, "repeats the point 7"),
        (array(), {"grid": range(5)}, "5 points.*6 columns"),
        (array(p=2), {"grid": [0, np.nan]}, "grid.*NaN"),
        (frame(["a", "b"]), {"grid": [0, 1]}, "no columns.*curves="),
        (frame(), {"grid": {"y": range(6)}}, "'y', which is not a curve"),
        (frame(), {"scalars": "agee"}, "scalars asks for 'agee'"),
        (frame(), {"scalars": 7}, "position 7.*7 columns"),
        (frame(), {"scalars": [True]}, "mask of length 1"),
        (frame(), {"scalars": slice("a", "b")}, "slice by position"),
        (frame(), {"curves": {"a": "age"}}, "lone column is a scalar"),
        (frame(), {"curves": "x_*", "scalars": 0}, "Both.*'x_1'"),
        (frame(), {"roles": {"index": "x_*"}}, "index.*single column"),
        (array(), {"scalars": "age"}, "no column names.*set_output"),
        (frame(["a", "a"]), {}, "two columns named 'a'"),
        (array()[0], {}, r"X\[\[i\]\]"),
        (np.ones((4, 3, 2)), {}, "two axes"),
        (np.ones((0, 3)), {}, "0 sample"),
        ([[1, 2, 3], [1, 2]], {}, "CurveResampler.*landmark"),
        (sparse.csr_array(array()), {}, "toarray"),
        (array() * 1j, {}, "Complex"),
        (pl.LazyFrame({"a": [1]}), {}, "collect"),
        (np.ones((1, 100_001)), {}, "100,000"),
        (np.ones((1, 1001)), {"unclaimed": "scalars"}, "limit is 1,000"),
        (
            np.ones((1, 202)),
            {"curves": {j: [2 * j, 2 * j + 1] for j in range(101)}},
            "limit is 100",
        ),
    ],
)
def test_bad_tables_and_options(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit_layout(X, **options)


@pytest.mark.parametrize(
    ("columns", "value", "message"),
    [
        (["x_3"], np.nan, "NaN.*row 4, column 'x_3'.*CurveResampler"),
        (["x_5", "x_6"], np.nan, "row 4, column 'x_5'.*landmark"),
        (["age"], np.nan, "row 4, column 'age'.*Drop"),
        (["x_2", "x_3"], [np.inf, -np.inf], "infinite in row 4, column 'x_2'"),
        (["x_2"], 1e308, "row 4, column 'x_2'.*unit"),
    ],
)
def test_a_bad_cell_is_named_in_fit_and_later(columns, value, message):
    X, layout = frame(), fit_layout(frame()).layout
    X.loc[4, columns] = value
    for read in (fit_layout, layout.read):
        with pytest.raises(ValueError, match=message):
            read(X)


@pytest.mark.parametrize(
    "X",
    [
        np.ma.masked_equal([[1, 2], [3, -9]], -9),
        [[1, 2], [3, None]],
        np.array([[1, 2], [3, pd.NA]]),
        pd.DataFrame({"a": [1, 3], "b": [2, None]}, dtype="Int64"),
        pd.DataFrame({"a": [1, 3], "b": pd.array([True, None])}),
        pd.DataFrame({"a": [1, 3], "b": [2, pd.NA]}),
        pl.DataFrame({"a": [1, 3], "b": [2, None]}),
        pl.DataFrame({"a": [1.5, 3], "b": [True, None]}),
    ],
)
def test_every_kind_of_missing_value(X):
    with pytest.raises(ValueError, match=r"missing \(NaN\) in row 1"):
        fit_layout(X)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (frame().assign(a=[*np.arange(11) / 4, "<5"]), "'<5' in row 11.*'a'"),
        (frame().assign(x_3=["<5", *"12" * 5, "1"]), "row 0, column 'x_3'"),
        (frame().assign(id=[*"abcdefghijkl"]), "'id'.*12 different values"),
        (frame().assign(on=pd.Timestamp("2020")), "'on'.*dates"),
        (pl.DataFrame({"a": [1.0], "on": np.ones(1, "M8[ms]")}), "dates"),
    ],
)
def test_dates_ids_and_stray_text_are_refused(X, message):
    with pytest.raises(ValueError, match=message):
        fit_layout(X)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "u8", "?"])
@pytest.mark.parametrize("order", "CF")
def test_arrays_are_used_as_they_are_and_summed_in_float64(dtype, order):
    X = np.array(np.abs(30 * array()), dtype, order=order)
    X.flags.writeable = False
    table, exact = fit_layout(X), fit_layout(X.astype(float).tolist())
    assert table.values is X
    assert_allclose(table.fingerprints, exact.fingerprints, rtol=1e-14)


def test_a_memory_map_is_checked_to_its_last_block_but_not_copied(tmp_path):
    X = np.memmap(tmp_path / "x", np.float32, "w+", shape=(20_000, 40))
    assert fit_layout(X, scalars=[0]).values is X
    X[19_999, 7] = np.nan
    with pytest.raises(ValueError, match="row 19999, column 7"):
        fit_layout(X)


def test_frames_of_mixed_types_agree():
    data = {"a": [1, 2], "b": [0.5, 1.5], "c": [True, False]}
    for X in (pd.DataFrame(data), pl.DataFrame(data)):
        assert fit_layout(X).values.tolist() == [[1, 0.5, 1], [2, 1.5, 0]]


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (frame().iloc[:, ::-1], "another order.*column 0 is 'age'"),
        (frame().rename(columns={"x_6": "x_7"}), "New: x_7. Absent: x_6"),
        (frame().drop(columns="age"), "Absent: age"),
        (array(p=5), "5 features.*expecting 7"),
        (frame().iloc[0], r"X\[\[i\]\]"),
    ],
)
def test_a_new_table_must_match(new, message):
    with pytest.raises(ValueError, match=message):
        fit_layout(frame()).layout.read(new)


def test_one_new_row_keeps_its_axis_and_lost_names_warn():
    layout = fit_layout(frame()).layout
    assert layout.read(frame().iloc[[3]]).values.shape == (1, 7)
    with pytest.warns(UserWarning, match="matched by position"):
        layout.read(array(p=7))


def test_pandas_rows_pair_by_position_only_if_the_indexes_agree():
    X = frame().sample(frac=1, random_state=0)
    y = X["age"]
    check_aligned(X, y, None)
    check_aligned(X, y.sort_index().to_numpy())
    assert_array_equal(fit_layout(X).column(6), y)
    with pytest.raises(ValueError, match="X and y have different"):
        check_aligned(X, y.sort_index())
    with pytest.raises(ValueError, match="y and sample_weight have different"):
        check_aligned(X.to_numpy(), y, y.sort_index())
    with pytest.raises(ValueError, match="12 and 11"):
        check_aligned(X, list(y)[1:])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], "2 values for 3"),
        ([1, -1, 1], "-1 in row 1"),
        ([1, 1, np.nan], "row 2"),
        ([0, 0, 0], "zero in all"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=f"sample_weight.*{message}"):
        read_weights(weights, 3)


def test_good_weights():
    assert read_weights(None, 2).tolist() == [1, 1]
    assert read_weights(3, 2).tolist() == [3, 3]
    assert read_weights(pd.Series([0, 2]), 2).tolist() == [0, 2]


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([1e-9, 3.0, 1e9]))
def test_the_shuffle_ignores_row_order_column_order_and_units(seed, unit):
    rng = np.random.default_rng(seed)
    names = [*NAMES, *(f"z_{j}" for j in range(5)), "age", "year"]
    X = pd.DataFrame(rng.normal(size=(30, 13)), columns=names)
    other = X.assign(year=X["year"] + 2000)
    other[NAMES] *= unit
    other = other.iloc[rng.permutation(30), rng.permutation(13)]
    first, second = (
        Z.index[subsample(30, 30, *fit_layout(Z).fingerprints)]
        for Z in (X, other)
    )
    assert_array_equal(first, second)


def test_scalars_whose_units_grow_by_small_steps_are_no_curve():
    X = array(300, 12) * 2.0 ** np.arange(12)
    assert len(fit_layout(X).layout.scalars) == 12
    with pytest.raises(ValueError, match="may be a curve or separate"):
        fit_layout(pd.DataFrame(X).add_prefix("IL"))


def test_indicators_are_cut_from_a_curve_of_their_size():
    curve = array(300, 8).cumsum(axis=1) / 4
    layout = fit_layout(np.c_[curve, array(300, 6, 1) > 0]).layout
    assert [c.columns.tolist() for c in layout.curves] == [[*range(8)]]
    assert len(layout.scalars) == 6


def test_counts_that_start_late_are_one_curve():
    rng = np.random.default_rng(0)
    started = rng.random((500, 1)) < [0, 0.004, 0.03, 0.06, 0.3, 0.6, 1, 1]
    layout = fit_layout(started * rng.integers(5, 60, (500, 8))).layout
    assert len(layout.curves[0].grid) == 8


@pytest.mark.parametrize(
    ("points", "grid"),
    [
        ("9 9,5 10 10,125 11", [9, 9.5, 10, 10.125, 11]),
        ("996 998 1,000 1,002 1,004", [996, 998, 1000, 1002, 1004]),
    ],
)
def test_commas_in_the_numbers_of_names(points, grid):
    names = [f"OD ({point} nm)" for point in points.split()]
    (curve,) = fit_layout(frame(names)).layout.curves
    assert (curve.name, curve.grid.tolist()) == ("OD", grid)


def test_calendar_days_are_refused_as_dates():
    X = pd.DataFrame({"day": pd.date_range("2020", periods=3).date})
    with pytest.raises(ValueError, match="convert dates"):
        fit_layout(X)


def test_a_scalar_of_another_level_is_cut_from_a_curve():
    curve = 10 + array(300, 8).cumsum(axis=1)
    layout = fit_layout(np.c_[curve, 60 + 4 * array(300, 1, 1)]).layout
    assert layout.scalars == {"x8": 8}


def test_a_steep_curve_is_not_cut_where_its_rows_cross():
    s = np.linspace(-1, 1, 21)
    X = 20 * s + array(200, 1) * s + array(200, 21, 1) / 20
    assert len(fit_layout(X).layout.curves[0].grid) == 21
