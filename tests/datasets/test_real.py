"""The shipped data match what their documentation says."""

from fdacens.datasets import load_pbc, load_tecator
from fdacens.inputs.layout import fit_layout


def test_pbc():
    visits = load_pbc()
    outcomes = visits.groupby("id")["status"].first().value_counts()
    assert visits.shape == (1945, 10)
    assert outcomes.to_dict() == {0: 143, 2: 140, 1: 29}
    assert (visits["day"] <= visits["futime"]).all()


def test_tecator_carries_its_own_grid():
    meat = load_tecator()
    assert (len(meat), meat.duplicated().sum()) == (215, 22)
    assert str(fit_layout(meat).layout).splitlines() == [
        "curve 'a': 100 points from 850 to 1050",
        "scalars: fat, water, protein",
    ]
