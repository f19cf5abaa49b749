"""Two threads against one."""

from collections.abc import Iterator

from benchmarks.harness import table
from benchmarks.scale.runs import MODELS, measure, on_disk

REPEATS = {100_000: 9, 1_000_000: 3}
HEADER = ["model", "rows", "fit, s", "speed-up", "predict, s", "speed-up"]


def rows() -> Iterator[list[object]]:
    """Measure each model at each size."""
    for n, repeats in REPEATS.items():
        with on_disk(n) as folder:
            for model in MODELS:
                one, two = (
                    measure(model, folder, k, repeats, interval=1)
                    for k in (1, 2)
                )
                yield [
                    f"`{model}`",
                    f"{n:,}",
                    two.fit,
                    one.fit / two.fit,
                    two.predict,
                    one.predict / two.predict,
                ]


def tables() -> Iterator[str]:
    """Yield one row for each model and size."""
    yield (
        "Seconds with `n_jobs=2`, and the speed-up over `n_jobs=1`, on a "
        "memory map with 50 points a curve. Each time is the median of "
        f"{' or '.join(map(str, REPEATS.values()))} runs."
    )
    yield table(HEADER, rows())
