import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from fdacens.datasets.series import load_co2, make_periodic
from fdacens.periodic.estimator import PeriodicRegressor

pytestmark = pytest.mark.filterwarnings("error")
PATH = Path(__file__).parents[1] / "reference" / "periodic_fits.json"
REFERENCE = json.loads(PATH.read_text())
X = np.linspace(0, 1, 1001)


def error(model, truth):
    return np.mean((model.signal(X).estimate - truth(X)) ** 2)


def fit(t, y, weights=None, **options):
    return PeriodicRegressor(1.0, origin=0, **options).fit(t, y, weights)


def test_fixed_harmonics_match_astropy():
    case = REFERENCE["weighted_least_squares"]
    model = PeriodicRegressor(case["period"], n_harmonics=4)
    model.fit(case["t"], case["y"], np.power(case["dy"], -2))
    found = model.predict(case["t_eval"])
    assert found == pytest.approx(case["fit"], abs=case["atol"])
    assert model.n_harmonics_ == 4


def test_fixed_harmonics_and_a_line_match_lm():
    co2, coef = load_co2().dropna(), REFERENCE["co2_least_squares"]["coef"]
    model = PeriodicRegressor("1y", n_harmonics=4, trend="linear")
    found = model.fit(co2, co2["co2"]).predict(co2)
    u = (co2["date"] - pd.Timestamp("1958")).dt.days.to_numpy() / 365.2425
    angles = 2 * np.pi * np.outer(u, [1, 2, 3, 4])
    waves = np.cos(angles) @ coef[1:9:2] + np.sin(angles) @ coef[2:9:2]
    assert found == pytest.approx(coef[0] + waves + coef[9] * u, abs=1e-7)


def test_seasonal_curve_matches_mgcv():
    co2, case = load_co2().dropna(), REFERENCE["co2_seasonal"]
    model = PeriodicRegressor("1y", origin="1958-01-01").fit(co2, co2["co2"])
    curve = model.signal(365.2425 * np.array(case["phase"])).estimate
    assert curve - curve.mean() == pytest.approx(case["seasonal"], abs=0.1)


@pytest.mark.parametrize("period", [None, 0.1372])
def test_check_estimator(period):
    expected = {
        "check_fit1d": "times may be a vector",
        "check_fit2d_predict1d": "times may be a vector",
        "check_sample_weight_equivalence_on_dense_data": "precision weights",
    }
    model = PeriodicRegressor(period)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        check_estimator(model, expected_failed_checks=expected, on_skip=None)


@pytest.mark.parametrize("n", [12, 60, 1000])
@pytest.mark.parametrize("level", [0.0, 0.1, -3e9])
@pytest.mark.parametrize("regular", [True, False])
def test_constant_series(n, level, regular):
    t = make_periodic(n, n_periods=5, regular=regular)[0]
    model = fit(t, np.full(n, level))
    assert model.predict(X) == pytest.approx(level, rel=1e-12)
    assert model.n_harmonics_ == 0
    assert not np.isnan(model.signal().to_frame()).any(axis=None)
    assert model.test().pvalue > 0.5


def test_missing_values_and_zero_weights_are_gaps():
    t, y, _ = make_periodic()
    gap = np.arange(1000) % 9 == 0
    expected = fit(t[~gap], y[~gap]).predict(t)
    with pytest.warns(UserWarning, match="in 112 rows"):
        model = fit(t, np.where(gap, np.nan, y))
    assert (model.n_missing_, model.n_samples_) == (112, 888)
    assert model.predict(t) == pytest.approx(expected)
    assert fit(t, y + 99 * gap, ~gap).predict(t) == pytest.approx(expected)


@settings(
    derandomize=True, deadline=None, max_examples=25, phases=[Phase.generate]
)
@given(
    n=st.sampled_from([30, 240, 2400]),
    regular=st.booleans(),
    noise=st.sampled_from(["white", "red", "jumps"]),
    units=st.tuples(*[st.sampled_from([1e-9, 1.0, 1e9])] * 3),
    seed=st.integers(0, 99),
)
def test_neither_order_nor_units_matter(n, regular, noise, units, seed):
    options = {"regular": regular, "noise": noise, "random_state": seed}
    t, y, _ = make_periodic(n, n_periods=10, shape="eclipse", **options)
    t[1::7], y = t[:-1:7], y + t / 5  # repeated times, and a trend
    rng = np.random.default_rng(seed)
    weights, rows = rng.uniform(1, 3, n), rng.permutation(n)
    first, (a, b, c) = fit(t, y, weights), units
    second = PeriodicRegressor(a, origin=2000 * a)
    second.fit(a * (t[rows] + 2000), b * (y[rows] + 2000), c * weights[rows])
    found = second.predict(a * (t + 2000)) / b - 2000
    assert found == pytest.approx(first.predict(t), abs=1e-6)
    assert first.predict(t[3:4])[0] == first.predict(t)[3]


