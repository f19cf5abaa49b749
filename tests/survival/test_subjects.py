"""Each subject counts once, moves little, and cannot be read from the fit."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdacens import (
    ConditionalDensity,
    FunctionalSurvival,
    evaluate,
    landmark,
    make_target,
)
from fdacens.datasets import load_pbc, make_survival

TIMES = np.linspace(0.05, 2, 12)
pytestmark = pytest.mark.filterwarnings("ignore:.*far from the training")


def rmse(model, new, X=None):
    found = model.predict_distribution(new.X if X is None else X).sf(TIMES)
    return np.sqrt(np.mean((found - new.sf(TIMES)) ** 2))


@pytest.mark.parametrize("scenario", ["no_signal", "linear_ph"])
@pytest.mark.parametrize("kind", ["twice", "bootstrap"])
def test_copies_give_the_error_of_the_distinct_rows(scenario, kind):
    data = make_survival(300, scenario, random_state=0)
    new = make_survival(200, scenario, random_state=999)
    rows = {
        "twice": np.tile(np.arange(300), 2),
        "bootstrap": np.random.default_rng(0).integers(300, size=300),
    }[kind]
    copies, distinct = (
        FunctionalSurvival().fit(data.X[some], data.y[some])
        for some in (rows, np.unique(rows))
    )
    assert rmse(copies, new) < 1.25 * rmse(distinct, new) + 0.005
    assert copies.gain_ < distinct.gain_ + 2
    facts = copies.summary().facts
    assert (facts["subjects"], facts["rows"]) == (len(set(rows)), len(rows))


def test_copies_are_found_among_those_censored_on_the_last_day():
    rng = np.random.default_rng(0)
    X, life = rng.normal(size=(300, 1)), rng.exponential(size=300)
    y = make_target(time=life.clip(max=0.5), event=life < 0.5)
    rows = rng.integers(300, size=300)
    model = FunctionalSurvival().fit(X[rows], y[rows])
    assert model.summary().facts["subjects"] == len(set(rows))


def test_patients_who_agree_by_chance_are_not_copies():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(2, size=(600, 2)), columns=["sex", "arm"])
    model = FunctionalSurvival().fit(X, rng.geometric(0.3, 600))
    assert model.summary().facts["subjects"] == 600


@pytest.mark.parametrize("kind", ["scalar", "coin", "rare", "sharp"])
def test_tied_days_are_not_replicates(kind):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 1))
    noise = 0.05 if kind == "sharp" else 1
    days = np.round(1000 + 100 * (x[:, 0] + noise * rng.normal(size=600)))
    X = {"coin": x > 0, "rare": x > 1.5}.get(kind, x)
    model = FunctionalSurvival(method="cox").fit(1.0 * X, days)
    assert model.summary().facts["subjects"] == 600


def replicates(seed):
    """Return three noisy scans of each curve, with its subject at the end."""
    data = make_survival(200, "linear_ph", random_state=seed)
    rows = np.repeat(np.arange(200), 3)
    noise = np.random.default_rng(seed).normal(0, 0.1, (600, 50))
    return np.c_[data.X[rows] + noise, rows], data.y[rows]


@pytest.fixture(scope="module")
def replicate_errors():
    new, errors = make_survival(200, "linear_ph", random_state=999), []
    for seed in range(2):
        X, y = replicates(seed)
        grouped = FunctionalSurvival(groups=50).fit(X, y)
        errors.append(
            {
                "grouped": rmse(grouped, new, np.c_[new.X, np.zeros(200)]),
                "once": rmse(
                    FunctionalSurvival().fit(X[::3, :50], y[::3]), new
                ),
            }
            | {
                m: rmse(FunctionalSurvival(method=m).fit(X[:, :50], y), new)
                for m in ("guided", "cox")
            }
        )
    return pd.DataFrame(errors).mean()


def test_grouped_replicates_do_as_well_as_one_scan_each(replicate_errors):
    assert replicate_errors["grouped"] < 1.1 * replicate_errors["once"]
    assert replicate_errors["grouped"] < 0.08


def test_ungrouped_replicates_do_no_worse_than_cox(replicate_errors):
    assert replicate_errors["guided"] < 1.15 * replicate_errors["cox"]


def test_replicates_do_not_narrow_the_limits():
    def width(X, y):
        laws = FunctionalSurvival(groups=50).fit(X, y).predict_distribution
        low, high = laws(X[:90]).limits("sf", 1)
        return np.mean(high - low)

    X, y = replicates(0)
    assert width(X, y) == pytest.approx(width(X[::3], y[::3]), rel=0.25)


def test_evaluate_keeps_the_groups_of_the_model_in_one_fold():
    X, y = replicates(0)
    model = FunctionalSurvival(groups=50, method="cox")
    folds = evaluate(model, X, y, cv=3).predictions.rows
    assert sum(len(set(X[rows, 50])) for rows in folds) == 200


def test_one_patient_less_moves_no_other_far():
    X, y = landmark(
        load_pbc(),
        id="id",
        t="day",
        values=["bili", "albumin"],
        scalars="age",
        time="futime",
        event="status",
        event_value=2,
        at=730,
    )

    def survival(rows):
        model = FunctionalSurvival().fit(X[rows], y[rows])
        return model.predict_distribution(X).sf(1825)

    patients = np.arange(len(X))
    full = survival(patients >= 0)
    moves = [
        np.abs(survival(patients != i) - full)[patients != i].max()
        for i in np.random.default_rng(0).choice(patients, 6, replace=False)
    ]
    assert np.sum(np.greater(moves, 0.1)) <= 1
    assert max(moves) < 0.2


@pytest.mark.parametrize("estimator", [FunctionalSurvival, ConditionalDensity])
def test_a_pickle_predicts_alike_and_holds_no_training_row(estimator):
    rng = np.random.default_rng(0)
    X = make_survival(300, random_state=0).X
    y = np.exp(X[:, 10] / 2 + 0.1 * rng.normal(size=300))
    model = estimator().fit(X, y)
    saved = pickle.dumps(model)
    for dtype in np.float64, np.float32:
        size, cells = np.dtype(dtype).itemsize, X.astype(dtype)
        stored = [
            np.frombuffer(saved, dtype, len(saved) // size - 1, offset)
            for offset in range(size)
        ]
        held = np.isin(cells, np.concatenate(stored))
        assert held.mean(axis=1).max() < 0.5

    loaded = pickle.loads(saved)
    before, after = (m.predict_distribution(X[:9]) for m in (model, loaded))
    assert_array_equal(after.sf(1), before.sf(1))
    assert_allclose(after.limits("sf", 1), before.limits("sf", 1), rtol=1e-12)
    assert loaded.effects().equals(model.effects())
