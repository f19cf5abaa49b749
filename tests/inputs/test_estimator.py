"""What a model inherits, seen through the smallest possible one."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fdacens import CurveResampler
from fdacens.inputs import estimator as base

X = pd.DataFrame(np.eye(6), columns=["age", *"abcde"])


class Reader(base.TableEstimator):
    def fit(self, X, y):
        self._fit_table(X, y, min_rows=4)
        return self

    def predict(self, X):
        return self._read_table(X).column(0)


def test_names_are_recorded_and_forgotten_on_refitting():
    model = Reader().fit(X, np.arange(6))
    assert model.feature_names_in_.tolist() == list(X.columns)
    model.fit(np.eye(6)[:, :4], np.arange(6))
    assert model.n_features_in_ == 4
    assert not hasattr(model, "feature_names_in_")


def test_too_few_rows_no_target_and_no_fit():
    with pytest.raises(ValueError, match="3 sample.*at least 4"):
        Reader().fit(X[:3], np.arange(3))
    with pytest.raises(ValueError, match="requires y"):
        Reader().fit(X, None)
    with pytest.raises(NotFittedError):
        Reader().predict(X)


def test_a_pipeline_keeps_names_through_set_output():
    names = ["age", *(f"x_{j}" for j in (0, 1, 2, 4, 8))]
    table = pd.DataFrame(np.random.default_rng(0).random((6, 6)), None, names)
    table.loc[2, "x_2"] = np.nan
    pipeline = make_pipeline(CurveResampler(), StandardScaler(), Reader())
    pipeline.set_output(transform="pandas").fit(table, np.arange(6))
    assert list(pipeline[-1].layout_.scalars) == ["age"]
    assert pipeline[-1].layout_.curves[0].grid.tolist() == [0, 1, 2, 4, 8]


def test_a_pickle_loads_only_in_its_own_release(monkeypatch):
    model = CurveResampler([0, 1, 4]).fit([[2, 3, 6]])
    before = copy.copy(vars(model))
    stored = pickle.dumps(model)
    assert vars(model).keys() == before.keys()
    assert pickle.loads(stored).transform([[2, np.nan, 6]])[0, 1] == 3
    monkeypatch.setattr(base, "__version__", "99.0")
    with pytest.raises(ValueError, match="not 99.0. Fit it again"):
        pickle.loads(stored)