def hourly():
    hours, y, _ = make_periodic(24 * 30, n_periods=30, period=24)
    dates = pd.date_range("2024-03-15", periods=len(y), freq="h")
    return hours, dates, y


def test_all_kinds_of_time_give_one_fit():
    import polars as pl

    hours, dates, y = hourly()
    expected = PeriodicRegressor(24).fit(hours, y).predict(hours)
    seconds = 1_710_460_800 + 3600 * np.arange(len(y))
    frame = pd.DataFrame({"site": "a", "when": dates})
    kinds = [
        (seconds.astype(float), 86_400),
        (seconds * 10**9, 86_400e9),
        (hours.tolist(), 24),
        (dates.to_numpy("M8[m]"), np.timedelta64(1, "D")),
        (list(dates.to_pydatetime()), pd.Timedelta(hours=24)),
        (dates - dates[0], "1d"),
        (dates.to_period(), "24h"),
        (pl.Series(dates.to_numpy()), "1D"),
        (frame, "24h"),
        (pl.DataFrame({"site": y, "when": dates.to_numpy()}), "24h"),
    ]
    for times, period in kinds:
        model = PeriodicRegressor(period, time="when").fit(times, y)
        assert model.predict(times) == pytest.approx(expected, abs=1e-6)


def test_zoned_dates_follow_the_wall_clock():
    import polars as pl

    dates = pd.date_range("2024-03-15", periods=720, freq="h", tz="CET")
    y = (dates.hour == 9).astype(float)
    zoned = pl.Series(dates.tz_convert(None).to_numpy())
    zoned = zoned.dt.replace_time_zone("UTC").dt.convert_time_zone("CET")
    for times in dates, zoned:
        model = PeriodicRegressor("1D").fit(times, y)
        found = model.predict(dates.tz_convert("Asia/Tokyo"))
        assert found == pytest.approx(y, abs=0.01)
        assert model.period_ == pd.Timedelta("1D")


def test_dates_with_and_without_a_zone_do_not_mix():
    naive = pd.date_range("2024-01-01", periods=240, freq="h")
    zoned, y = naive.tz_localize("Asia/Tokyo"), np.sin(naive.hour / 4)
    for fitted, new in (naive, zoned), (zoned, naive):
        with pytest.raises(ValueError, match="X (has|lacks) a time zone"):
            PeriodicRegressor("1D").fit(fitted, y).predict(new)
    with pytest.raises(ValueError, match="origin has a time zone"):
        PeriodicRegressor("1D", origin=zoned[6]).fit(naive, y)
    wall, exact = (
        PeriodicRegressor("1D", origin=origin).fit(zoned, y).signal().estimate
        for origin in ("2024-01-01 06:00", zoned[6].tz_convert("UTC"))
    )
    assert wall == pytest.approx(exact)


def test_coarse_times_are_reported():
    t, y, _ = make_periodic(n_periods=200)
    with pytest.warns(UserWarning, match="float32 in steps of 0.25"):
        PeriodicRegressor(1).fit((2_459_000 + t).astype(np.float32), y)


T, Y, _ = make_periodic(100, n_periods=4)
DATES = pd.date_range("2020", periods=100)


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        ({"period": 0}, (T, Y), "positive"),
        ({"period": -1}, (T, Y), "positive"),
        ({"period": np.nan}, (T, Y), "positive"),
        ({"period": 4.1}, (T, Y), "at least one period"),
        ({"period": 1e-13}, (T, Y), "check the unit"),
        ({"period": "7D"}, (T, Y), "times are numbers"),
        ({"period": 7}, (DATES, Y), "pass a duration"),
        ({"period": "week"}, (DATES, Y), "pass a duration"),
        ({"period": "7D"}, (DATES.astype(str), Y), "to_datetime"),
        ({"period": "7D"}, (DATES.where(T != T[3]), Y), "NaN.* row 3"),
        ({}, (np.where(T == T[5], np.inf, T), Y), "infinite in row 5"),
        ({}, (T, np.where(T == T[5], np.inf, Y)), "y is inf in row 5"),
        ({}, (T, Y[:99]), "inconsistent"),
        ({}, (T, Y, -T), "sample_weight"),
        ({}, (T[:3], Y[:3]), "at least 6"),
        ({}, (0 * T, Y), "equal"),
        ({}, (pd.Series(T), pd.Series(Y)[::-1]), "indexes"),
        ({"time": "day"}, (pd.DataFrame({"t": T}), Y), "day"),
        ({"period_range": (2, 1)}, (T, Y), "shortest, longest"),
        ({"period_range": (5, 9)}, (T, Y), "span less"),
        ({"period_range": (1e-9, 1)}, (T**2, Y), "the limit is"),
        ({"period": 1, "period_range": (1, 2)}, (T, Y), "not both"),
        ({"period": 1, "n_harmonics": 20}, (T, Y), "determine only 12"),
        ({"n_harmonics": 501}, (T, Y), "the limit is 500"),
        ({"n_harmonics": 2, "robust": True}, (T, Y), "does not clip"),
        ({"trend": "cubic"}, (T, Y), "trend"),
    ],
)
def test_refusals(options, data, message):
    model = PeriodicRegressor(**options)
    with pytest.raises(ValueError, match=message):
        model.fit(*data)
    with pytest.raises(NotFittedError):
        model.predict(T)


