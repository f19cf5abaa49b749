"""Measure how often limits cover, and how often true nulls are rejected."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import table
from benchmarks.varying.designs import (
    DESIGNS,
    FIRST_SEED,
    FRESH,
    NULLS,
    TUNING,
    censor,
    draw,
)
from benchmarks.varying.fits import estimator, functions

ROWS, BAND_RUNS, TEST_RUNS = 500, 200, 1000


def models(name, runs, censored=False, **options):
    """Yield a fit to each sample."""
    for seed in range(FIRST_SEED, FIRST_SEED + runs):
        X, y = draw(name, ROWS, seed)
        yield estimator(name, **options).fit(
            X, censor(y, seed) if censored else y
        )


def coverage(name, **options):
    """Mean and least coverage over the functions: pointwise, then whole."""
    truth, hits = DESIGNS[name].truth, []
    for model in models(name, BAND_RUNS, **options):
        for whole in False, True:
            curves = functions(name, model, simultaneous=whole)
            low, high = np.array([[c.low, c.high] for c in curves]).swapaxes(
                0, 1
            )
            hits.append((low <= truth) & (truth <= high))
    pointwise = np.mean(hits[::2], axis=(0, 2))
    whole = np.all(hits[1::2], axis=2).mean(axis=0)
    return pointwise.mean(), pointwise.min(), whole.mean(), whole.min()


def bands(functional, variants) -> str:
    """Tabulate the coverage of each design with three coefficients."""
    rows = [
        [name + " (fresh)" * (name in FRESH), label, *coverage(name, **more)]
        for name, design in (TUNING | FRESH).items()
        if bool(design.slope) == functional and len(design.coefficients) == 3
        for label, more in variants.items()
    ]
    header = [
        "pointwise",
        "its worst function",
        "simultaneous",
        "its worst function",
    ]
    return table(["design", "fit", *header], rows)


def sizes() -> str:
    """Tabulate the rejections of true hypotheses."""
    rows = []
    for name, design in NULLS.items():
        questions = [(1, "constant"), (None, "constant"), (2, "zero")]
        questions += [("curve", "zero")] * bool(design.slope)
        pvalues = [
            [model.test(*question).pvalue for question in questions]
            for model in models(name, TEST_RUNS)
        ]
        shares = np.mean(np.array(pvalues) < 0.05, axis=0).tolist()
        rows.append([name, *shares, *[None] * (4 - len(shares))])
    header = ["one constant", "all constant", "one zero", "slope zero"]
    return table(["responses", *header], rows)


def tables() -> Iterator[str]:
    """Yield the tables."""
    yield (
        f"Coverage of 95% limits by `PartiallyFunctionalRegressor`, in "
        f"{BAND_RUNS} samples of {ROWS} rows. Pointwise coverage is averaged "
        "along each function. The simultaneous coverage of one function has "
        "a standard error of about 0.015. Censored fits lose 30% of the "
        'responses; "hard" and "chirp" have unequal, heavy-tailed errors.'
    )
    yield bands(True, {"default": {}, "censored": {"censored": True}})
    yield (
        'The same for `VaryingCoefficientGLM`. In "overdispersed" the '
        "variance function is wrong."
    )
    yield bands(False, {"spline": {}, "local": {"method": "local"}})
    yield (
        f"The share of {TEST_RUNS:,} samples in which a 5% test rejects a "
        "true hypothesis; its standard error is 0.007. The first two rows "
        "are of the regressor, and the last three use a wrong variance "
        "function."
    )
    yield sizes()
