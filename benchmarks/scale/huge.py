"""Ten million rows under a cap on memory. The table takes 4.5 GB of disk."""

from collections.abc import Iterator

from benchmarks.harness import table
from benchmarks.scale.runs import CAP, MODELS, measure, on_disk

ROWS, PREDICTED = 10_000_000, 100_000


def tables() -> Iterator[str]:
    """Yield one row for each model."""
    yield (
        f"Each model fits {ROWS:,} rows, with 50 points a curve, from a "
        f"memory map of 4 GB on two threads, and predicts {PREDICTED:,}. The "
        "system refuses the process "
        f"more than {CAP / 1e9:g} GB of private memory."
    )
    with on_disk(ROWS) as folder:
        runs = {
            model: measure(model, folder, 2, head=PREDICTED)
            for model in MODELS
        }
    yield table(
        ["model", "fit, s", "predict, s", "peak MB"],
        ([f"`{m}`", r.fit, r.predict, r.peak] for m, r in runs.items()),
    )
