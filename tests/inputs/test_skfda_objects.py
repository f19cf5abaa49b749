"""Objects made by scikit-fda itself, as tables and as irregular curves."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from skfda import FDataBasis, FDataGrid, FDataIrregular
from skfda.representation.basis import MonomialBasis
from sklearn.compose import ColumnTransformer

from fdacens import CurveResampler
from fdacens.inputs.layout import fit_layout

GRID = np.array([0, 1, 2, 4, 8.0])
VALUES = np.random.default_rng(0).normal(size=(3, 5))
ON_GRID = FDataGrid(VALUES, GRID)
LINES = FDataBasis(MonomialBasis(n_basis=2, domain_range=(0, 8)), np.eye(2))
IRREGULAR = FDataIrregular([0, 2], [0, 4, 0, 2, 4.0], [2, 6, 0, 8, 0.0])


@pytest.mark.parametrize("X", [ON_GRID, pd.Series(ON_GRID)])
def test_a_grid_object_brings_its_grid(X):
    table = fit_layout(X, unclaimed="curve_if_grid")
    assert_array_equal(table.layout.curves[0].grid, GRID)
    assert_array_equal(table.layout.read(ON_GRID[1:]).values, VALUES[1:])


def test_another_grid_is_refused():
    layout = fit_layout(ON_GRID).layout
    with pytest.raises(ValueError, match="point 3 is 5, not 4"):
        layout.read(FDataGrid(VALUES, [0, 1, 2, 5, 8]))
    with pytest.raises(ValueError, match="4 features.*5 features.*grid"):
        layout.read(FDataGrid(VALUES[:, :4], GRID[:4]))
    with pytest.raises(ValueError, match="point 1 is 1, not 2"):
        fit_layout(ON_GRID, grid=2 * GRID)


def test_a_basis_is_evaluated_on_the_training_grid():
    layout = fit_layout(LINES, grid=GRID[::-1]).layout
    table = layout.read(LINES)
    assert_allclose(table.values[1, layout.curves[0].columns], GRID)
    assert fit_layout(LINES).values.shape == (2, 101)
    with pytest.raises(ValueError, match="inside their domain"):
        fit_layout(LINES, grid=[0, 9])


def test_a_curve_may_be_a_column_of_a_frame():
    table = fit_layout(pd.DataFrame({"bili": ON_GRID, "age": [50, 60, 70]}))
    assert str(table.layout).splitlines() == [
        "curve 'bili': 5 points from 0 to 8",
        "scalars: age",
    ]
    assert_array_equal(table.values[:, :5], VALUES)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (IRREGULAR, {}, "CurveResampler"),
        (FDataGrid(np.ones((3, 5, 2)), GRID), {}, "1 variables to 2"),
        (ON_GRID, {"roles": {"index": 0}}, "index has no column"),
    ],
)
def test_objects_that_are_no_table(X, options, message):
    with pytest.raises(ValueError, match=message):
        fit_layout(X, **options)


def test_the_resampler_takes_all_three_kinds():
    resampler = CurveResampler([0, 1, 4]).fit(IRREGULAR)
    assert_allclose(resampler.transform(IRREGULAR), [[2, 3, 6], [0, 4, 0]])
    assert_allclose(resampler.transform(IRREGULAR[[1]]), [[0, 4, 0]])
    assert_allclose(resampler.transform(ON_GRID), VALUES[:, [0, 1, 3]])
    assert_allclose(resampler.transform(LINES), [[1, 1, 1], [0, 1, 4]])


def test_a_gappy_grid_object_keeps_its_grid():
    X = FDataGrid([[2, np.nan, 6]], [0, 1, 4])
    assert_allclose(CurveResampler().fit_transform(X), [[2, 3, 6]])


def test_irregular_curves_beside_a_scalar():
    X = pd.DataFrame({"bili": IRREGULAR, "age": [50, 60]})
    step = ("bili", CurveResampler([0, 1, 4]), "bili")
    out = ColumnTransformer([step], remainder="passthrough").fit_transform(X)
    assert_allclose(out, [[2, 3, 6, 50], [0, 4, 0, 60]])
