"""The shortcuts for large tables, against the long way round."""

from dataclasses import replace
from functools import partial

import dask.array as da
import numpy as np
import pytest
from scipy.stats import chi2

from fdacens.core.outcome import Outcome
from fdacens.datasets import make_survival
from fdacens.distributions.axis import fit_axis
from fdacens.inputs.layout import fit_layout
from fdacens.survival import newton, refit
from fdacens.survival.batches import Batch, Batches
from fdacens.survival.cox import fit_guide, smooth_baseline
from fdacens.survival.exposure import bin_lifetimes
from fdacens.survival.features import fit_features
from fdacens.survival.index_search import add_indices, refine
from fdacens.survival.indices import Surface
from fdacens.survival.mixture import Sizes, extend_mixture, fit_mixture

N, SAMPLED = 16_384, 2


class Study:
    """Binned subjects, of whom the first `SAMPLED` batches are the sample."""

    def __init__(self, scenario):
        data = make_survival(N, scenario)
        self.features = fit_features(data.X, fit_layout(data.X).layout)
        axis = fit_axis(Outcome(data.time, data.event), 16, lifetime=True)
        binned = bin_lifetimes(Outcome(data.time, data.event), axis)
        self.batch = Batch(self.features(data.X), *binned)
        self.rows = self.as_rows(self.batch)
        self.sample = self.rows.head(SAMPLED)
        self.growth = N / len(self.sample)
        self.baseline = smooth_baseline(self.sample, 8)

    @staticmethod
    def as_rows(batch):
        columns = tuple(part.T for part in batch)
        return Batches(columns, lambda *parts: Batch(*(p.T for p in parts)))


@pytest.fixture(scope="module")
def study():
    return Study("nonlinear")


@pytest.fixture(scope="module")
def mixture(study):
    sizes = Sizes(bins=16, times=8)
    return fit_mixture(study.sample, study.features, sizes, guided=True)


@pytest.fixture(autouse=True)
def any_sample_is_ample(monkeypatch):
    monkeypatch.setattr(refit, "AMPLE_SAMPLE", 0)


def value(fit, rows):
    return newton.likelihood_of(fit.model, rows)(fit.coef, 0).value


def counted(rows):
    """Return the rows, and a list that grows by one with each pass."""
    passes = []

    class Counted(Batches):
        def sum(self, func):
            passes.append(func)
            return super().sum(func)

    return Counted(rows.arrays, rows.read), passes


def test_one_pass_gains_most_of_what_a_full_fit_does(study, mixture):
    first, (rows, passes) = mixture.models[-1].fit, counted(study.rows)
    carried = refit.refit(first, study.sample, rows, study.growth)
    full = newton.maximise(
        first.model, first.coef, first.variances, study.rows
    )
    start, ours, best = (value(f, study.rows) for f in (first, carried, full))
    assert len(passes) == 1
    assert ours - start > 0.75 * (best - start) > 20


def test_subjects_unlike_any_in_the_sample_do_not_derail_it():
    study = Study("linear_ph")
    first = fit_guide(study.sample, study.features, study.baseline)
    slopes = first.coef[: len(study.batch.features)]
    z, events, exposure = (part.copy() for part in study.batch)
    z[:, -3:] = 8 * slopes[:, None] / (slopes @ slopes)
    events[:, -3:], exposure[:, -3:] = 0, 1
    rows = study.as_rows(Batch(z, events, exposure))
    assert first.expected(Batch(z, events, exposure)).sum(axis=0)[-1] > 10_000
    rows, passes = counted(rows)
    carried = refit.refit(first, study.sample, rows, study.growth)
    n_passes, exact = (
        len(passes),
        fit_guide(rows, study.features, study.baseline),
    )
    assert n_passes < len(passes) - n_passes
    assert value(carried, study.rows) > value(exact, study.rows)


def test_the_tamed_likelihood_has_the_tamed_gradient(study, mixture):
    fit = mixture.models[-1].fit
    z, events, exposure = (part[:, :200].copy() for part in study.batch)
    exposure[:, :20] *= np.geomspace(1, 1e5, 20)
    at = partial(
        refit._with_surprises, fit.model, batch=Batch(z, events, exposure)
    )
    step = 1e-7 * np.random.default_rng(0).normal(size=len(fit.coef))
    rise = (at(fit.coef + step)[0] - at(fit.coef - step)[0]) / 2
    assert rise == pytest.approx(at(fit.coef)[1] @ step, rel=1e-3)


def test_dask_rows_give_the_same_refit(study, mixture):
    first, arrays = mixture.models[-1].fit, study.rows.arrays
    lazy = replace(
        study.rows, arrays=(da.from_array(arrays[0], (3000, -1)), *arrays[1:])
    )
    plain, shared = (
        refit.refit(first, study.sample, rows, study.growth).coef
        for rows in (study.rows, lazy)
    )
    assert shared == pytest.approx(plain, abs=1e-8)


def test_a_finer_surface_starts_from_the_same_hazards(
    study, mixture, monkeypatch
):
    coarse = mixture.models[-1].fit
    fine = Surface(coarse.model.surface.baseline, 13, 5, 4)
    monkeypatch.setattr("fdacens.survival.newton.HALVINGS", 0)
    unmoved = refine(coarse, fine, study.sample)
    assert len(unmoved.coef) > len(coarse.coef)
    assert unmoved.expected(study.batch) == pytest.approx(
        coarse.expected(study.batch)
    )


def test_a_fit_to_noise_gives_up_and_loses_little(study, mixture, monkeypatch):
    last = mixture.models[-1].fit
    old = newton.maximise(last.model, last.coef, last.variances, study.rows)
    inputs, surface = old.model.inputs, old.model.surface
    noise = 1e-3 * np.eye(len(inputs.mean))[[5]]
    monkeypatch.setattr(newton, "TOLERANCE", -np.inf)

    def fitted():
        rows, passes = counted(study.rows)
        fit = add_indices(old, inputs, surface, noise, rows, 9)
        return value(fit, study.rows), len(passes), len(fit.coef)

    early, few, size = fitted()
    monkeypatch.setattr(newton, "IDLE", -np.inf)
    late, many, _ = fitted()
    assert few < many / 2
    # By Wilks, coefficients fitted to noise gain at most half a chi-square.
    assert late - early < chi2.isf(1e-3, size - len(old.coef)) / 2


@pytest.mark.parametrize(
    ("growth", "before", "after"),
    [
        (8, [0.1, 0.5, 0.4, 0], [0.1, 0, 0.9, 0]),
        (2, [0.1, 0.5, 0.4, 0], [0.1, 0.5, 0.4, 0]),
        (8, [0, 0.9, 0.1, 0], [0, 0.9, 0.1, 0]),
        (8, [0, 0, 0.95, 0.05], [0, 0, 1, 0]),
        (8, [0, 0, 0.9, 0.1], [0, 0, 0.9, 0.1]),
    ],
)
def test_weights_after_the_refit(study, mixture, growth, before, after):
    models = [mixture.models[0], mixture.models[-1], mixture.models[-1]]
    rest = len(mixture.weights) - len(mixture.models) - 1
    given = replace(mixture, models=models, weights=np.pad(before, (0, rest)))
    found = extend_mixture(given, study.sample, study.sample, growth).weights
    assert found == pytest.approx(np.pad(after, (0, rest)))
