"""Time every public call, cold and warm, and each fit on awkward tables."""

import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.harness import ONE_THREAD, table, timed
from benchmarks.survey.calls import JOBS, MODELS, study

SIZES = 100, 10_000, 1_000_000
FORMS = "plain", "float32", "frame", "wide", "ties", "scalars"
READING = "summing the table, for scale"


def one_pass(n: int) -> dict[str, float]:
    """Return the milliseconds of each call, run once on n subjects."""
    s = study(n)
    calls = (pair for job in JOBS for pair in job(s))
    return {
        name: 1000 * timed(call, 1)[1]
        for source in ([(READING, partial(np.sum, s.X))], calls)
        for name, call in source
    }


def cold_pass() -> dict[str, float]:
    """Run the smallest pass in a new process, with nothing compiled."""
    with (
        tempfile.TemporaryDirectory() as cache,
        patch.dict(os.environ, ONE_THREAD, NUMBA_CACHE_DIR=cache),
        ProcessPoolExecutor(1, get_context("spawn")) as process,
    ):
        return process.submit(one_pass, SIZES[0]).result()


def fits(form: str) -> dict[str, float]:
    """Return the milliseconds of each model's fit on one form of table."""
    s = study(SIZES[1], form)
    calls = [(READING, partial(np.sum, np.asarray(s.X)))]
    calls += [next(job(s)) for job in MODELS]
    return {name: 1000 * timed(call, 1)[1] for name, call in calls}


def shown(columns: dict[str, dict[str, float]]) -> str:
    """Return a table with a row for each call."""
    frame = pd.DataFrame(columns).astype(object)
    rows = frame.where(frame.notna(), None).itertuples()
    return table(["call", *columns], rows)


def tables() -> Iterator[str]:
    """Yield the table by size, and then by form."""
    yield (
        "Milliseconds for one run of each call, on n random walks of 40 "
        "points with two scalars; no method was tuned to them. Models predict "
        "their n training rows, laws are read at 10 times, and plots are "
        "rendered. *Cold* is n = 100 in a new process with nothing compiled; "
        "a row pays for the compilation that no row above it needed. An empty "
        "cell was not run."
    )
    cold = cold_pass()
    one_pass(SIZES[1] // 2)  # Compile outside the clock.
    yield shown({"cold": cold} | {f"n = {n:,}": one_pass(n) for n in SIZES})
    yield (
        f"Milliseconds to fit n = {SIZES[1]:,} rows in other forms. *Wide* "
        "has 2,000 points a curve; *ties* rounds all values to a few levels; "
        "*scalars* has 30 of them, whose effects all vary in the last three "
        "models."
    )
    yield shown({form: fits(form) for form in FORMS})
