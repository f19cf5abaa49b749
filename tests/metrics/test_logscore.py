"""The log score against the censored likelihood."""

import numpy as np
import pytest

from fdacens import make_target, metrics
from fdacens.core.outcome import Outcome
from fdacens.metrics.logscore import default_cuts


def test_fine_cuts_give_the_censored_log_likelihood():
    rng = np.random.default_rng(0)
    time, rate = rng.uniform(0.1, 2, (2, 50))
    event, cuts = rng.random(50) < 0.6, np.arange(1, 2001) / 1000
    likelihood = np.mean(event * np.log(rate / 1000) - rate * time)
    y = make_target(time=time, event=event)
    score = metrics.log_score(y, np.exp(-np.outer(rate, cuts)), cuts)
    assert score == pytest.approx(-likelihood, abs=1e-3)


def test_time_zero_negative_values_and_impossible_events():
    y = make_target(time=[0, 0], event=[1, 0])
    assert metrics.log_score(y, [0.75, 0.75], 0) == pytest.approx(np.log(2))
    score = metrics.log_score([-5, 5], [0.5, 0.5], -1)
    assert score == pytest.approx(np.log(2))
    assert metrics.log_score([1], [1], 2) == pytest.approx(np.log(1e6))


def test_default_cuts_fall_between_whole_days():
    days = np.random.default_rng(0).poisson(4, 300) * 1.0
    cuts = default_cuts(Outcome(days, days >= 0))
    assert len(cuts) > 4 and (cuts % 1 == 0.5).all()


@pytest.mark.parametrize(
    ("survival", "times", "message"),
    [
        ([[0.9, 0.5]] * 2, [2, 1], "times does not rise at position 1"),
        ([[0.9, 0.5], [0.1, 0.5]], [1, 2], "rises with time in row 1"),
    ],
)
def test_bad_input(survival, times, message):
    with pytest.raises(ValueError, match=message):
        metrics.log_score([1, 2], survival, times)
