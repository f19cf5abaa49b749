import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from fdacens.datasets.series import make_periodic
from fdacens.periodic.estimator import PeriodicRegressor

pytestmark = pytest.mark.filterwarnings("error")


def stream(t, y, batches, period=1, **options):
    model = PeriodicRegressor(period, **options)
    for rows in batches:
        model.partial_fit(t[rows], y[rows])
    return model


@pytest.mark.parametrize("n_periods", [5.3, 300.3, 1000])
@pytest.mark.parametrize("noise", ["white", "red"])
def test_stream_is_as_good_as_one_fit(n_periods, noise):
    options = {"n_periods": n_periods, "shape": "eclipse", "noise": noise}
    t, y, truth = make_periodic(48_000, **options)
    trend = 3 * t / t[-1]
    batches = np.array_split(np.arange(len(t)), 6)[::-1]
    models = (
        stream(t, y + trend, batches),
        PeriodicRegressor(1).fit(t, y + trend),
    )
    errors = [np.mean((m.predict(t) - truth(t) - trend) ** 2) for m in models]
    assert errors[0] < 1.25 * errors[1]
    assert models[0].n_samples_ == len(t)
    assert models[0].test().pvalue < 1e-6


def test_batches_in_time_order_equal_one_batch():
    t, y, _ = make_periodic(5000, n_periods=100.3)
    whole = stream(t, y, [slice(None)])
    parts = stream(t, y, np.array_split(np.arange(5000), 7))
    assert parts.predict(t) == pytest.approx(whole.predict(t), abs=1e-8)


def test_memory_stops_growing():
    model, sizes, rng = PeriodicRegressor(1), [], np.random.default_rng(0)
    for start in range(0, 128, 32):
        t = start + rng.uniform(0, 31.9, 500_000)
        sizes.append(len(pickle.dumps(model.partial_fit(t, np.sin(t)))))
    assert sizes[-1] < 1.1 * sizes[0] < 10e6


def test_single_rows_of_dates_until_a_period_is_spanned():
    dates = pd.date_range("2024", periods=28)
    y = (dates.day % 7 == 0).astype(float)
    model = stream(dates, y, [[i] for i in range(5)], "7D")
    with pytest.raises(NotFittedError):
        model.predict(dates)
    model.partial_fit(dates[5:], y[5:])
    assert model.predict(dates) == pytest.approx(y, abs=0.01)


def test_streaming_needs_a_fixed_period():
    t, y, _ = make_periodic()
    assert not hasattr(PeriodicRegressor(), "partial_fit")
    with pytest.warns(UserWarning, match="starts afresh"):
        model = PeriodicRegressor(1).fit(t, y).partial_fit(t[:500], y[:500])
    assert model.n_samples_ == 500
    with pytest.raises(ValueError, match="period has changed"):
        model.set_params(period=2).partial_fit(t, y)
    with pytest.raises(ValueError, match="cannot clip"):
        PeriodicRegressor(1, robust=True).partial_fit(t, y)
