import numpy as np
import pytest

from fdacens.core.outcome import Outcome
from fdacens.distributions.atoms import find_recording


def found(values, **fields):
    values = np.asarray(values, float)
    outcome = Outcome(values, np.ones(len(values), bool), **fields)
    recording = find_recording(outcome)
    return round(recording.step, 9), recording.atoms.tolist()


@pytest.mark.parametrize("n", [100, 1000, 30_000])
@pytest.mark.parametrize("seed", range(5))
def test_atoms_are_told_from_lattices_and_copies(n, seed):
    rng = np.random.default_rng(seed)
    smooth, coin = rng.lognormal(size=n), rng.random(n)
    assert found(smooth) == found(rng.choice(smooth, n)) == (0, [])
    assert found(smooth.repeat(12)) == (0, [])
    assert found(rng.geometric(0.3, n)) == (1, [])
    assert found(rng.poisson(4, n) / 10) == (0.1, [])
    assert found(smooth * (coin < 0.1)) == (0, [0])
    assert found(smooth.clip(0.5, 2)) == (0, [0.5, 2])
    days = np.ceil(rng.exponential(500, n))
    days[(days > 365) & (coin < 0.7)] = 365
    step, atoms = found(days)
    assert atoms == [365] and (step == 1 or n == 100)


def test_neighbouring_atoms_and_at_most_five():
    smooth = 10 + np.random.default_rng(0).exponential(size=300)
    assert found(np.r_[[0] * 500, [10] * 300, smooth]) == (0, [0, 10])
    spikes = np.repeat(10.1 + np.arange(7) / 5, 100 - np.arange(7))
    assert found(np.r_[smooth, spikes])[1] == np.unique(spikes)[:5].tolist()


@pytest.mark.parametrize(
    ("values", "counts", "expected"),
    [
        ([0, 1], [95, 5], (1, [])),
        ([1, 2, 3], [30, 40, 30], (1, [])),
        ([0, 1, 2.5], [40, 30, 30], (1.5, [0])),
        ([7], [50], (0, [7])),
        ([7], [2], (0, [])),
        ([], 0, (0, [])),
    ],
)
def test_few_distinct_values(values, counts, expected):
    assert found(np.repeat(values, counts)) == expected


def test_one_subject_makes_no_atom():
    subject = np.r_[np.arange(100), [0] * 40]
    values = np.random.default_rng(0).normal(size=100)[subject]
    assert found(values)[1] and found(values, subject=subject) == (0, [])
