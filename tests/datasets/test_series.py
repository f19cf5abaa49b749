import numpy as np
import pytest

from fdacens.datasets import series


@pytest.mark.parametrize("noise", ["white", "red", "jumps"])
def test_noise_has_the_stated_size(noise):
    t, y, truth = series.make_periodic(200_000, n_periods=2000, noise=noise)
    assert np.std(y - truth(t)) == pytest.approx(0.5, rel=0.06)


def test_red_noise_has_the_stated_memory():
    t, y, truth = series.make_periodic(200_000, n_periods=2000, noise="red")
    noise = y - truth(t)
    found = np.corrcoef(noise[5:], noise[:-5])[0, 1]
    assert found == pytest.approx(0.9 / np.e, abs=0.02)


@pytest.mark.parametrize(
    "load", [series.load_co2, series.load_ridership, series.load_temperature]
)
def test_first_column_holds_ascending_dates(load):
    dates = load().iloc[:, 0]
    assert dates.dtype.kind == "M"
    assert dates.is_monotonic_increasing


@pytest.mark.parametrize("name", ["shape", "noise"])
def test_unknown_names_are_refused(name):
    with pytest.raises(ValueError, match=name):
        series.make_periodic(**{name: "pink"})
