"""Time PartiallyFunctionalRegressor beside mgcv and refund."""

from collections.abc import Iterator

from benchmarks.harness import table
from benchmarks.varying.timing import first_calls, race

PROGRAM = """
from fdacens import PartiallyFunctionalRegressor
from fdacens.datasets import make_partially_functional
X, y, _ = make_partially_functional()
PartiallyFunctionalRegressor(index="u").fit(X, y).slope_function()
"""


def tables() -> Iterator[str]:
    """Yield the tables."""
    yield (
        "CPU time of `PartiallyFunctionalRegressor` on one thread, with "
        "standard errors, and each peer's time over ours. Curves have 101 "
        "points. `bam` takes its quickest route here: projected curves and "
        "`use.chol=TRUE`."
    )
    everyone, fastest = ("bam_chol", "gam", "pfr"), ("bam_chol", None, None)
    rows = [race(name, 500, everyone) for name in ("smooth", "step", "chirp")]
    rows += [race(name, 10_000, everyone) for name in ("smooth", "step")]
    rows += [
        race(name, n, fastest)
        for n in (10**5, 10**6)
        for name in ("smooth", "step")
    ]
    rows += [race("curve and 20", n, fastest) for n in (500, 10**4, 10**5)]
    yield table(["design", "n", "ours (ms)", "bam", "gam", "pfr"], rows)
    yield first_calls({"500 rows": PROGRAM})
