"""Tables larger than the sample on which the terms are chosen."""

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fdacens import ConditionalDensity, FunctionalSurvival, make_target
from fdacens.datasets import make_survival
from fdacens.survival import training

N, SAMPLED, TIMES = 8000, 500, [0.5, 1.5]
DATA = make_survival(N, "bimodal", random_state=0)
X = DATA.X[:, ::4].round(1)


@pytest.fixture(scope="module", autouse=True)
def small_sample():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "SAMPLE_SIZES", (SAMPLED, SAMPLED))
        yield


def answer(table, y=DATA.y, **options):
    model = FunctionalSurvival(**options).fit(table, y)
    laws = model.predict_distribution(X[:2500])
    return np.array([laws.sf(TIMES), *laws.limits("sf", TIMES)])


@pytest.fixture(scope="module")
def plain(small_sample):
    return answer(X)


def test_threads_change_no_digit(plain):
    assert_array_equal(answer(X, n_jobs=2), plain)


def test_a_shuffled_memory_map_gives_the_same_fit(plain, tmp_path):
    rows = np.random.default_rng(0).permutation(N)
    np.save(tmp_path / "X.npy", X[rows])
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    assert_allclose(answer(mapped, DATA.y[rows]), plain, atol=1e-6)


def test_a_dask_array_gives_the_same_fit(plain):
    assert_allclose(answer(da.from_array(X, (3500, -1))), plain, atol=1e-6)


def test_rows_beyond_the_sample_lower_the_error(plain):
    few, truth = answer(X[:SAMPLED], DATA.y[:SAMPLED]), DATA.sf(TIMES)[:2500]
    errors = [np.mean((found[0] - truth) ** 2) for found in (plain, few)]
    assert errors[0] < 0.65 * errors[1]


@pytest.mark.parametrize("method", ["guided", "cox"])
def test_a_hazard_ratio_has_the_precision_of_all_rows(method):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(N, 1))
    time = rng.exponential(np.exp(-0.5 * x[:, 0]))
    y = make_target(time=time.clip(max=1), event=time < 1)
    row = FunctionalSurvival(method=method).fit(x, y).effects().iloc[0]
    error = np.log(row["high"] / row["low"]) / 3.92
    assert error == pytest.approx(y["event"].sum() ** -0.5, rel=0.3)
    assert abs(np.log(row["hazard_ratio"]) - 0.5) < 4 * error


def test_the_limits_of_a_real_response_narrow_with_all_rows():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(N, 1))
    y = x[:, 0] + rng.normal(size=N)

    def width(n):
        laws = ConditionalDensity().fit(x[:n], y[:n]).predict_distribution
        low, high = laws(x[:100]).limits("ppf", 0.5)
        return np.median(high - low)

    assert width(N) < 0.75 * width(SAMPLED)


def test_a_few_subjects_unlike_the_sample_do_not_derail_the_fit():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(N, 1))
    time = rng.exponential(np.exp(-x[:, 0]))
    x[:3], time[:3] = 8, np.quantile(time, 0.95)
    model = FunctionalSurvival().fit(x, time)
    new = np.array([[-1.0], [0], [1]])
    found = model.predict_distribution(new).sf(TIMES)
    assert_allclose(found, np.exp(-np.exp(new) * TIMES), atol=0.04)
