"""`FunctionalSurvival` on a million curves."""

from collections.abc import Iterator

from benchmarks.harness import table
from benchmarks.scale.runs import measure, on_disk
from fdacens.datasets.survival import SCENARIOS

ROWS, PREDICTED = 1_000_000, 100_000
HEADER = ["scenario", "fit, s", "predict, s", "added MB", "peak MB"]


def row(scenario: str) -> list[object]:
    """Measure one scenario."""
    with on_disk(ROWS, scenario=scenario) as folder:
        run = measure("FunctionalSurvival", folder, n_jobs=2, head=PREDICTED)
    return [f"`{scenario}`", run.fit, run.predict, run.added, run.peak]


def tables() -> Iterator[str]:
    """Yield one row for each scenario of `make_survival`."""
    yield (
        f"`FunctionalSurvival(n_jobs=2)` fits {ROWS:,} curves of 50 points "
        f"from a memory map of 400 MB, and predicts {PREDICTED:,} of them. "
        "One run for each scenario of `make_survival`. Memory is private and "
        "resident: the peak of the whole process, and what it adds to that "
        "of Python with the libraries loaded."
    )
    yield table(HEADER, map(row, SCENARIOS))
