import numpy as np
import pytest

from fdacens.datasets.series import make_periodic
from fdacens.periodic.estimator import PeriodicRegressor

pytestmark = pytest.mark.filterwarnings("error")


def target(truth, curve):
    """Average the truth over the stated window, by direct quadrature."""
    offsets = np.linspace(-0.5, 0.5, 200)
    values = truth(curve.x[:, None] + curve.window * offsets)
    return np.average(values, axis=1, weights=np.cos(np.pi * offsets) ** 2)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ({"shape": "step", "noise": "red"}, {}),
        ({"shape": "eclipse", "noise": "jumps", "regular": False}, {}),
        ({"shape": "step", "n": 70, "regular": False}, {}),
        ({"shape": "step", "n": 960, "n_periods": 40}, {}),
        ({"shape": "heartbeat"}, {"n_harmonics": 2}),
        ({"noise": "red", "n_periods": 40.3}, {"period": None}),
    ],
    ids=["red", "jumps", "sparse", "repeated", "fixed", "searched"],
)
def test_simultaneous_band_holds_and_is_not_vacuous(data, options):
    runs, held, widths = 30, 0, []
    for seed in range(runs):
        t, y, truth = make_periodic(random_state=seed, **data)
        model = PeriodicRegressor(**{"period": 1, "origin": 0} | options)
        curve = model.fit(t, y).signal(simultaneous=True)
        wanted = target(truth, curve)
        held += np.all((curve.low <= wanted) & (wanted <= curve.high))
        widths.append(np.median(curve.high - curve.low))
        assert np.all(
            (curve.low <= curve.estimate) & (curve.estimate <= curve.high)
        )
    assert held / runs > 0.95 - 3 * (0.05 * 0.95 / runs) ** 0.5
    assert np.median(widths) < 2


def test_repeated_phases_have_the_error_of_a_mean():
    t, y, _ = make_periodic(7000, n_periods=1000, period=7)
    model = PeriodicRegressor(7).fit(t, y)
    curve = model.signal()
    assert curve.window == 0
    assert curve.x == pytest.approx(np.arange(7))
    assert curve.se == pytest.approx(0.5 / 1000**0.5, rel=0.25)
    assert model.signal(0.5).high == np.inf


def test_limits_are_infinite_where_nothing_was_seen():
    t, y, _ = make_periodic(3000, regular=False)
    seen = t % 1 < 0.7
    model = PeriodicRegressor(1, origin=0).fit(t[seen], y[seen])
    curve = model.signal([0.3, 0.85])
    assert curve.se[0] < 0.1
    assert (curve.low[1], curve.high[1]) == (-np.inf, np.inf)


def test_window_and_level_can_be_chosen():
    model = PeriodicRegressor(2).fit(*make_periodic(4000, period=2)[:2])
    narrow, wide = model.signal(window=0.1), model.signal(window=0.4)
    assert narrow.window == 0.1
    assert narrow.se.mean() / wide.se.mean() == pytest.approx(2, rel=0.2)
    assert (
        model.signal(window=0.1, confidence_level=0.5).low > narrow.low
    ).all()
    with pytest.raises(ValueError, match="window"):
        model.signal(window=3)
    with pytest.raises(ValueError, match="confidence_level"):
        model.signal(confidence_level=95)
