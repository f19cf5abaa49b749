"""The models on a real cluster: two worker processes on loopback."""

import os
from collections import Counter
from contextlib import contextmanager

import dask.array as da
import joblib
import numpy as np
import pytest
from dask import delayed
from dask.sizeof import sizeof
from distributed import Client, LocalCluster, get_task_stream
from scipy import stats

from fdacens import FunctionalSurvival, evaluate, gof_test
from fdacens.datasets import make_survival

CHUNKS = 8


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path_factory.mktemp("workers")),
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def on_disk(X, folder, fuse=None):
    """Return X as files that note who reads them.

    The process that makes read number `fuse` dies on the spot, once.
    """
    log = folder / "readers"

    def load(path):
        with log.open("a") as readers:
            print(os.getpid(), file=readers)
        if fuse and len(log.read_text().split()) >= fuse:
            try:
                (folder / "blown").touch(exist_ok=False)
                os._exit(1)
            except FileExistsError:
                pass
        return np.load(path)

    chunks = []
    for k, part in enumerate(np.array_split(X, CHUNKS)):
        np.save(path := folder / f"{k}.npy", part)
        chunks.append(da.from_delayed(delayed(load)(path), part.shape, float))
    return da.concatenate(chunks)


@contextmanager
def deliveries(client):
    """List the bytes that each computation brings to this process."""
    sizes, gather = [], client.gather

    def noting(*arguments, **options):
        result = gather(*arguments, **options)
        sizes.append(sizeof(result))
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(client, "gather", noting)
        yield sizes


def workers_of(stream, prefix):
    """Count by worker the finished tasks of one kind."""
    ours = (task for task in stream.data if prefix in str(task["key"]))
    return Counter(task["worker"] for task in ours)


def test_the_workers_fit_and_predict_without_gathering(
    client, problem, tmp_path
):
    X, lazy = problem.X, on_disk(problem.X, tmp_path)
    with get_task_stream(client) as stream, deliveries(client) as sizes:
        answer = problem.answer(lazy)
    assert answer == pytest.approx(problem.answer(X), abs=1e-8)

    readers = set(map(int, (tmp_path / "readers").read_text().split()))
    assert readers == set(client.run(os.getpid).values())
    assert len(readers) == 2 and os.getpid() not in readers
    assert len(workers_of(stream, "fdacens")) == 2
    # The largest result is an information matrix, whatever the rows.
    assert max(sizes) < X.nbytes / 2
    assert max(task["nbytes"] for task in stream.data) < X.nbytes / 2


@pytest.mark.parametrize("problem", ["regression"], indirect=True)
def test_a_persisted_table_is_read_once(client, problem, tmp_path):
    answer = problem.answer(on_disk(problem.X, tmp_path).persist())
    assert answer == pytest.approx(problem.answer(problem.X), abs=1e-8)
    assert len((tmp_path / "readers").read_text().split()) == CHUNKS


def test_gathering_would_be_noticed(client, tmp_path):
    X = np.ones((800, 50))
    with deliveries(client) as sizes:
        np.asarray(on_disk(X, tmp_path))
    assert max(sizes) >= X.nbytes


@pytest.mark.parametrize("container", [np.asarray, da.from_array])
def test_folds_run_on_the_workers(client, container):
    data, model = make_survival(300), FunctionalSurvival()
    alone = evaluate(model, data.X, data.y, cv=4)
    with joblib.parallel_config("dask"), get_task_stream(client) as stream:
        shared = evaluate(model, container(data.X), data.y, cv=4, n_jobs=2)
    assert len(workers_of(stream, "batch")) == 2
    np.testing.assert_allclose(shared.to_frame(), alone.to_frame(), atol=1e-8)


def test_simulations_run_on_the_workers(client):
    sample = np.random.default_rng(0).normal(size=50)
    alone = gof_test(sample, stats.norm, n_resamples=199)
    with joblib.parallel_config("dask"), get_task_stream(client) as stream:
        shared = gof_test(sample, stats.norm, n_resamples=199, n_jobs=2)
    assert workers_of(stream, "batch")
    assert shared.pvalue == alone.pvalue


@pytest.mark.parametrize("problem", ["survival", "glm"], indirect=True)
def test_losing_a_worker_in_mid_fit_changes_nothing(client, problem, tmp_path):
    client.wait_for_workers(2)
    before = set(client.run(os.getpid).values())
    lazy = on_disk(problem.X, tmp_path, fuse=4 * CHUNKS + CHUNKS // 2)
    answer = problem.answer(lazy)
    client.wait_for_workers(2)
    assert len(before - set(client.run(os.getpid).values())) == 1
    assert answer == pytest.approx(problem.answer(problem.X), abs=1e-8)
