"""Both spline models read their curves only in blocks, on any executor."""

import pickle
import tracemalloc

import cloudpickle
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose

from fdacens.core import blocks
from fdacens.datasets.varying import make_partially_functional
from fdacens.inputs.outcomes import make_target
from fdacens.varying.functional.regressor import PartiallyFunctionalRegressor
from fdacens.varying.quasi.glm import VaryingCoefficientGLM

X, y, _ = make_partially_functional(300, n_points=11)
GRID, CURVE = np.linspace(0, 1, 11), {"x": list(range(3, 14))}
TABLE, COUNTS = X.to_numpy(), np.random.default_rng(0).poisson(np.exp(y / 2))
GROUPED = np.c_[TABLE, np.arange(300) // 3]
FUNCTIONAL = {"index": 0, "curves": CURVE, "grid": GRID, "constant": [2]}
CASES = {
    "regressor": (PartiallyFunctionalRegressor, FUNCTIONAL, TABLE, y),
    "censored": (
        PartiallyFunctionalRegressor,
        FUNCTIONAL,
        TABLE,
        make_target(time=np.minimum(y, 1.5) + 20, event=y < 1.5),
    ),
    "counts": (
        VaryingCoefficientGLM,
        FUNCTIONAL | {"family": "poisson", "groups": 14},
        GROUPED,
        COUNTS,
    ),
    "local": (
        VaryingCoefficientGLM,
        {"family": "poisson", "method": "local"},
        TABLE[:, :3],
        COUNTS,
    ),
}
every_case = pytest.mark.parametrize("case", CASES)


def results(case, convert=np.asarray, **more):
    kind, options, table, response = CASES[case]
    model = kind(**options, **more).fit(convert(table), response)
    predict = getattr(model, "predict_interval", model.predict)
    return np.append(predict(convert(table)), model.coef_function(1).se)


@every_case
def test_small_blocks_on_threads_with_pickled_functions(case, monkeypatch):
    expected, over_blocks = results(case), blocks._over_blocks

    def through_a_pickle(func, *rest):
        return over_blocks(pickle.loads(cloudpickle.dumps(func)), *rest)

    monkeypatch.setattr(blocks, "CELLS", 600)
    monkeypatch.setattr(blocks, "_over_blocks", through_a_pickle)
    assert_allclose(results(case, n_jobs=2), expected, rtol=1e-6)


@every_case
def test_a_dask_array(case):
    found = results(case, lambda table: da.from_array(table, (120, -1)))
    assert_allclose(found, results(case), rtol=1e-6)


def test_counts_on_a_memory_map_are_not_copied(tmp_path):
    table = np.lib.format.open_memmap(
        tmp_path / "x.npy", "w+", np.float32, (20_000, 500)
    )
    np.random.default_rng(0).random(out=table, dtype=np.float32)
    table[:, 1] = np.arange(20_000) // 4
    model = VaryingCoefficientGLM(
        family="poisson", groups=1, curves={"x": list(range(2, 500))}
    )
    model.fit(table[:300], COUNTS)
    tracemalloc.start()
    model.fit(table, np.resize(COUNTS, 20_000)).predict(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < table.nbytes / 2
