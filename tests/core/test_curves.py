import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from fdacens.core import curves as module
from fdacens.core.curves import principal_components, quadrature_weights

SHAPES = [(120, 15), (15, 120), (605, 605)]


def walks(n, m):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, m)).cumsum(axis=1), np.sort(rng.random(m))


def test_weights_are_the_trapezoid_rule_in_any_order():
    curves, grid = walks(3, 20)
    order = np.random.default_rng(1).permutation(20)
    found = curves[:, order] @ quadrature_weights(grid[order])
    assert_allclose(found, np.trapezoid(curves, grid))


@pytest.mark.parametrize("shape", SHAPES)
def test_components_match_scikit_learn(shape):
    curves, grid = walks(*shape)
    weights = quadrature_weights(grid)
    peer = PCA(3, svd_solver="full").fit(curves * np.sqrt(weights))
    found = principal_components(curves, grid, 3)
    n = len(curves)
    assert_allclose(found.variances, peer.explained_variance_ * (n - 1) / n)
    overlap = found.functions * np.sqrt(weights) @ peer.components_.T
    assert_allclose(abs(overlap), np.eye(3), atol=1e-6)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_scores_ignore_row_order_and_units(shape, unit):
    curves, grid = walks(*shape)
    scores = principal_components(curves, grid, 5).scores(curves)
    other = principal_components(unit * curves[::-1], grid / unit, 5)
    assert_allclose(other.scores(unit * curves), scores, atol=1e-7)


@pytest.mark.parametrize("shape", SHAPES)
def test_negligible_components_are_dropped(shape):
    curves, grid = walks(*shape)
    flat = np.tile(curves[0], (shape[0], 1))
    assert principal_components(flat, grid, 5).scores(flat).shape[1] == 0
    rank_two = curves[:, :2] @ curves[:2] + 2000
    assert len(principal_components(rank_two, grid, 5).variances) == 2


def test_float32_memory_map_is_computed_in_float64(tmp_path):
    curves, grid = walks(9000, 40)
    np.save(tmp_path / "curves.npy", curves.astype(np.float32))
    mapped = np.load(tmp_path / "curves.npy", mmap_mode="r")
    expected = principal_components(np.array(mapped, np.float64), grid)
    assert_allclose(
        principal_components(mapped, grid).variances, expected.variances
    )


def test_too_large_a_decomposition_is_refused(monkeypatch):
    monkeypatch.setattr(module, "MAX_SIZE", 10)
    with pytest.raises(ValueError, match="ask for fewer"):
        principal_components(*walks(20, 20))
