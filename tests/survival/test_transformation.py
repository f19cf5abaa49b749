"""The transformation model against exact answers, and on awkward data."""

import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from fdacens.core.outcome import Outcome
from fdacens.inputs.layout import fit_layout
from fdacens.survival import kernels
from fdacens.survival.transformation import fit_transformation

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TIMES = np.linspace(-3, 3, 13)


def simulate(n, seed=0):
    """Return a curve of 20 points and two scalars, their layout, and y."""
    rng = np.random.default_rng(seed)
    a, k = rng.normal(size=(n, 6)), np.arange(1, 5)[:, None]
    curves = a[:, :4] @ (np.cos(k * np.linspace(0, np.pi, 20)) / k)
    X = np.c_[curves + rng.normal(0, 0.05, (n, 20)), a[:, 4:]]
    y = np.sin(2 * a[:, 0]) + a[:, 4] + rng.normal(0, 0.2, n)
    return X, fit_layout(X, scalars=[20, 21]).layout, y


def scalars(X):
    return fit_layout(X, unclaimed="scalars").layout


def fit(X, layout, y, event=None, lifetime=False, step=0.0, **more):
    outcome = Outcome(
        y, np.ones(len(y), bool) if event is None else event, **more
    )
    return fit_transformation(X, layout, outcome, lifetime=lifetime, step=step)


def covariances(model, X, new):
    """Return the prior covariances of f, and the variances of the rest."""
    (Z, *rest), (Z_new, *_) = model._at(X), model._at(new)
    prior = np.r_[model.variances[model.features.terms], 1e8]
    return Z * prior @ Z.T, Z_new * prior @ Z.T, sum(rest)


def check_laws(model, left_out, X, times):
    survival, error = model.survival(X, times)
    assert np.isfinite(error).all() and (error >= 0).all()
    for S in survival, left_out(times):
        assert ((S >= 0) & (S <= 1)).all() and (np.diff(S) <= 1e-12).all()
    assert 0 < model.sharpness <= 1
    assert_allclose(model.inside(X), 1)


def test_the_mean_is_that_of_a_gaussian_process():
    X, layout, y = simulate(90)
    model, _ = fit(X[:60], layout, y[:60])
    K, cross, noise = covariances(model, X[:60], X[60:])
    exact = cross @ np.linalg.solve(K + np.diag(noise), model.warp(y[:60]))
    assert_allclose(model.features(X[60:])[0] @ model.beta, exact, atol=0.02)


@pytest.mark.parametrize("grouped", [False, True])
def test_leaving_out_agrees_with_refitting(grouped):
    X, layout, y = simulate(60)
    ids = np.sqrt(np.arange(60) * 9).astype(int) if grouped else np.arange(60)
    w = 1 / np.bincount(ids)[ids]
    model, left_out = fit(X, layout, y, weight=w, subject=ids)
    K, _, noise = covariances(model, X, X)
    for i in range(60):
        rest = ids != ids[i]
        G = (K + np.diag(noise / w))[np.ix_(rest, rest)]
        gain = np.linalg.solve(G, K[i, rest])
        sd = np.sqrt(
            model.allowance * (K[i, i] - gain @ K[i, rest] + noise[i])
        )
        exact = stats.norm.sf(
            model.warp(TIMES), gain @ model.warp(y[rest]), sd
        )
        assert_allclose(left_out(TIMES)[i], exact, atol=0.005)


def test_censoring_agrees_with_a_lognormal_regression():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(1500, 1))
    u, limit = x[:, 0] + rng.normal(0, 0.5, 1500), rng.normal(0, 1, 1500)
    event, u = u <= limit, np.minimum(u, limit)

    def loss(p):
        law = stats.norm(p[0] + p[1] * x[:, 0], np.exp(p[2]))
        return -np.where(event, law.logpdf(u), law.logsf(u)).sum()

    a, b, c = optimize.minimize(loss, np.zeros(3)).x
    model, _ = fit(x, scalars(x), np.exp(u), event, lifetime=True)
    new = np.array([[-1.0], [0], [1]])
    exact = stats.norm.sf(TIMES, a + b * new, np.exp(c))
    assert_allclose(model.survival(new, np.exp(TIMES))[0], exact, atol=0.04)


def test_rounding_is_undone():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(800, 1))
    y = (x[:, 0] + rng.normal(0, 0.3, 800)).round()
    model, _ = fit(x, scalars(x), y, step=1.0)
    edges = np.arange(-1.5, 2)
    truth = stats.norm.sf(edges, x, 0.3)
    assert np.mean((model.survival(x, edges)[0] - truth) ** 2) < 0.02**2


