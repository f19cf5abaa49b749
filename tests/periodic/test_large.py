import dask.array as da
import numpy as np
import pytest

from fdacens.datasets.series import make_periodic
from fdacens.periodic.estimator import PeriodicRegressor
from fdacens.periodic.fit import folding

pytestmark = pytest.mark.filterwarnings("error")
T, Y, _ = make_periodic(6000, shape="step", noise="jumps", regular=False)
Y += T / 4
WEIGHTS = np.random.default_rng(0).uniform(1, 2, len(T))
TABLE = np.column_stack([Y, T, WEIGHTS])
OPTIONS = [{"period": 1}, {"period": 1, "n_harmonics": 30}, {}]


def predictions(X, y, weights, **options):
    model = PeriodicRegressor(time=1, **options).fit(X, y, weights)
    return np.array([model.predict(X), model.predict_trend(X)])


@pytest.mark.parametrize("options", OPTIONS)
def test_stretches_and_threads_change_nothing(options, monkeypatch):
    expected = predictions(T, Y, WEIGHTS, **options)
    monkeypatch.setattr(folding, "LONGEST", 701)
    found = predictions(T, Y, WEIGHTS, n_jobs=2, **options)
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("options", OPTIONS)
def test_memory_maps_and_dask_arrays(options, tmp_path):
    expected = predictions(T, Y, WEIGHTS, **options)
    np.save(tmp_path / "table.npy", TABLE)
    mapped = np.load(tmp_path / "table.npy", mmap_mode="r")
    for table in mapped, da.from_array(TABLE, chunks=(1100, 2)):
        for X in table, table[:, 1]:
            found = predictions(X, table[:, 0], table[:, 2], **options)
            assert found == pytest.approx(expected, abs=1e-9)


def test_only_the_time_column_of_a_dask_table_is_computed():
    def unreadable(block):
        raise AssertionError("another column was read")

    times = da.from_array(T[:, None], chunks=1000)
    others = times.map_blocks(unreadable, meta=np.empty((0, 0)))
    model = PeriodicRegressor(1, time=1).fit(da.hstack([others, times]), Y)
    assert model.n_samples_ == len(T)


def test_dask_dates_and_masks():
    dates = np.datetime64("2020-01-01T00", "s") + 3600 * np.arange(len(Y))
    hidden = np.arange(len(Y)) % 50 == 0
    masked = da.ma.masked_array(da.from_array(Y + 99 * hidden, 900), hidden)
    with pytest.warns(UserWarning, match="in 120 rows"):
        model = PeriodicRegressor("1D").fit(da.from_array(dates, 1000), masked)
    expected = PeriodicRegressor("1D").fit(dates[~hidden], Y[~hidden])
    assert model.predict(dates) == pytest.approx(expected.predict(dates))


def test_dask_arrays_of_unknown_length_are_refused():
    times = da.from_array(T, chunks=1000)
    with pytest.raises(ValueError, match="compute_chunk_sizes"):
        PeriodicRegressor(1).fit(times[times > 1], Y[T > 1])
