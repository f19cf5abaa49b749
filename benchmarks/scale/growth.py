"""What ten times the rows, or ten times the grid points, cost each model."""

from collections.abc import Iterator

from benchmarks.harness import table
from benchmarks.scale.runs import MODELS, Run, measure, on_disk

ROWS, POINTS = 100_000, 50
HEADER = [
    "model",
    "s",
    "added MB",
    "10x rows: time",
    "memory",
    "10x points: time",
    "memory",
]


def all_models(n: int, points: int, repeats: int) -> list[Run]:
    """Measure each model on one table."""
    with on_disk(n, points) as folder:
        return [measure(model, folder, 1, repeats) for model in MODELS]


def row(model: str, small: Run, *larger: Run) -> Iterator[object]:
    """Yield the small run's cost, and each larger one's as a multiple."""
    seconds = small.fit + small.predict
    yield from (f"`{model}`", seconds, small.added)
    for run in larger:
        yield from ((run.fit + run.predict) / seconds, run.added / small.added)


def tables() -> Iterator[str]:
    """Yield one row for each model."""
    yield (
        f"Seconds on one thread, and added private memory, to fit {ROWS:,} "
        f"rows with a curve of {POINTS} points from a memory map and to "
        "predict them all; then the factor by which each grows. The periodic "
        "model reads only the column of times."
    )
    small = all_models(ROWS, POINTS, 3)
    longer = all_models(10 * ROWS, POINTS, 1)
    wider = all_models(ROWS, 10 * POINTS, 1)
    yield table(HEADER, map(row, MODELS, small, longer, wider))
