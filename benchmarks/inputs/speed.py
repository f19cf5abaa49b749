"""Time to read a table, and to turn a million visits into curves."""

import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from benchmarks.harness import table, timed
from fdacens import CurveResampler, curves_from_long, landmark
from fdacens.inputs.layout import fit_layout

SUBJECTS, VISITS = 100_000, 1_000_000
GRID = np.linspace(0, 730, 17)


def reading(name: str, X: object, repeats: int) -> list[object]:
    """Time our reading and scikit-learn's check; trace our memory."""
    ours = timed(partial(fit_layout, X), repeats)[1]
    peer = timed(partial(check_array, X), repeats)[1]
    tracemalloc.start()
    fit_layout(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [name, 1e3 * ours, 1e3 * peer, peak / 1e6]


def reading_rows() -> Iterator[list[object]]:
    """A small array, the same as a frame, and a large memory map."""
    X = np.random.default_rng(0).normal(size=(1000, 50))
    yield reading("array, 1,000 x 50", X, 51)
    yield reading("frame, 1,000 x 50", pd.DataFrame(X).add_prefix("x_"), 51)
    with tempfile.TemporaryFile() as file:
        stored = np.memmap(file, np.float64, "w+", shape=(1_000_000, 50))
        stored.reshape(-1, *X.shape)[:] = X
        yield reading("memory map, 1,000,000 x 50 (400 MB)", stored, 3)


def shuffled_visits() -> pd.DataFrame:
    """Ten visits a subject at random times, in random order."""
    rng = np.random.default_rng(0)
    subject = rng.permutation(VISITS) % SUBJECTS
    day, x = rng.uniform(0, 730, VISITS), rng.normal(size=VISITS)
    return pd.DataFrame({"id": subject, "day": day, "x": x}).assign(
        end=800.0 + subject, dead=subject % 2
    )


def by_loop(visits: pd.DataFrame) -> np.ndarray:
    """The usual way: ``np.interp`` on each group of a sorted frame."""
    groups = visits.sort_values("day").groupby("id")
    return np.array([np.interp(GRID, g["day"], g["x"]) for _, g in groups])


def visit_rows() -> Iterator[list[object]]:
    """Our three routes, each with its largest difference from the loop."""
    visits = shuffled_visits()
    ordered = visits.sort_values("id")[["day", "x"]].to_numpy()
    pairs = [(p[:, 0], p[:, 1]) for p in np.split(ordered, SUBJECTS)]
    long = {"id": "id", "t": "day", "values": "x", "grid": GRID}
    routes = {
        "`curves_from_long`": lambda: curves_from_long(
            visits, **long, ends="hold"
        ),
        "`landmark`": lambda: landmark(
            visits, **long, time="end", event="dead", at=730
        )[0],
        "`CurveResampler` on pairs": lambda: CurveResampler(
            GRID, ends="hold"
        ).fit_transform(pairs),
    }
    expected, seconds = timed(partial(by_loop, visits), 1)
    for name, route in routes.items():
        curves, ours = timed(route)
        yield [name, ours, float(np.abs(np.asarray(curves) - expected).max())]
    yield ["pandas `groupby` and `np.interp`", seconds, None]


def tables() -> Iterator[str]:
    """Yield the two tables."""
    yield (
        "Reading a training table, on one thread. scikit-learn's "
        "`check_array` only checks the cells; fdacens also works out the "
        "layout and a key for each row."
    )
    header = ["table", "fdacens (ms)", "`check_array` (ms)", "our memory (MB)"]
    yield table(header, reading_rows())
    yield (
        "A million shuffled visits of 100,000 subjects, put on a grid of 17 "
        "points."
    )
    yield table(["route", "seconds", "largest difference"], visit_rows())
