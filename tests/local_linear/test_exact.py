"""The paper's estimator against other programs and against brute force."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import norm

from fdacens.core.censoring import censoring_weights
from fdacens.core.outcome import Outcome
from fdacens.inputs.outcomes import make_target
from fdacens.local_linear import bandwidths, proper
from fdacens.local_linear.estimator import LocalLinearDensity

FILE = Path(__file__).parents[1] / "reference" / "local_linear_density.json"
REFERENCE = json.loads(FILE.read_text())
EXACT = {"atol": 1e-11, "rtol": 0}


@pytest.mark.parametrize(
    "case, q, options",
    [
        ("local_constant", 1, {"degree": 0, "radius": 1.3}),
        ("one_direction", 1, {"radius": 1.3}),
        ("two_directions", 2, {"radius": 1.3}),
        ("one_direction_knn15", 1, {"n_neighbors": 15}),
    ],
)
def test_weighted_least_squares_in_r(case, q, options):
    data = REFERENCE["functional"]
    theta = np.array(data["directions"][:q])
    model = LocalLinearDensity(
        metric=lambda a, b: cdist(a, b) / np.sqrt(12),
        locate=lambda a, b: (b - a[:, None]) @ theta.T / 12,
        bandwidth=data["h_H"],
        **options,
    ).fit(data["X"], make_target(time=data["time"], event=data["event"]))
    query = data["X_query"]
    assert_allclose(model.local_weights(query), data[case]["weights"], **EXACT)
    assert_allclose(
        model.raw_density(query, data["y"]), data[case]["density"], **EXACT
    )


def test_constant_curves_give_np_and_locfit():
    data = REFERENCE["scalar"]
    X, query = (np.outer(data[key], np.ones(3)) for key in ("x", "x_query"))

    def fit(**options):
        model = LocalLinearDensity(grid=[0, 0.2, 1], bandwidth=0.4, **options)
        return model.fit(X, data["response"])

    found = fit(radius=0.9).local_weights(query)
    assert_allclose(found, data["local_linear_weights"], **EXACT)
    found = fit(n_neighbors=15).local_weights(query)
    assert_allclose(found, data["knn15_weights"], **EXACT)
    found = fit(radius=0.9, degree=0).raw_density(query, data["y"])
    assert_allclose(found, data["local_constant_density"], **EXACT)


@pytest.mark.parametrize("by_count", [True, False])
def test_fourier_curves_give_scikit_fda(by_count):
    data, grid = REFERENCE["basis"], np.linspace(0, 1, 17)
    waves = np.sqrt(2) * np.sin(
        2 * np.pi * grid + np.array([[0], [np.pi / 2]])
    )
    basis = np.vstack([np.ones(17), waves])
    model = LocalLinearDensity(
        grid=grid, locate=3 if by_count else basis, radius=1.8, bandwidth=1
    ).fit(data["coefficients"] @ basis, np.arange(30))
    assert_allclose(
        model.local_weights(data["query"] @ basis), data["weights"], **EXACT
    )


def sample(n, tied=False):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 4)).cumsum(axis=1)
    X = np.sign(X) if tied else X
    life, stop = (
        np.exp(X[:, 1] / 3 + rng.normal(0, 0.4, n)),
        rng.uniform(0, 5, n),
    )
    return X, np.minimum(life, stop), life <= stop


GRID, THETA = np.array([0, 1, 2, 4.0]), np.array([1, 2, 0, -1.0])


def seen_from(x, X):
    distance = np.sqrt(np.trapezoid((X - x) ** 2, GRID))
    return distance, np.trapezoid((X - x) * THETA, GRID)


def test_the_literal_double_sum():
    X, time, event = sample(25)
    order, n, t = np.argsort(time), 25, 1.1

    def uncensored(at):  # the paper's product, just before `at`
        factors = 1 - (1 - event[order]) / (n - np.arange(n))
        return factors[time[order] < at].prod()

    d, beta = seen_from(np.zeros(4), X)
    K = np.maximum(1 - (d / 3) ** 2, 0)
    top = bottom = 0
    for i, j in np.ndindex(n, n):
        W = beta[i] * (beta[i] - beta[j]) * K[i] * K[j]
        top += (
            W * event[j] / uncensored(time[j]) * norm.pdf((t - time[j]) / 0.3)
        )
        bottom += 0.3 * W
    model = LocalLinearDensity(
        grid=GRID, locate=THETA, radius=3, bandwidth=0.3
    )
    model.fit(X, make_target(time=time, event=event))
    assert_allclose(
        model.raw_density(np.zeros((1, 4)), t), [top / bottom], **EXACT
    )


SHAPES = {
    "epanechnikov": lambda u: np.maximum(1 - u**2, 0),
    "uniform": lambda u: 1.0 * (u < 1),
    "biweight": lambda u: np.maximum(1 - u**2, 0) ** 2,
    "gaussian": lambda u: np.exp(-(u**2) / 2),
}


def brute_score(model, X, time, event, size, h):
    v, total = censoring_weights(Outcome(time, event)), 0
    floor = bandwidths.FLOOR / bandwidths.time_spread(time[event])
    for i in np.flatnonzero(event):
        others = np.arange(len(X)) != i
        d, beta = (a[others].round(12) for a in seen_from(X[i], X))
        kth = np.sort(d)[(model.degree if model.radius else size - 1)]
        radius = d[d > kth].min(initial=np.inf)
        radius = size if model.radius and kth < size else radius
        K = SHAPES[model.kernel](d / radius)
        response = (v * norm.pdf(time[i], time, h))[others]
        degree = model.degree if np.ptp(beta[K > 0]) else 0
        fitted = np.polyfit(beta, response, degree, w=np.sqrt(K))[-1]
        total += v[i] * np.log(max(fitted, 0) + floor)
    return total / len(X)


@pytest.mark.parametrize(
    "tied, options, tolerance",
    [
        (False, {}, 2e-3),
        (True, {}, 2e-3),
        (False, {"degree": 0}, 2e-3),
        (False, {"radius": "auto"}, 2e-3),
        (True, {"kernel": "uniform"}, 2e-3),
        (False, {"degree": 2}, 1e-7),
        (False, {"kernel": "gaussian"}, 1e-7),
        (True, {"kernel": "biweight"}, 1e-7),
        (False, {"time_kernel": norm.pdf, "radius": "auto"}, 1e-7),
    ],
)
def test_scores_are_those_of_refitting_without_each_subject(
    tied, options, tolerance
):
    X, time, event = sample(70, tied)
    model = LocalLinearDensity(grid=GRID, locate=THETA, **options)
    scores = model.fit(X, make_target(time=time, event=event)).cv_scores_
    for i, j in (0, 12), (6, 5), (-1, 9):
        size = (
            scores.index[i] * (1 - 1e-11) if model.radius else scores.index[i]
        )
        expected = brute_score(model, X, time, event, size, scores.columns[j])
        assert_allclose(scores.iloc[i, j], expected, atol=tolerance)
    chosen = scores.loc[model.n_neighbors_ or model.radius_, model.bandwidth_]
    assert_allclose(chosen, scores.max(axis=None))


def test_the_law_is_the_raw_estimate_where_that_is_proper():
    X = sample(300)[0]
    y = 20 + X[:, 1] + np.random.default_rng(0).normal(size=300)
    model = LocalLinearDensity(degree=0, bandwidth=0.3).fit(X, y)
    t = np.linspace(18, 22, 9)
    found = model.predict_distribution(X[:5]).pdf(t)
    assert_allclose(found, model.raw_density(X[:5], t), atol=2e-3)


def test_blocks_and_threads_change_nothing(monkeypatch):
    X, time, event = sample(90)
    y = make_target(time=time, event=event)
    whole = LocalLinearDensity().fit(X, y)
    expected = whole.predict_distribution(X).sf([0.5, 1])
    monkeypatch.setattr(bandwidths, "PAIRS", 900)
    monkeypatch.setattr(proper, "PAIRS", 900)
    monkeypatch.setattr(proper, "TABLE_CELLS", 2000)
    split = LocalLinearDensity(n_jobs=2).fit(X, y)
    assert_allclose(split.cv_scores_, whole.cv_scores_)
    assert_allclose(split.predict_distribution(X).sf([0.5, 1]), expected)