@pytest.mark.parametrize("lifetime", [False, True])
def test_order_units_batches_and_copies_change_nothing(lifetime):
    X, layout, y = simulate(120)
    y, times, event = np.exp(y), np.exp(TIMES), np.arange(120) % 4 > 0

    def answer(model, new=X, times=times):
        survival, error = model.survival(new, times)
        return np.c_[survival, np.log(error), model.inside(new)]

    model, left_out = fit(X, layout, y, event, lifetime)
    expected = answer(model)
    assert_allclose(answer(model, X[7:8]), expected[7:8], atol=1e-8)

    other = X * np.r_[[1e-7] * 20, -1e9, 3] + np.r_[[1e-5] * 20, 0, 273]
    model, _ = fit(other, layout, 1e6 * y, event, lifetime)
    assert_allclose(answer(model, other, 1e6 * times), expected, atol=1e-4)

    rng = np.random.default_rng(0)
    i = rng.permutation(np.repeat(range(120), rng.integers(1, 4, 120)))
    copies = {"weight": 1 / np.bincount(i)[i], "subject": i}
    model, again = fit(X[i], layout, y[i], event[i], lifetime, **copies)
    assert_allclose(answer(model), expected, atol=1e-4)
    assert_allclose(again(times), left_out(times)[i], atol=1e-4)


def test_a_line_is_continued():
    rng = np.random.default_rng(3)
    x = rng.random((100, 1))
    model, _ = fit(x, scalars(x), 10 + x[:, 0] + rng.normal(0, 0.01, 100))
    new = np.array([[0.5], [1.5]])
    low, high = model.survival(new, np.array([11.45, 11.55]))[0][1]
    assert low > 0.5 > high
    assert_allclose(model.inside(new), [1, 0], atol=1e-9)


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif dataclasses.is_dataclass(value):
        yield from arrays_in([*vars(value).values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from arrays_in(item)


def test_the_model_holds_no_row():
    X, layout, y = simulate(101)
    model, _ = fit(np.tile(X, (3, 1)), layout, np.tile(y, 3))
    assert not any({101, 303} & {*a.shape} for a in arrays_in(model))
    features = model.features
    scores = np.hstack([term(X) for term in features.linear])
    for term in features.smooth:
        assert len(term.centres) <= 101 // kernels.CELL
        gaps = scores[:, None] * term.scales - term.centres
        assert np.linalg.norm(gaps, axis=2).min() > 1e-3


def test_a_rare_level_is_not_scaled_up():
    X = np.eye(3)[np.repeat([0, 1, 2], [60, 38, 2])]
    layout = dataclasses.replace(
        scalars(X), scalars={}, indicators={"site": np.arange(3)}
    )
    (term,) = kernels.fit_features(X, layout, np.ones(100)).linear
    levels = term(np.eye(3))
    assert_allclose(np.linalg.norm(levels[1:] - levels[0], axis=1), 2**0.5)


RESPONSES = {
    "constant": lambda y: (0 * y + 3, None),
    "zero": lambda y: (0 * y, None),
    "two values": lambda y: (1.0 * (y > 0), None),
    "no event": lambda y: (np.exp(y), y != y),
    "one event": lambda y: (np.exp(y), y == y[0]),
    "censored at zero": lambda y: (y.clip(0), y > 0),
    "heavy tail": lambda y: (np.exp(8 * y), None),
    "far from zero": lambda y: (1e12 + y, None),
}


@pytest.mark.parametrize("step", [0.0, 1.0])
@pytest.mark.parametrize("lifetime", [False, True])
@pytest.mark.parametrize("n", [5, 60])
@pytest.mark.parametrize("name", RESPONSES)
def test_awkward_responses(name, n, lifetime, step):
    X, layout, y = simulate(n)
    y, event = RESPONSES[name](y)
    model, left_out = fit(X, layout, y, event, lifetime, step)
    times = np.sort(np.r_[-1e200, -1, 0, y, 1e200])
    check_laws(model, left_out, X, times)
    if "event" not in name:  # Otherwise nothing bounds the upper tail.
        assert_allclose(left_out(times)[:, [0, -1]], [[1, 0]] * n, atol=1e-6)


PREDICTORS = {
    "constant": lambda X, y: 0 * X + 0.1,
    "flat curves": lambda X, y: X[:, [0] * 20 + [20, 21]],
    "two kinds of row": lambda X, y: 1.0 * (X[:, [0] * 22] > 0),
    "no noise": lambda X, y: np.c_[X[:, :21], y],
}


@pytest.mark.parametrize("n", [5, 300])
@pytest.mark.parametrize("name", PREDICTORS)
def test_awkward_predictors(name, n):
    X, layout, y = simulate(n)
    X = PREDICTORS[name](X, y)
    check_laws(*fit(X, layout, y), X, TIMES)


def test_no_predictors_and_one_subject():
    X, layout, y = simulate(30)
    empty = dataclasses.replace(layout, curves=(), scalars={})
    check_laws(*fit(X, empty, y), X, TIMES)
    alone = {"weight": np.full(30, 1 / 30), "subject": np.zeros(30, int)}
    check_laws(*fit(X, layout, y, **alone), X, TIMES)


@pytest.mark.parametrize("kind", ["long curve", "curves", "scalars"])
def test_wide_tables_give_few_features(kind):
    width = 100_000 if kind == "long curve" else 1000
    X = np.random.default_rng(4).normal(size=(120, width))
    options = {
        "curves": {
            "curves": {f"c{j}": range(10 * j, 10 * j + 10) for j in range(100)}
        },
        "scalars": {"unclaimed": "scalars"},
    }.get(kind, {})
    model, left_out = fit(X, fit_layout(X, **options).layout, X[:, 0])
    assert len(model.beta) <= 3 * kernels.RANK + 1
    check_laws(model, left_out, X, TIMES)
