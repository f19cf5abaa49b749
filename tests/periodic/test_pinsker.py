import json
from pathlib import Path

import numpy as np
import pytest

from fdacens.periodic.paper.efficiency import pinsker_constant
from fdacens.periodic.paper.noise import LevyOU
from fdacens.periodic.pinsker import pinsker_estimate

REFERENCE = Path(__file__).parents[1] / "reference" / "periodic_paper.json"


def test_every_step_matches_the_transcription():
    case = json.loads(REFERENCE.read_text())
    fit = pinsker_estimate(case["increments"], case["n"])
    found = {
        "theta_hat": fit.coefficients[:10],
        "weights": fit.weights[:10],
        "sigma_hat": fit.variance,
        "beta": fit.order,
        "t": fit.scale,
        "omega": fit.cutoff,
        "cost": fit.cost,
    }
    for name, value in found.items():
        assert value == pytest.approx(case[name], abs=case["atol"]), name


def test_estimate_is_the_weighted_series():
    t = np.arange(1, 20_001) / 100
    fit = pinsker_estimate(np.sin(2 * np.pi * t) / 100, 200, variance=0)
    assert fit([0.25, 7.75]) == pytest.approx(fit.weights[2] * np.r_[1, -1])
    assert fit.to_frame().loc[3, "coefficient"] == pytest.approx(0.5**0.5)


@pytest.mark.parametrize(("n", "p"), [(2, 5), (3, 2), (400, 24)])
def test_short_records_and_coarse_steps(n, p):
    fit = pinsker_estimate(LevyOU().increments(n, p), n)
    assert np.isfinite(fit(np.linspace(0, 1, 9))).all()


def test_proxy_is_rescaled_when_steps_are_few():
    noise, n, p = LevyOU(drift=0, jump_rate=0), 2500, 1000
    found = pinsker_estimate(noise.increments(n, p), n).variance
    expected = noise.variance * (p - 50) / p
    assert found == pytest.approx(expected, rel=3 * (2 / 950) ** 0.5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pinsker_estimate(np.ones(24 * 576), 576), "pass `variance`"),
        (lambda: pinsker_estimate(np.ones(25), 4), "do not fill 4"),
        (lambda: pinsker_estimate([1, np.nan], 2), "row 1"),
        (lambda: pinsker_estimate(np.ones(9), 1), "n_periods"),
        (lambda: pinsker_estimate(np.ones(8), 2, variance=-1), "variance"),
        (lambda: LevyOU(drift=1), "drift"),
        (lambda: LevyOU().increments(10**6, 10**6), "lower n_periods"),
        (lambda: pinsker_constant(1, 0, 1), "radius"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_constant_for_two_derivatives():
    assert pinsker_constant(2, 1, 0.5) == pytest.approx(0.229286, abs=1e-6)
