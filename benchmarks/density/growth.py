"""How the default estimator's error falls as the sample grows."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from benchmarks.density.fresh_scenarios import uneven_doses
from benchmarks.density.further import drawn
from benchmarks.density.tasks import FIRST_SEED, N_TEST, Case, ours, simulated
from benchmarks.harness import table

SIZES, SAMPLES = (100, 300, 1_000, 3_000, 10_000, 30_000, 100_000), 3
SOURCES: dict[str, Callable[[int, int], Case]] = {
    "linear_ph": partial(simulated, "linear_ph"),
    "nonlinear": partial(simulated, "nonlinear"),
    "uneven_doses": partial(drawn, "uneven_doses", uneven_doses),
}


def mean_error(source: Callable[[int, int], Case], n: int) -> str:
    """Format the mean error of survival, with its standard error."""
    cases = (source(n, FIRST_SEED + k) for k in range(SAMPLES))
    errors = pd.Series(c.survival_error(ours(c.task)[0]) for c in cases)
    return f"{errors.mean():.2f} ± {errors.sem():.2f}"


def tables() -> Iterator[str]:
    """Yield the method and the errors."""
    yield (
        "1,000 times the mean squared error of survival over "
        f"{N_TEST} new curves, for `FunctionalSurvival` with its defaults: "
        f"the mean of {SAMPLES} samples and its standard error. The first two "
        "scenarios are from `make_survival`, whose laws depend on the curve "
        "before noise is added, so no method's error can reach zero. The "
        "third has no such floor."
    )
    yield table(
        ["n", *SOURCES],
        (
            [f"{n:,}", *(mean_error(source, n) for source in SOURCES.values())]
            for n in SIZES
        ),
    )