@pytest.mark.parametrize("n", [100, 2000])
def test_exactly_one_period(n):
    t, y, truth = make_periodic(n, n_periods=1)
    assert error(fit(t, y), truth) < 0.25 * 15 / n


@pytest.mark.parametrize("regular", [True, False])
@pytest.mark.parametrize("n", [80, 3000])
def test_noise_free_data_are_reproduced(n, regular):
    t, y, _ = make_periodic(n, noise_sd=0, regular=regular)
    assert fit(t, y + t).predict(t) == pytest.approx(y + t, abs=2e-3)


@pytest.mark.parametrize("n", [40, 100, 400, 2000, 50_000])
@pytest.mark.parametrize("size", [10, 1e2, 1e9])
def test_one_wild_value_changes_little(n, size):
    t, y, truth = make_periodic(n, regular=False)
    clean = error(fit(t, y), truth)
    y[n // 3] += size
    assert error(fit(t, y), truth) < 2 * clean


@pytest.mark.parametrize("shape", ["heartbeat", "step"])
def test_sharp_features_are_not_taken_for_outliers(shape):
    t, y, truth = make_periodic(3000, shape=shape, noise_sd=0.02)
    assert error(fit(t, y), truth) < 1.1 * error(
        fit(t, y, robust=False), truth
    )


def test_skewed_noise_keeps_the_mean_unless_told():
    t, y, _ = make_periodic(20_000)
    y += 20 * (np.random.default_rng(0).random(len(y)) < 0.03)
    assert fit(t, y).predict(X).mean() == pytest.approx(0.6, abs=0.08)
    assert abs(fit(t, y, robust=True).predict(X).mean()) < 0.08


def test_rare_counts_keep_their_rate():
    t = np.arange(4800) / 24
    rate = 0.05 * (1 + np.sin(2 * np.pi * t))
    model = fit(t, np.random.default_rng(0).poisson(rate))
    assert model.predict(t) == pytest.approx(rate, abs=0.03)


def test_trend_is_separated_and_held():
    t, y, truth = make_periodic(4000)
    drift = 10 * np.sin(t / 5)
    model = fit(t, y + drift - drift.mean())
    assert error(model, truth) < 2 * error(fit(t, y), truth)
    assert np.std(model.predict_trend(t) - drift) < 0.05
    with pytest.warns(UserWarning, match="1 times lie far outside"):
        ends = model.predict_trend([t[-1], 100])
    assert ends[0] == ends[1]


def test_input_is_not_modified_and_models_pickle():
    t, y, _ = make_periodic()
    t.flags.writeable = y.flags.writeable = False
    model = PeriodicRegressor().fit(t, y)
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.predict(t) == model.predict(t)).all()


def test_summary_and_plots_count_from_the_origin():
    t = 0.3 + np.arange(2000) / 97.3
    y = 5 + 2 * np.cos(2 * np.pi * (t - 0.2))
    y += 0.01 * np.random.default_rng(0).normal(size=len(t))
    model = PeriodicRegressor(origin=0).fit(t, y)
    first = model.summary().to_frame().loc[1].tolist()
    assert first == pytest.approx([2, 0.2], abs=0.002)
    ax = model.plot(Figure().subplots(), simultaneous=True)
    x, shown = ax.collections[0].get_offsets().T
    assert np.abs(shown - 5 - 2 * np.cos(2 * np.pi * (x - 0.2))).max() < 0.06
    assert (
        "simultaneous, for the signal averaged"
        in ax.collections[1].get_label()
    )
    x, power = model.plot_periodogram(Figure().subplots()).lines[0].get_data()
    assert x[power.argmax()] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("n_harmonics", ["auto", 1])
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_linear_trend_is_continued(n_harmonics, method):
    t = np.arange(1000.0)
    y = np.sin(2 * np.pi * t / 20) + t / 10
    model = PeriodicRegressor(20, trend="linear", n_harmonics=n_harmonics)
    getattr(model, method)(t[300:700], y[300:700])
    assert model.predict(t) == pytest.approx(y, abs=1e-3)


@pytest.mark.parametrize("period", ["1m", "24h"])
def test_a_period_that_divides_the_step_is_reported(period):
    days = pd.date_range("2020-01-01", periods=100)
    with pytest.warns(UserWarning, match="one phase"):
        PeriodicRegressor(period).fit(days, np.arange(100) % 7)
