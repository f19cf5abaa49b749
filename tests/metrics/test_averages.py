"""Influences against numerical derivatives of a literal weighted mean."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fdacens.core.outcome import Outcome
from fdacens.metrics.averages import CensoredMeans


def literal_mean(time, event, values, t, counts):
    def staying(s):
        leaving = counts @ ((time == s) & ~event)
        return 1 - leaving / (leaving + counts @ (time > s))

    total, steps = 0, np.unique(time[~event])
    for i in np.flatnonzero(event | (time > t)):
        passed = steps[(steps <= t[i]) & (steps < time[i])]
        total += counts[i] * values[i] / np.prod([*map(staying, passed)])
    return total / counts.sum()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 999), st.integers(1, 15))
def test_influence_is_the_derivative(seed, n):
    rng = np.random.default_rng(seed)
    time, t = rng.integers(0, 6, (2, n)) * 1.0
    sample = time, rng.random(n) < 0.6, rng.normal(size=n), t
    score = CensoredMeans(Outcome(*sample[:2])).mean(*sample[2:])
    value = literal_mean(*sample, np.ones(n))
    nudged = [literal_mean(*sample, c) for c in 1 + 1e-6 * np.eye(n)]
    assert_allclose(score.value, value, atol=1e-12)
    assert_allclose(
        score.influence, np.subtract(nudged, value) / 1e-6, 0, 1e-5
    )
