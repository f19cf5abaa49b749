"""One rule for outlying values, in every model."""

import numpy as np
import pytest

import fdacens
from fdacens import OutlierWarning

pytestmark = [
    pytest.mark.filterwarnings("ignore::fdacens.ExtrapolationWarning"),
]


def error(model, study):
    new, _, truth = study(500, 99)
    return np.var(np.abs(model.predict(new)) - truth) / np.var(truth)


@pytest.mark.parametrize("count", [1, 4, 5, 12])
@pytest.mark.parametrize("part", ["curve", "age"])
def test_rows_in_the_wrong_unit_are_named_and_harmless(
    any_model, study, count, part
):
    X, y, _ = study(400, count)
    clean = error(any_model().fit(X, y), study)
    X.loc[: count - 1, X.columns[:8] if part == "curve" else "age"] *= 1000
    with pytest.warns(OutlierWarning, match=f"{part}.* in row 0"):
        model = any_model().fit(X, y)
    assert model.outliers_.tolist() == [*range(count)]
    assert error(model, study) < clean + 0.05


def test_a_large_group_a_rare_dose_and_a_long_tail_are_left(any_model, study):
    X, y, _ = study(400, 0)
    X.loc[:59, X.columns[:8]] *= 100
    rng = np.random.default_rng(0)
    X = X.assign(dose=500.0 * (X.index < 3), marker=rng.lognormal(size=400))
    assert not any_model().fit(X, y).outliers_.size


@pytest.mark.filterwarnings("ignore::fdacens.OutlierWarning")
def test_a_small_real_group_keeps_its_own_response(any_model, study):
    (X, y, _), (new, _, truth) = study(600, 0), study(100, 1)
    group = np.arange(600) < 18
    X["load"] = np.random.default_rng(0).normal(size=600) + 200 * group
    model = any_model().fit(X, y + 3 * group)
    found = np.abs(model.predict(new.assign(load=200.0)))
    assert abs(np.mean(found - truth) - 3) < 1


@pytest.mark.filterwarnings("ignore::fdacens.OutlierWarning")
def test_the_fit_moves_smoothly_as_a_value_crosses_the_fence(study):
    X, y, _ = study(200, 0)
    X, slopes, named = X[["age"]].copy(), [], []
    for age in np.geomspace(100, 1000, 80):
        X.loc[0, "age"] = age
        model = fdacens.PartiallyFunctionalRegressor().fit(X, y)
        slopes.append(model.coef_function("age").estimate[0])
        named.append(model.outliers_.size)
    assert (named[0], named[-1]) == (0, 1)
    assert np.abs(np.diff(slopes)).max() < np.ptp(slopes) / 2
