"""Time the paper's estimator with its full bandwidth search."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from statsmodels.nonparametric.kernel_density import KDEMultivariateConditional

from benchmarks.harness import cold_start, table, timed
from fdacens.core.curves import principal_components
from fdacens.datasets.survival import make_survival
from fdacens.local_linear.estimator import LocalLinearDensity

TIMES = (np.arange(50) + 0.5) / 20
SEARCHES = [
    ("defaults", 1_000, {}),
    ("defaults", 10_000, {}),
    ("defaults, two threads", 10_000, {"n_jobs": 2}),
    ("defaults", 30_000, {}),
    ("fixed radius", 10_000, {"radius": "auto"}),
    ("degree 0", 10_000, {"degree": 0}),
    ("degree 2, refitted", 1_000, {"degree": 2}),
    ("four directions, refitted", 1_000, {"locate": 4}),
]
FIRST_CALL = """
from fdacens.datasets.survival import make_survival
from fdacens.local_linear.estimator import LocalLinearDensity
data = make_survival(1000)
LocalLinearDensity().fit(data.X, data.y).predict_distribution(data.X[:300])
"""


def search(label, n, options):
    """One row: the times to fit and to predict, and the survival error."""
    train = make_survival(n, random_state=101)
    test = make_survival(300, random_state=102)
    model = LocalLinearDensity(grid=train.grid, **options)
    _, fitting = timed(
        partial(model.fit, train.X, train.y), 3 if n < 2e4 else 1
    )
    laws, predicting = timed(partial(model.predict_distribution, test.X))
    error = 1000 * np.mean((laws.sf(TIMES) - test.sf(TIMES)) ** 2)
    return label, f"{n:,}", model.cv_scores_.size, fitting, predicting, error


def ours(train, test, **options):
    """The raw estimate of the density of each test subject."""
    model = LocalLinearDensity(grid=train.grid, **options)
    return model.fit(train.X, train.y).raw_density(test.X, TIMES)


def statsmodels(train, test):
    """The conditional kernel density on four component scores."""
    scores = principal_components(train.X, train.grid, 4).scores
    model = KDEMultivariateConditional(
        train.y["time"], scores(train.X), "c", "cccc", bw="cv_ml"
    )
    rows = np.repeat(scores(test.X), len(TIMES), axis=0)
    return model.pdf(np.tile(TIMES, len(test.X)), rows).reshape(-1, len(TIMES))


def against_peer():
    """Rows of time and density error, without censoring."""
    train = make_survival(300, censored=False, random_state=101)
    test = make_survival(300, random_state=102)
    methods = {
        "LocalLinearDensity": ours,
        "LocalLinearDensity, four directions": partial(ours, locate=4),
        "statsmodels, cv_ml on four scores": statsmodels,
    }
    for name, method in methods.items():
        density, seconds = timed(partial(method, train, test), 1)
        yield name, seconds, 2500 * np.mean((density - test.pdf(TIMES)) ** 2)


def tables() -> Iterator[str]:
    """The search, the comparison with statsmodels, and the first call."""
    rows = [search(*case) for case in SEARCHES]
    yield (
        "`LocalLinearDensity` on one sample of the nonlinear scenario, with "
        "curves of 50 points, on one thread unless stated. Fitting includes "
        "the leave-one-out search over all the pairs of bandwidths. The error "
        "is 1000 times the mean squared error of survival on [0, 2.5]."
    )
    header = "options", "n", "pairs", "fit (s)", "300 predictions (s)", "error"
    yield table(header, rows)
    yield (
        "Without censoring, which statsmodels does not allow: one sample of "
        "300, with tuning and 300 predicted densities. The error is 1000 "
        "times the integrated squared error of the density."
    )
    yield table(("method", "seconds", "error"), against_peer())
    first, later = cold_start(FIRST_CALL)
    yield (
        f"A whole process that fits 1,000 subjects and predicts 300 takes "
        f"{first:.1f} s with compilation, and {later:.1f} s afterwards."
    )
