import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from fdacens.core.errors import InputError
from fdacens.core.outcome import Outcome
from fdacens.distributions.atoms import Recording
from fdacens.distributions.axis import fit_axis
from fdacens.distributions.laws import Distributions

TIME = np.minimum(np.random.default_rng(0).exponential(5, 300).round(), 10)
RATES, Z = np.array([[0.1], [0.3]]), stats.norm.ppf(0.975)


def make_axis(step, n_bins=64):
    seen = Outcome(TIME, TIME < 10)
    return fit_axis(seen, n_bins, lifetime=True, resolution=step)


def exponential(step=0.0, atoms=(), p=(), error=0.2, n_bins=64, **options):
    axis = make_axis(step, n_bins)
    return Distributions.assemble(
        axis,
        np.exp(-RATES * axis.edges),
        recording=Recording(step, 0.0, np.array(atoms, float)),
        atom_hazards=np.tile(p, (2, 1)),
        errors=np.full((2, n_bins + 1), error),
        **options,
    )


def test_whole_months_have_a_geometric_law():
    laws, t = exponential(1.0), np.array([0, 0.9, 1, 3.5, 10, 10.9])
    assert_allclose(laws.sf(t), np.exp(-RATES * (t // 1 + 0.5)), atol=1e-5)
    assert (laws.sf(-0.2) == 1).all() and np.isnan(laws.sf(11)).all()
    assert laws.ppf([0, 0.5, 0.9]).tolist() == [[0, 7, np.inf], [0, 2, 8]]
    assert_allclose(laws.hazard([2.2]), RATES, rtol=1e-3)
    mean = exponential(1.0, extrapolate=True).mean()
    assert_allclose(mean, 0.5 / np.sinh(RATES[:, 0] / 2), rtol=1e-5)


@pytest.mark.parametrize("n_bins", [64, 1024])
def test_zeros_and_a_cap(n_bins):
    laws = exponential(atoms=[0, 6], p=[0.9, 1], n_bins=n_bins)
    expected = [1, 0.1, 0.1 * np.exp(-0.59), 0, 0]
    assert_allclose(laws.sf([-1e-9, 0, 5.9, 6, 99])[0], expected, atol=1e-6)
    assert_allclose(laws.ppf([0.05, 0.9, 0.99, 1])[0], [0, 0, 6, 6])
    assert_allclose(laws.ppf([0.92]), -np.log(0.8) / RATES, rtol=1e-4)
    mean = 0.1 * -np.expm1(-6 * RATES[:, 0]) / RATES[:, 0]
    assert_allclose(laws.mean(), mean, rtol=1e-5)
    upper = laws.expected_shortfall(0.5, tail="upper")
    assert_allclose(upper, 2 * mean, rtol=1e-5)
    assert_allclose(laws.pdf([2]), 0.1 * RATES * np.exp(-2 * RATES), 1e-3)
    assert not laws.tail_mass.any() and (laws.mode() < 0.01).all()
    low, high = laws.limits("sf", [0, 5.99, 6])
    sf = laws.sf([0, 5.99, 6])
    assert_allclose(low, sf ** np.exp(Z * 0.2), atol=2e-4)
    assert_allclose(high, sf ** np.exp(-Z * 0.2), atol=2e-4)


def test_an_exponential_law_is_extrapolated_exactly():
    laws, t = exponential(extrapolate=True), np.array([5, 10, 30, 100])
    truth = stats.expon(scale=1 / RATES)
    assert_allclose(laws.sf(t), truth.sf(t), rtol=1e-4)
    assert_allclose(laws.pdf(t), truth.pdf(t), rtol=5e-3)
    assert_allclose(laws.hazard([30]), RATES)
    assert_allclose(laws.ppf([0.99, 1]), truth.ppf([0.99, 1]))
    assert_allclose(laws.mean(), 1 / RATES[:, 0], rtol=1e-5)
    assert_allclose(laws.restricted_mean(t), truth.cdf(t) / RATES, 1e-5)
    assert not laws.sf(np.inf).any()
    low, high = laws.limits("sf", t[1:])
    assert (np.diff(np.log(low) / np.log(high)) > 0).all()
    assert np.isnan(exponential().limits("sf", 30)).all()


def test_a_flat_tail_lasts_for_ever():
    axis = make_axis(0)
    flat = np.exp(-axis.edges.clip(max=1))[None]
    law = Distributions.assemble(
        axis, flat, recording=Recording(), extrapolate=True
    )
    assert_allclose(law.sf([20, np.inf]), np.exp(-1))
    assert law.mean() == law.ppf(0.9) == np.inf


def test_limits_of_an_exponential_law_are_exponential():
    laws = exponential()
    rates = RATES * np.exp(Z * 0.2 * np.array([1, -1]))[:, None, None]
    assert_allclose(laws.limits("sf", [4]), np.exp(-4 * rates), 1e-4)
    assert_allclose(laws.limits("cdf", [4]), -np.expm1(-4 * rates[::-1]), 1e-4)
    assert_allclose(laws.limits("ppf", [0.2]), -np.log(0.8) / rates, 1e-4)
    area = -np.expm1(-4 * rates) / rates
    assert_allclose(laws.limits("restricted_mean", [4]), area, 1e-4)


def random_laws(seed, step, extrapolate, n=3, n_bins=32):
    rng, axis = np.random.default_rng(seed), make_axis(step, n_bins)
    rises = rng.gamma(2, 0.02, (n, n_bins))
    atoms = np.sort(rng.choice([0, 2, 2.01, 3.3, 7, 10], seed % 4, False))
    return Distributions.assemble(
        axis,
        np.exp(-np.c_[np.zeros(n), rises].cumsum(axis=1)),
        recording=Recording(step, 0.0, atoms),
        atom_hazards=rng.choice([0, 0.1, 0.5, 1], (n, len(atoms))),
        errors=rng.uniform(0.2, 0.25, (n, n_bins + 1)),
        extrapolate=extrapolate,
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 10_000), st.sampled_from([0, 0.05, 1]), st.booleans())
def test_any_parts_give_a_proper_law(seed, step, extrapolate):
    laws = random_laws(seed, step, extrapolate)
    end = 30 if extrapolate else 10
    t = (np.arange(200 * end) + 0.5) / 200
    sf = laws.sf(t)
    assert (np.diff(sf) <= 0).all() and sf.min() >= 0 and sf.max() <= 1
    assert_allclose(sf.mean(1) * end, laws.restricted_mean(end), atol=1e-3)

    q = np.linspace(0.01, 0.99, 50)
    cuts = laws.ppf(q)
    reached, held = np.isfinite(cuts), np.nan_to_num(cuts, posinf=10)
    assert (laws.cdf(held) >= q - 1e-9)[reached].all()
    assert (laws.cdf(held - 1e-3) < q).all()
    assert (laws.cdf(held) < q)[~reached].all()
    if step:
        on_lattice = np.isclose(laws.recording.floor(held), held)
        assert (on_lattice | np.isin(held, laws.recording.atoms)).all()

    for kind, at in ("sf", t[::20]), ("ppf", q), ("restricted_mean", t[::99]):
        wide, narrow = laws.limits(kind, at), laws.limits(kind, at, 0.5)
        estimate = getattr(laws, kind)(at)
        nested = np.array([wide[0], narrow[0], estimate, narrow[1], wide[1]])
        assert (nested[:-1] <= nested[1:] + 1e-9).all()
        rising = -nested if kind == "sf" else nested
        assert (rising[..., :-1] <= rising[..., 1:] + 1e-9).all()


@pytest.mark.parametrize("kind", ["sf", "ppf", "restricted_mean"])
def test_own_points_and_blocks_of_rows(kind):
    laws, at = random_laws(3, 1.0, True, n=9000), np.array([0.7, 0.1, 0.95])
    own = np.random.default_rng(0).integers(0, 3, (9000, 2))
    table = np.array(laws.limits(kind, at))
    expected = np.take_along_axis(table, own[None], 2)
    assert_allclose(laws.limits(kind, at[own]), expected, atol=1e-12)
    assert_allclose(laws[-1].limits(kind, at), table[:, -1:], atol=1e-12)
    assert laws[:0].limits(kind, at)[0].shape == (0, 3)


def test_unknown_errors_are_bounded_by_their_neighbours():
    laws = exponential()
    laws.errors[:, 0], laws.errors[:, 1] = np.nan, np.inf
    assert_allclose(laws.limits("sf", 5), exponential().limits("sf", 5))


def test_ids_follow_the_rows_into_frames_and_plots():
    ids = pd.Index(["$a$", "b"], name="id")
    laws = exponential(1.0, [4], [0.5], ids=ids, label="cost in $")
    assert_array_equal(laws[::-1].to_frame().index, ["b", "$a$"])
    assert laws[1].ids.tolist() == ["b"] and exponential()[1].ids == [1]
    ax = laws.plot("sf", Figure().subplots())
    names = [text.get_text() for text in ax.get_legend().get_texts()]
    assert names == [r"id \$a\$", "id b"] and len(ax.collections) == 2
    assert ax.get_xlabel() == r"cost in \$"
    assert ax.lines[0].get_drawstyle() == "steps-post"
    assert ax.lines[0].get_xdata()[-1] == 10.5


def test_bad_parts_are_named():
    laws = exponential()
    with pytest.raises(InputError, match="no confidence limits"):
        Distributions(laws.axis, laws.survival).limits("sf", 1)
    with pytest.raises(InputError, match="kind is 'pdf'"):
        laws.limits("pdf", 1)
    with pytest.raises(InputError, match="atom_hazards is 2"):
        exponential(atoms=[1], p=[2])
    with pytest.raises(InputError, match="ids has shape"):
        exponential(ids=[1])
