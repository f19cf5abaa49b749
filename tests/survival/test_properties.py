"""What must hold of the default on any data."""

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fdacens import ConditionalDensity, FunctionalSurvival, make_target
from fdacens.datasets import make_survival
from fdacens.datasets.survival import SCENARIOS

quick = settings(
    max_examples=15, derandomize=True, deadline=None, phases=[Phase.generate]
)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@st.composite
def studies(draw):
    """Draw curves and times, often with heavy ties in both."""
    seed, n = draw(st.integers(0, 10**6)), draw(st.integers(5, 400))
    data = make_survival(
        n, draw(st.sampled_from(SCENARIOS)), random_state=seed
    )
    X, time = data.X[:, :: draw(st.sampled_from([1, 9, 30]))], data.time
    if draw(st.booleans()):
        X = X.round().clip(-1, 1)
    if draw(st.booleans()):
        time = (time * draw(st.sampled_from([1, 5]))).round()
    event = data.event | (time == time.min())
    return X, time, event, np.random.default_rng(seed)


def fitted(X, time, event, **options):
    y = make_target(time=time, event=event)
    return FunctionalSurvival(**options).fit(X, y)


@quick
@given(studies())
def test_laws_are_proper(study):
    X, time, event, rng = study
    new = np.vstack([X[:5], rng.normal(0, 30, (5, X.shape[1]))])
    models = fitted(X, time, event), ConditionalDensity().fit(X, time - 1)
    for model in models:
        laws = model.predict_distribution(new)
        times = laws.axis.to_time(np.linspace(0, laws.axis.n_bins, 3000))
        sf, density = laws.sf(times), laws.pdf(times)
        assert ((0 <= sf) & (sf <= 1)).all() and (density >= 0).all()
        assert (np.diff(sf) <= 1e-12).all()
        if not (laws.recording.step or laws.recording.atoms.size):
            mass = np.trapezoid(density, times) + laws.tail_mass
            assert_allclose(mass, 1, atol=2e-3)
    assert not laws.tail_mass.any()


@quick
@given(studies(), st.booleans())
def test_order_units_and_batch_change_nothing(study, positive):
    X, time, event, rng = study
    # Positive values also enter by their logarithms, which fix the origin.
    X, origin = (np.exp(X), 0) if positive else (X - 20, -3)
    times = np.linspace(0, time.max(), 9)
    model = fitted(X, time, event)
    together = model.predict_distribution(X).sf(times)
    alone = model.predict_distribution(X[[2]]).sf(times)
    assert_allclose(alone[0], together[2], atol=1e-9)

    rows = rng.permutation(len(X))
    other = fitted(X[rows] / 7 + origin, 365 * time[rows], event[rows])
    found = other.predict_distribution(X / 7 + origin).sf(365 * times)
    assert_allclose(found, together, atol=1e-6)
