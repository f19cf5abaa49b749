"""A table gives the same model in whatever form it is held."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import fdacens
from fdacens import FunctionalSurvival, InputError, datasets
from fdacens.inputs.layout import fit_layout

pytestmark = pytest.mark.filterwarnings("ignore::fdacens.ExtrapolationWarning")
VISITS = datasets.load_pbc()
LANDMARK = dict(id="id", t="day", values=["bili", "albumin"], at=730)
LANDMARK |= dict(time="futime", event="status", event_value=2)
X, y = fdacens.landmark(VISITS, scalars=["age", "sex", "protime"], **LANDMARK)
X.loc[X.index[::9], "protime"] = np.nan
CONTAINERS = {
    "arrow": lambda X: pa.Table.from_pandas(X, preserve_index=False),
    "batch": lambda X: pa.RecordBatch.from_pandas(X, preserve_index=False),
    "polars": pl.from_pandas,
    "arrow_dtypes": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "nullable": lambda X: X.convert_dtypes(),
    "objects": lambda X: X.astype(object),
}
every_container = pytest.mark.parametrize(
    "convert", CONTAINERS.values(), ids=CONTAINERS
)


@every_container
@pytest.mark.parametrize("labels", [str, "category"])
def test_every_frame_is_read_as_pandas_is(convert, labels):
    table = X.astype({"sex": labels})
    ours, theirs = fit_layout(X, missing="fill"), convert(table)
    found = fit_layout(theirs, missing="fill")
    assert str(found.layout) == str(ours.layout)
    assert_array_equal(found.values, ours.values)


def test_arrow_gives_the_models_and_the_scores_of_the_frame():
    table = CONTAINERS["arrow"](X)
    found, expected = (
        FunctionalSurvival().fit(t, y).predict_distribution(t).sf(1825)
        for t in (table, X)
    )
    assert_allclose(found, expected, atol=1e-9)
    model = FunctionalSurvival(method="cox")
    found, expected = (fdacens.evaluate(model, t, y) for t in (table, X))
    assert_allclose(found.to_frame(), expected.to_frame(), atol=1e-9)


@every_container
def test_visits_come_in_every_frame(convert):
    options = LANDMARK | {"scalars": ["age", "sex"]}
    found, outcome = fdacens.landmark(convert(VISITS), **options)
    assert_array_equal(
        fit_layout(found).values, fit_layout(X.iloc[:, :-1]).values
    )
    assert_array_equal(outcome, y)


@pytest.mark.parametrize("convert", [pa.table, pl.DataFrame])
def test_other_frames_keep_time_zones_decimals_and_level_order(convert):
    hours = pd.date_range(
        "2021-03-20", periods=400, freq="h", tz="Europe/Rome"
    )
    wave = np.cos(2 * np.pi * hours.hour.to_numpy() / 24)
    table = pd.DataFrame({"when": hours})
    found, expected = (
        fdacens.PeriodicRegressor("24h").fit(t, wave).predict(t)
        for t in (convert(table), table)
    )
    assert_allclose(found, expected, atol=1e-9)

    doses = convert({"dose": [Decimal("1.5"), None, Decimal("2.25")]})
    values = fit_layout(doses, missing="fill").values
    assert_array_equal(values, [[1.5], [np.nan], [2.25]])

    order = ["low", "high"]
    arms = pl.DataFrame({"arm": pl.Series(order[::-1], dtype=pl.Enum(order))})
    arms = arms.to_arrow() if convert is pa.table else arms
    assert fit_layout(arms).layout.factors["arm"].levels == ("low", "high")


@pytest.mark.parametrize(
    "pattern", ["{} nm", "{}nm", "A{} (nm)", "{} cm-1", "t_{}_mean", "{} 1/cm"]
)
@pytest.mark.parametrize("declared", [False, True])
def test_a_unit_may_follow_the_number(pattern, declared):
    grid = np.arange(900, 1701, 2)
    names = [*map(pattern.format, grid)]
    table = pd.DataFrame(np.ones((3, 401)) * 2, columns=names).assign(age=1)
    layout = fit_layout(table, curves=names if declared else None).layout
    (curve,) = layout.curves
    assert_array_equal(curve.grid, grid)
    assert [*layout.scalars] == ["age"]


def test_a_few_numbered_names_with_a_unit_are_scalars():
    table = pd.DataFrame(np.eye(3), columns=["il2_pg", "il6_pg", "il8_pg"])
    assert len(fit_layout(table).layout.scalars) == 3


def test_an_array_of_unlike_columns_is_read_as_scalars():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(600, 3))
    table = z * [10, 90, 2e4] + [60, 250, 5e4]
    time = rng.exponential(np.exp(-z[:, 0] + z[:, 1] / 2))
    found, expected = (
        FunctionalSurvival(scalars=scalars).fit(table, time).predict(table)
        for scalars in (None, [0, 1, 2])
    )
    assert_allclose(found, expected)


def test_an_imputer_before_the_model_loses_nothing():
    table = X.drop(columns="sex")
    pipeline = make_pipeline(SimpleImputer(), FunctionalSurvival())
    found = pipeline.fit(table, y).predict(table)
    layout = pipeline[-1].layout_
    assert [len(curve.grid) for curve in layout.curves] == [9, 9]
    assert [*layout.scalars.values()] == [18, 19]
    named = pipeline.set_output(transform="pandas").fit(table, y)
    assert_allclose(found, named.predict(table), rtol=1e-6)


def true_curves(rng):
    s = np.linspace(0, 1, 41)
    yield datasets.load_tecator().filter(like="a_").to_numpy()
    yield rng.normal(size=(40, 300))
    yield np.c_[np.zeros(50), rng.normal(size=(50, 40)).cumsum(axis=1)]
    yield rng.normal(size=(50, 2)) @ np.sin(np.pi * np.outer([2, 4], s + 1e-4))
    yield np.exp(8 * s * rng.random((200, 1)))
    spike = rng.normal(size=(100, 41))
    spike[3, 20] = 1e6
    yield spike


def test_arrays_of_curves_stay_one_curve():
    for curves in true_curves(np.random.default_rng(0)):
        (curve,) = fit_layout(curves).layout.curves
        assert len(curve.grid) == curves.shape[1]


@pytest.mark.parametrize("labels", [range(200), 10**6 + 2 * np.arange(200.0)])
def test_a_column_that_numbers_the_rows_is_refused(predictive, study, labels):
    table, response, _ = study(200, 0)
    order = np.argsort(response)
    table, response = table.iloc[order].assign(id=labels), response[order]
    some = np.random.default_rng(0).permutation(200)[:150]
    for rows in slice(None), some:
        with pytest.raises(
            InputError, match="'id' of X only numbers the rows"
        ):
            predictive().fit(table.iloc[rows], response[rows])
    with pytest.raises(InputError, match="only numbers the rows"):
        fdacens.evaluate(predictive(), table, response)
    assert (
        "id" in predictive(scalars="id").fit(table, response).layout_.scalars
    )


def test_whole_measurements_are_not_row_numbers(study):
    table, response, _ = study(200, 0)
    incomes = np.random.default_rng(0).choice(10**5, 200, replace=False)
    table = table.assign(income=incomes, age=table["age"].round())
    assert (
        "income" in FunctionalSurvival().fit(table, response).layout_.scalars
    )


def test_a_refused_second_fit_leaves_the_first_whole(any_model, study):
    table, response, _ = study(100, 0)
    model = any_model().fit(table, response)
    before = model.predict(table)
    with pytest.raises(InputError, match="infinite"):
        model.fit(table.drop(columns="age"), np.r_[np.inf, response[1:]])
    assert_array_equal(model.predict(table), before)


@pytest.mark.parametrize(
    "model",
    [
        fdacens.PeriodicRegressor(5.0),
        fdacens.BiLogConcaveClassifier(),
        fdacens.CurveResampler(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_other_estimators_survive_a_refused_fit_too(model):
    table, flags = pd.DataFrame({"t": np.arange(60.0)}), np.arange(60) % 5 > 2
    answer = getattr(model, "predict", None) or model.transform
    model.fit(table, 1.0 * flags)
    before = answer(table)
    with pytest.raises(InputError):
        model.fit(table.assign(t=np.inf, u=1), 1.0 * flags)
    assert_array_equal(answer(table), before)
