"""Kaplan-Meier and censoring weights, against R's survival package."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fdacens.core.censoring import (
    censoring_survival,
    censoring_weights,
    kaplan_meier,
)
from fdacens.core.outcome import Outcome

REFERENCE = Path(__file__).parents[1] / "reference" / "censoring_km.json"
CASES = json.loads(REFERENCE.read_text())["cases"]


@pytest.mark.parametrize("name", CASES)
def test_against_r(name):
    case = {key: np.array(value, float) for key, value in CASES[name].items()}
    time, event, at = case["time"], case["event"] > 0, case["y"]
    censoring = censoring_survival(Outcome(time, event))
    ours = {
        "survival": kaplan_meier(Outcome(time, event))(at),
        "weighted_survival": kaplan_meier(
            Outcome(time, event), case["weights"]
        )(at),
        "censoring_survival": censoring(at),
        "censoring_survival_left_at_time": censoring.before(time),
        "ipcw": censoring_weights(Outcome(time, event)),
    }
    for key, values in ours.items():
        assert_allclose(values, case[key], atol=1e-12, err_msg=key)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_weights_are_the_jumps(rows):
    time, event = map(np.array, zip(*rows, strict=True))
    at = np.arange(-1, 7)
    shares = (
        censoring_weights(Outcome(time, event))
        @ (time[:, None] <= at)
        / len(time)
    )
    assert_allclose(
        1 - shares, kaplan_meier(Outcome(time, event))(at), atol=1e-12
    )


def test_rows_of_weights_repeat_subjects():
    rng = np.random.default_rng(0)
    time, event = rng.integers(0, 9, 30) * 1.0, rng.random(30) < 0.6
    counts, at = rng.poisson(0.5, (4, 30)), np.arange(-1, 10)
    curves = kaplan_meier(Outcome(time, event), counts * 1.0)(at)
    for curve, count in zip(curves, counts, strict=True):
        repeated = kaplan_meier(
            Outcome(time.repeat(count), event.repeat(count))
        )
        assert_allclose(curve, repeated(at), atol=1e-12)


def test_negative_weights_still_give_a_survival_curve():
    weights = np.random.default_rng(0).normal(0.3, 1, (20, 30))
    values = kaplan_meier(
        Outcome(np.arange(30.0), np.ones(30, bool)), weights
    ).values
    assert (np.diff(values, prepend=1, append=0) <= 0).all()


def test_mass_beyond_follow_up_is_kept():
    curve = kaplan_meier(
        Outcome(np.arange(1.0, 4), np.array([True, True, False]))
    )
    assert_allclose(curve([99, -5, 1.5]), [1 / 3, 1, 2 / 3])
