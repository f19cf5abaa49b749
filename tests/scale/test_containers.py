"""Memory maps, Dask arrays and threads give what plain arrays give."""

import tracemalloc

import dask.array as da
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from fdacens import (
    ConditionalDensity,
    FunctionalSurvival,
    PartiallyFunctionalRegressor,
    make_target,
)
from fdacens.core import checks
from fdacens.core.blocks import map_blocks, sum_blocks, take_rows
from fdacens.datasets import make_survival
from fdacens.inputs.layout import fit_layout

sizes = st.lists(st.integers(0, 6), min_size=1, max_size=20).filter(sum)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(sizes, st.integers(1, 3), st.integers(1, 4))
def test_any_chunks_give_the_plain_answer(chunks, columns, size):
    n = sum(chunks)
    X, w = np.arange(3 * n).reshape(n, 3), np.arange(n) ** 2
    lazy = da.from_array(X, chunks=(tuple(chunks), columns))
    rows = np.array([n - 1, 0, n // 2, 0])
    assert (take_rows(lazy, rows) == X[rows]).all()
    for weights in w, da.from_array(w, chunks=4):
        count, total = sum_blocks(
            lambda x, w: (len(x), w @ x), lazy, weights, size=size
        )
        assert count == n and (total == w @ X).all()
        scaled = map_blocks(lambda x, w: x[:, 1] * w, lazy, weights, size=size)
        assert (scaled == X[:, 1] * w).all()


def test_threads_on_a_read_only_memory_map_change_no_digit(problem, tmp_path):
    np.save(tmp_path / "X.npy", problem.X)
    threaded = problem._replace(
        model=type(problem.model)(**problem.model.get_params() | {"n_jobs": 2})
    )
    answer = threaded.answer(np.load(tmp_path / "X.npy", mmap_mode="r"))
    assert (answer == problem.answer(problem.X)).all()


def test_a_long_table_ignores_row_order_and_threads(problem):
    rng = np.random.default_rng(0)
    rows = rng.integers(len(problem.X), size=2**16 + 1)
    X, y = problem.X[rows], problem.y[rows]
    X[::2] += rng.normal(0, 1e-3, X[::2].shape)

    def answer(rows, n_jobs):
        model = clone(problem.model).set_params(n_jobs=n_jobs)
        model.fit(X[rows], y[rows])
        return np.ravel(
            getattr(model, "predict_interval", model.predict)(X[:50])
        )

    plain = answer(slice(None), None)
    assert (answer(slice(None), 2) == plain).all()
    assert answer(rng.permutation(len(X)), 2) == pytest.approx(plain, abs=1e-7)


def test_rows_that_differ_only_in_censoring_ignore_order_and_threads():
    rng, n = np.random.default_rng(0), 2**16 + 1
    X = np.c_[rng.integers(20, 70, n), rng.integers(2, size=n)]
    life = np.round(5 + rng.normal(size=n) * (1 + X[:, 1]))
    stop = rng.integers(3, 11, n)
    y = make_target(time=np.minimum(life, stop), event=life <= stop)

    def answer(rows, n_jobs):
        model = PartiallyFunctionalRegressor(index=0, n_jobs=n_jobs)
        return model.fit(X[rows], y[rows]).predict(X[:50])

    plain = answer(slice(None), None)
    assert (answer(slice(None), 2) == plain).all()
    assert answer(rng.permutation(n), 2) == pytest.approx(plain, abs=1e-7)


@pytest.mark.filterwarnings("ignore:.*(too coarse|at one phase)")
@pytest.mark.parametrize("kind", [np.longdouble, np.float16, ">f8", np.int16])
def test_any_real_type_gives_what_float64_does(problem, kind):
    scale = 100 if kind is np.int16 else 1
    X = (scale * problem.X[:600]).astype(kind)
    small = problem._replace(y=problem.y[:600])
    assert small.answer(X) == pytest.approx(
        small.answer(X.astype(float)), abs=1e-7
    )


def test_a_long_table_is_predicted_without_a_copy(problem):
    model = problem.model.fit(problem.X[:1000], problem.y[:1000])
    X = np.broadcast_to(problem.X[0], (50_000, problem.X.shape[1]))
    expected, peaks = model.predict(X[:1])[0], []
    for rows in X[:20_000], X:
        tracemalloc.start()
        try:
            predicted = model.predict(rows)
            peaks.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()
        assert predicted == pytest.approx(expected)
    assert peaks[1] - peaks[0] < X[20_000:].nbytes / 3


@pytest.mark.parametrize("kind", [FunctionalSurvival, ConditionalDensity])
def test_predict_takes_more_rows_than_whole_laws_may_have(kind, monkeypatch):
    data = make_survival(3000)
    model = kind().fit(data.X[:200], data.lifetime[:200])
    means = model.predict_distribution(data.X).restricted_mean()
    monkeypatch.setattr(checks, "MAX_CELLS", 2500 * model.n_bins_)
    assert abs(model.predict(data.X)) == pytest.approx(means)
    with pytest.raises(ValueError, match="in batches"):
        model.predict_distribution(data.X)


@pytest.mark.parametrize("hide", [np.ma.masked, np.nan])
def test_a_missing_cell_of_a_dask_array_is_named(hide):
    X = np.ma.array(np.ones((40, 6)))
    X[33, 2] = hide
    with pytest.raises(
        ValueError, match=r"missing \(NaN\) in row 33, col.* 2"
    ):
        fit_layout(da.from_array(X, chunks=7))


def test_dask_objects_that_cannot_be_read_are_refused():
    X = da.ones((40, 6), chunks=7)
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        fit_layout(X[X[:, 0] > 0])
    with pytest.raises(ValueError, match="pass real numbers"):
        fit_layout(X.astype(complex))
    with pytest.raises(ValueError, match="two axes"):
        fit_layout(X[:, 0])
