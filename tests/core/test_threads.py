"""Work shared between threads comes back whole and in order."""

import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fdacens.core import blocks, subsample
from fdacens.core.blocks import on_threads, one_blas_thread

quick = settings(max_examples=30, derandomize=True, deadline=None)


@quick
@given(st.lists(st.sampled_from([0, 1e-4, 1e-3])), st.integers(1, 4))
def test_each_item_is_done_once_and_in_order(pauses, n_jobs):
    done = []

    def work(k):
        time.sleep(pauses[k])
        done.append(k)
        return k

    items = list(range(len(pauses)))
    assert list(on_threads(work, items, n_jobs)) == items == sorted(done)


def meet(n_jobs):
    """Count the threads in a call that ends only if `n_jobs` run at once."""
    barrier = threading.Barrier(n_jobs, timeout=20)

    def work(_):
        barrier.wait()
        return threading.get_ident()

    return len(set(on_threads(work, range(3 * n_jobs), n_jobs)))


@pytest.mark.parametrize("n_jobs", [2, 3])
def test_as_many_threads_run_as_were_asked_for(n_jobs):
    assert meet(n_jobs) == n_jobs


@pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="no fork"
)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    meet(2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert pool.submit(meet, 2).result() == 2


def test_calls_may_be_nested_and_made_at_once():
    def inner(n):
        return sum(on_threads(abs, range(n), 2))

    def outer(n):
        return sum(on_threads(inner, range(n), 2))

    with ThreadPoolExecutor(4) as users:
        found = list(users.map(outer, range(30), timeout=60))
    assert found == [n * (n - 1) * (n - 2) // 6 for n in range(30)]


def test_an_error_is_raised_and_the_rest_is_dropped():
    begun = []

    def work(k):
        begun.append(k)
        time.sleep(1e-3)
        return 1 / (k - 3)

    with pytest.raises(ZeroDivisionError):
        list(on_threads(work, range(5000), 2))
    assert meet(2) == 2
    assert len(begun) < 5000


def test_the_first_error_in_order_is_the_one_raised():
    def work(k):
        time.sleep(0.02 * (k == 5))
        if k >= 5:
            raise ValueError(k)

    for _ in range(10):
        with pytest.raises(ValueError, match=r"^5$"):
            list(on_threads(work, range(20), 2))


def blas_threads():
    pools = blocks._controller().select(user_api="blas").info()
    return {pool["num_threads"] for pool in pools}


def test_overlapping_fits_leave_blas_as_they_found_it():
    first, second = one_blas_thread(), one_blas_thread()
    with blocks._controller().limit(limits=2, user_api="blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


@quick
@given(st.sampled_from([1, 2, 50, 10**9]), st.integers(2, 6), st.booleans())
def test_a_shared_sort_is_a_sort(distinct, n_jobs, ascending):
    rng = np.random.default_rng(distinct)
    values = rng.integers(distinct, size=subsample.LONG + 17).astype(float)
    values = np.sort(values) if ascending else values
    rows = subsample.ranking(values, n_jobs)
    assert (values[rows] == np.sort(values)).all()
    assert (np.bincount(rows) == 1).all()
