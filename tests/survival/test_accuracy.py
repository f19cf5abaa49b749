"""The default against known truths, and against an independent Cox model."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sksurv.linear_model import CoxPHSurvivalAnalysis

from fdacens import ConditionalDensity, FunctionalSurvival, make_target
from fdacens.core.censoring import kaplan_meier
from fdacens.core.outcome import Outcome
from fdacens.datasets import make_survival

TIMES = np.linspace(0.05, 2.5, 25)


def error(scenario, n, seed=0, **options):
    data = make_survival(n, scenario, random_state=seed)
    new = make_survival(200, scenario, random_state=999)
    model = FunctionalSurvival(**options).fit(data.X, data.y)
    found = model.predict_distribution(new.X).sf(TIMES)
    return np.mean((found - new.sf(TIMES)) ** 2)


def test_the_guide_agrees_with_partial_likelihood():
    data = make_survival(5000, "linear_ph")
    X = data.indices @ [[1, 0.5], [0.3, -1]]
    ours = FunctionalSurvival(scalars=[0, 1], method="cox").fit(X, data.y)
    peer = CoxPHSurvivalAnalysis().fit(X, data.y)
    assert_allclose(ours.directions()["Cox guide"], peer.coef_, rtol=0.01)
    steps = peer.predict_survival_function(X[:20])
    found = ours.predict_distribution(X[:20]).sf(TIMES)
    assert_allclose(found, [step(TIMES) for step in steps], atol=0.02)


@pytest.mark.parametrize("scenario", ["nonlinear", "bimodal", "shifted_peak"])
def test_it_beats_cox_where_cox_is_wrong(scenario):
    assert error(scenario, 1000) < 0.4 * error(scenario, 1000, method="cox")


def test_it_costs_little_where_cox_is_right():
    def total(method):
        return sum(error("linear_ph", 500, s, method=method) for s in range(8))

    assert total("guided") < 1.15 * total("cox")


def test_with_no_signal_it_is_about_as_good_as_kaplan_meier():
    ours = marginal = 0
    for seed in range(20):
        data = make_survival(300, "no_signal", random_state=seed)
        estimate = kaplan_meier(Outcome(data.time, data.event))(TIMES)
        marginal += np.mean((estimate - data.sf(TIMES)[0]) ** 2)
        ours += error("no_signal", 300, seed)
    assert ours < 1.5 * marginal


def test_rare_events_are_all_used_and_calibrated():
    data = make_survival(40_000, "linear_ph")
    time = np.minimum(data.lifetime, 0.04)
    y = make_target(time=time, event=time < 0.04)
    laws = FunctionalSurvival().fit(data.X, y).predict_distribution(data.X)
    risk, truth = laws.cdf(0.04), 1 - data.sf(0.04)
    assert risk.mean() == pytest.approx(np.mean(time < 0.04), rel=0.05)
    assert np.corrcoef(np.log(risk), np.log(truth))[0, 1] > 0.95


@pytest.mark.parametrize("noise", [1, 0.1, 0.01])
def test_a_normal_regression_is_sharp_and_calibrated(noise):
    rng = np.random.default_rng(0)
    X = make_survival(2000).X
    mean = X[:, :25].mean(axis=1) / X[:, :25].mean(axis=1).std()
    y = mean + noise * rng.standard_normal(2000)
    model = ConditionalDensity().fit(X[:1000], y[:1000])
    low, high = model.predict_distribution(X[1000:]).interval(0.9)
    assert 0.85 < np.mean((low < y[1000:]) & (y[1000:] < high))
    assert np.median(high - low) < 1.2 * 3.29 * noise + 0.05


def test_several_curves_on_their_own_grids_and_a_scalar():
    rng = np.random.default_rng(0)
    grids = {"a": np.linspace(0, 1, 30) ** 2, "b": np.linspace(0, 500, 12)}
    level, slope, noise = rng.standard_normal((3, 3000, 1))
    a = level + noise * np.cos(6 * grids["a"])
    b = 1e3 * slope * (grids["b"] / 500 - 0.5)
    age = rng.normal(60, 10, 3000)
    parts = [
        pd.DataFrame(values, columns=grids[name]).add_prefix(f"{name}_")
        for name, values in (("a", a), ("b", b))
    ]
    X = pd.concat(parts, axis=1).assign(age=age)
    risk = 0.7 * level[:, 0] - 0.5 * slope[:, 0] + 0.03 * age
    model = FunctionalSurvival().fit(X, rng.exponential(np.exp(-risk)))

    guide = model.directions()["Cox guide"]
    rebuilt = age * guide["age"].iloc[0]
    for name, values in ("a", a), ("b", b):
        rebuilt += np.trapezoid(values * guide[name].to_numpy(), grids[name])
    assert np.std(rebuilt - risk) < 0.08
    assert len(model.plot()) == 4


def test_the_summary_says_whether_proportional_hazards_were_beaten():
    for scenario, beaten in ("linear_ph", False), ("nonlinear", True):
        data = make_survival(800, scenario)
        facts = FunctionalSurvival().fit(data.X, data.y).summary().facts
        gain = facts["log evidence over proportional hazards"]
        assert (gain > 5) == beaten
