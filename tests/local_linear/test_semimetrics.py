import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from fdacens.core.curves import EuclideanSquares, principal_components
from fdacens.local_linear.semimetrics import CustomSquares, fit_coordinates

RNG = np.random.default_rng(0)
CURVES, GRID = RNG.normal(size=(30, 9)).cumsum(1), np.linspace(1, 2, 9) ** 3


def squares(curves, *options):
    points = fit_coordinates(curves, GRID, *options)(curves)
    return EuclideanSquares(points)(points)


def test_l2_is_the_integral_also_far_from_zero():
    expected = np.trapezoid((CURVES[:, None] - CURVES) ** 2, GRID)
    assert_allclose(squares(CURVES + 1e6), expected, atol=1e-7)


@pytest.mark.parametrize(
    "metric, degree", [("derivative", 0), ("second-derivative", 1)]
)
def test_derivatives_ignore_polynomials(metric, degree):
    shifts = RNG.normal(size=(30, degree + 1)) @ np.vander(GRID, degree + 1).T
    assert_allclose(
        squares(CURVES + shifts, metric), squares(CURVES, metric), atol=1e-9
    )


@pytest.mark.parametrize("metric", ["l2", "derivative", "second-derivative"])
def test_components_smooth_the_curves_first(metric):
    found = principal_components(CURVES, GRID, 3)
    smooth = found.scores(CURVES) * np.sqrt(found.variances) @ found.functions
    assert_allclose(
        squares(CURVES, metric, 3), squares(smooth, metric), atol=1e-9
    )


def test_components_are_the_fewest_that_keep_95_percent():
    variances = principal_components(CURVES, GRID).variances
    p = fit_coordinates(CURVES, GRID, "components")(CURVES).shape[1]
    assert (
        variances[: p - 1].sum()
        < 0.95 * variances.sum()
        <= variances[:p].sum()
    )


def test_too_short_a_grid_is_refused():
    with pytest.raises(ValueError, match="needs 3 grid points"):
        fit_coordinates(CURVES[:, :2], GRID[:2], "second-derivative")


@pytest.mark.parametrize(
    "function, message",
    [
        (lambda a, b: 1.0, "shape"),
        (lambda a, b: -cdist(a, b), "training row 1"),
        (lambda a, b: cdist(a, b) * np.nan, "training row 0"),
    ],
)
def test_a_faulty_function_is_reported(function, message):
    with pytest.raises(ValueError, match=message):
        CustomSquares(function, CURVES)(CURVES[:2])
