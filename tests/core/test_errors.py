"""Errors and warnings carry their facts as fields."""

import ast
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fdacens

X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2)))
X.columns = ["age", "dose"]
y = X["age"].abs()


def with_cell(value):
    return X.assign(dose=X["dose"].mask(X.index == 7, value))


@pytest.mark.parametrize(
    ("table", "options", "fields"),
    [
        (with_cell(np.inf), {}, ("X", 7, "dose")),
        (with_cell(np.inf).to_numpy(), {}, ("X", 7, 1)),
        (with_cell("<5"), {}, ("X", 7, "dose")),
        (X.assign(id=range(30)), {}, ("X", None, "id")),
        (X, {"n_bins": 2}, ("n_bins", None, None)),
        (X, {"scalars": "sex"}, ("scalars", None, None)),
    ],
)
def test_an_error_has_fields_that_survive_a_pickle(table, options, fields):
    with pytest.raises(fdacens.InputError) as caught:
        fdacens.FunctionalSurvival(**options).fit(table, y)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert isinstance(error, ValueError)
        assert (error.argument, error.row, error.column) == fields
        assert str(error) == str(caught.value)


def test_a_warning_has_a_class_fields_and_the_users_line():
    with pytest.warns(fdacens.OutlierWarning) as caught:
        fdacens.ConditionalDensity().fit(with_cell(1e9), y)
    assert (caught[0].message.row, caught[0].filename) == (7, __file__)


def test_the_package_raises_and_warns_through_its_own_classes():
    for path in Path(fdacens.__file__).parent.rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        names = {ast.unparse(call.func) for call in calls}
        assert "ValueError" not in names, path
        assert "warnings.warn" not in names or path.name == "errors.py", path
