"""`evaluate` on threads and in other processes."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
import sklearn
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fdacens
from fdacens import FunctionalSurvival, datasets, evaluate

X, y = fdacens.landmark(
    datasets.load_pbc(),
    id="id",
    t="day",
    values="bili",
    scalars="age",
    time="futime",
    event="status",
    event_value=2,
    at=730,
)
MODEL = FunctionalSurvival(method="cox")


def on_users_threads():
    with ThreadPoolExecutor(4) as users:
        list(users.map(lambda _: evaluate(MODEL, X, y, cv=3), range(8)))


def on_joblibs_threads():
    with joblib.parallel_config("threading"):
        for _ in range(3):
            evaluate(MODEL, X, y, n_jobs=4)


@pytest.mark.parametrize("run", [on_users_threads, on_joblibs_threads])
def test_later_warnings_are_still_shown(run):
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        run()
        warnings.warn("afterwards", stacklevel=1)
    assert str(shown[-1].message) == "afterwards"


def test_workers_get_scikit_learns_settings():
    named = FunctionalSurvival(method="cox", scalars="age")
    pipeline = make_pipeline(StandardScaler(), named)
    with sklearn.config_context(transform_output="pandas"):
        one, two = (evaluate(pipeline, X, y, n_jobs=k) for k in (1, 2))
    np.testing.assert_allclose(one.to_frame(), two.to_frame(), atol=1e-9)


def test_a_folds_warning_names_the_row_of_the_whole_table():
    spoilt = X.assign(age=X["age"].mask(np.arange(len(X)) == 200, 1e6))
    with pytest.warns(fdacens.FdacensWarning) as caught:
        evaluate(MODEL, spoilt, y)
    (found,) = (w for w in caught if w.category is fdacens.OutlierWarning)
    assert found.message.row == 200
    assert "In 4 of the 5 folds" in str(found.message)
