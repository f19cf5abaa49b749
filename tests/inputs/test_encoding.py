"""Missing values: filled for prediction, refused or dropped in regression."""

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import fdacens
from fdacens import InputError, InputWarning

pytestmark = pytest.mark.filterwarnings("ignore::fdacens.ExtrapolationWarning")


def with_holes(X, seed=0, share=0.1):
    """Blank some scalars, labels, inner points and whole curves."""
    rng, X = np.random.default_rng(seed), X.copy()
    for columns in "age", "arm", "x_3", "x_0", X.columns[:8]:
        X.loc[rng.random(len(X)) < share, columns] = np.nan
    return X


def test_holes_in_training_cost_little(predictive, study):
    (X, y, _), (new, _, truth) = study(600, 0), study(500, 1)
    clean, holed = (
        np.var(np.abs(predictive().fit(table, y).predict(new)) - truth)
        for table in (X, with_holes(X))
    )
    assert holed < clean + 0.05 * np.var(truth)


def test_a_gap_is_a_straight_line_even_if_training_had_none(predictive, study):
    X, y, _ = study(200, 0)
    model = predictive().fit(X, y)
    joined = X.assign(x_3=(X["x_2"] + X["x_4"]) / 2, x_0=X["x_1"])
    found = model.predict(X.assign(x_3=np.nan, x_0=np.nan))
    assert_allclose(found, model.predict(joined))
    at_mean = model.predict(X.assign(age=X["age"].mean()))
    assert_allclose(model.predict(X.assign(age=None)), at_mean)


@pytest.mark.parametrize("columns", [["age"], ["arm"], slice("x_0", "x_7")])
def test_being_missing_can_predict(study, columns):
    X, y, _ = study(600, 0)
    lacking = np.arange(600) < 150
    X.loc[lacking, columns] = np.nan
    found = fdacens.ConditionalDensity().fit(X, y + 2 * lacking).predict(X)
    assert abs(found[lacking].mean() - found[~lacking].mean() - 2) < 0.3


def test_a_curve_that_stops_early_is_refused(predictive, study):
    X, y, _ = study(100, 0)
    model = predictive().fit(X, y)
    X.loc[4, ["x_6", "x_7"]] = np.nan
    for call in model.predict, lambda X: model.fit(X, y):
        with pytest.raises(InputError, match="row 4, column 'x_6'.*landmark"):
            call(X)


def test_an_infinite_value_does_not_hide_behind_a_gap(predictive, study):
    X, y, _ = study(100, 0)
    X.loc[4, ["x_2", "x_3"]] = np.nan, np.inf
    with pytest.raises(InputError, match="infinite in row 4, column 'x_3'"):
        predictive().fit(X, y)


def test_an_empty_column_is_named_and_ignored(study):
    X, y, _ = study(200, 0)
    with pytest.warns(InputWarning, match="no value at all for dose"):
        model = fdacens.ConditionalDensity().fit(X.assign(dose=np.nan), y)
    expected = fdacens.ConditionalDensity().fit(X, y).predict(X)
    assert_allclose(model.predict(X.assign(dose=5.0)), expected, atol=1e-6)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=4,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.integers(0, 10**6), st.sampled_from([1e-6, 7.0, 1e6]))
def test_order_units_and_batch_do_not_matter(predictive, study, seed, unit):
    X, y, _ = study(150, seed)
    X, rows = with_holes(X, seed), np.random.default_rng(seed).permutation(150)
    other = X.assign(age=X["age"] * unit + 3 * unit).iloc[rows]
    expected = predictive().fit(X, y).predict(X)[rows]
    model = predictive().fit(other, y[rows])
    assert_allclose(model.predict(other), expected, atol=1e-5)
    assert_allclose(model.predict(other[:1]), expected[:1], atol=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        fdacens.ConditionalDensity(scalars=[8]),
        fdacens.PartiallyFunctionalRegressor(
            index=8, grid=range(8), missing="drop"
        ),
    ],
)
def test_holes_on_disk_and_in_dask(model, study, tmp_path):
    X, y, _ = study(400, 0)
    array = with_holes(X).drop(columns="arm").to_numpy()
    np.save(tmp_path / "X.npy", array)
    expected = model.fit(array, y).predict(array)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    for table in mapped, da.from_array(array, chunks=(90, 4)):
        assert_allclose(
            model.fit(table, y).predict(table), expected, atol=1e-6
        )


def test_a_regression_refuses_holes_and_names_the_option(regression, study):
    X, y, _ = study(100, 0)
    with pytest.raises(InputError, match='missing="drop"'):
        regression().fit(X.assign(age=X["age"].mask(X.index == 3)), y)


@pytest.mark.parametrize("index", [None, "age"])
def test_dropping_is_the_fit_to_the_complete_rows(regression, study, index):
    X, y, _ = study(400, 0)
    X = with_holes(X, share=0.05)
    X.loc[0, ["arm", "x_7"]], y[1] = ("only here", np.nan), np.nan
    whole = X.notna().all(axis=1).to_numpy()
    kept = whole & ~np.isnan(y)
    model = regression(index=index, missing="drop").fit(X, y)
    expected = regression(index=index).fit(X[kept], y[kept])
    found = model.predict(X[1:])
    assert (np.isnan(found) == ~whole[1:]).all()
    assert_allclose(found[whole[1:]], expected.predict(X[whole]), atol=1e-6)
    tables = (m.summary().to_frame()["p_zero"] for m in (model, expected))
    assert_allclose(*tables, rtol=1e-4, atol=1e-12)
    assert model.summary().facts["incomplete rows dropped"] == np.sum(~kept)


def test_a_censored_score_is_that_of_the_complete_rows():
    data = fdacens.datasets.make_survival(200, "linear_ph")
    X = pd.DataFrame(data.X).add_prefix("x_").assign(w=data.indices[:, 1])
    X.loc[::3, "w"] = np.nan
    model = fdacens.PartiallyFunctionalRegressor(missing="drop").fit(X, data.y)
    kept = X["w"].notna().to_numpy()
    assert model.score(X, data.y) == model.score(X[kept], data.y[kept])


def test_the_score_is_that_of_the_complete_rows(regression, study):
    X, y, _ = study(200, 0)
    X, y[5] = with_holes(X), np.nan
    model = regression(missing="drop").fit(X, y)
    kept = X.notna().all(axis=1).to_numpy() & ~np.isnan(y)
    error = np.mean((y[kept] - model.predict(X[kept])) ** 2)
    assert model.score(X, y) == pytest.approx(1 - error / y[kept].var())


def test_an_empty_column_is_named_in_a_regression(regression, study):
    X, y, _ = study(50, 0)
    with pytest.raises(InputError, match="no value at all for age"):
        regression(missing="drop").fit(X.assign(age=np.nan), y)


def test_a_gap_does_not_hide_the_row_numbers(predictive, study):
    X, y, _ = study(100, 0)
    with pytest.raises(InputError, match="only numbers the rows"):
        predictive().fit(X.assign(row=np.r_[np.nan, 1:100]), y)
