"""Time to tune, fit and predict, with the error beside it."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from statsmodels.nonparametric.kernel_density import KDEMultivariateConditional

from benchmarks.density.peers import PEERS, features, in_python, in_r
from benchmarks.density.tasks import (
    FIRST_SEED,
    N_TEST,
    Case,
    Task,
    ours,
    simulated,
)
from benchmarks.harness import cold_start, table, timed
from fdacens.core.checks import Floats

# Peer, scenario, subjects, and how often the peer is run.
RACES = [
    ("mgcv linear", "linear_ph", 1_000, 5),
    ("mgcv linear", "nonlinear", 1_000, 5),
    ("mgcv linear", "linear_ph", 10_000, 3),
    ("mgcv linear", "nonlinear", 10_000, 3),
    ("mgcv linear", "nonlinear", 100_000, 1),
    ("forest", "nonlinear", 1_000, 1),
]
KERNEL_SIZE, KERNEL_COMPONENTS = 1000, 4
HEADER = [
    "peer",
    "scenario",
    "n",
    "peer, s",
    "fdacens, s",
    "speed-up",
    "fdacens on two threads, s",
    "peer's error",
    "fdacens error",
]
FIRST_CALL = """
from fdacens import FunctionalSurvival
from fdacens.datasets import make_survival
data = make_survival(1000)
FunctionalSurvival().fit(data.X, data.y).predict_distribution(data.X).sf(1)
"""


def our_times(
    task: Task, estimator: str
) -> tuple[tuple[Floats, Floats], float, float]:
    """Return our answer, and its seconds on one thread and on two."""
    run = partial(ours, task, estimator)
    answer, alone = timed(partial(run, n_jobs=1))
    return answer, alone, timed(partial(run, n_jobs=2))[1]


def survival_race(peer: str, scenario: str, n: int, runs: int) -> list[object]:
    """Return a row of the table for censored times."""
    case = simulated(scenario, n, FIRST_SEED)
    answers, seconds = zip(*PEERS[peer]([case.task] * runs), strict=True)
    (sf, _), alone, paired = our_times(case.task, "FunctionalSurvival")
    theirs = median(seconds)
    errors = map(case.survival_error, (answers[0], sf))
    return [
        peer,
        scenario,
        f"{n:,}",
        theirs,
        alone,
        theirs / alone,
        paired,
        *errors,
    ]


def kernel_tables(task: Task) -> tuple[Floats, Floats]:
    """Return rows of (response, scores): for training, and to evaluate."""
    train, new = features(task, KERNEL_COMPONENTS)
    times = np.tile(task.times, len(new))
    return np.c_[task.time, train], np.c_[
        times, new.repeat(len(task.times), 0)
    ]


def statsmodels_density(task: Task) -> Floats:
    """A conditional kernel density, with bandwidths by likelihood."""
    train, query = kernel_tables(task)
    model = KDEMultivariateConditional(
        train[:, 0], train[:, 1:], "c", "c" * KERNEL_COMPONENTS, bw="cv_ml"
    )
    return model.pdf(query[:, 0], query[:, 1:])


def density_races(case: Case, scenario: str) -> Iterator[list[object]]:
    """Yield the rows of the table for an uncensored response."""
    task = case.task
    (_, pdf), alone, paired = our_times(task, "ConditionalDensity")
    results = {
        "statsmodels": in_python(statsmodels_density, [task])[0],
        "np": in_r("kernel", [kernel_tables(task)])[0],
    }
    for peer, (answer, theirs) in results.items():
        errors = map(case.density_error, (answer.reshape(pdf.shape), pdf))
        n = f"{len(task.X):,}"
        yield [
            peer,
            scenario,
            n,
            theirs,
            alone,
            theirs / alone,
            paired,
            *errors,
        ]


def tables() -> Iterator[str]:
    """Yield the races, then the cold start."""
    yield (
        f"Seconds to tune, fit and predict {N_TEST} new curves at 100 times, "
        "on one thread unless stated, for one sample from `make_survival`. "
        "Ours are medians of three runs. mgcv fits a Cox model with a linear "
        "functional term, which is the right model for `linear_ph`; starting "
        "R, passing the data and its baseline hazard are not timed. The "
        "forest is scikit-survival's, on 10 components, with times rounded "
        "for speed and its leaf size chosen on a holdout. The error is 1,000 "
        "times the mean squared error of survival."
    )
    ours(simulated("nonlinear", 5000, 0).task)  # Compile outside the clock.
    yield table(HEADER, (survival_race(*race) for race in RACES))
    yield (
        "Without censoring: `ConditionalDensity` against conditional kernel "
        f"densities on {KERNEL_COMPONENTS} components, with bandwidths by "
        "cross-validated likelihood (one start). The error is 1,000 times the "
        "integrated squared error of the density."
    )
    case = simulated("nonlinear", KERNEL_SIZE, FIRST_SEED, censored=False)
    yield table(HEADER, density_races(case, "nonlinear"))
    yield "A new process that imports, fits 1,000 curves and predicts them:"
    labels = ["first after install, with compilation", "later"]
    yield table(
        ["process", "seconds"],
        zip(labels, cold_start(FIRST_CALL), strict=True),
    )
