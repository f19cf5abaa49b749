"""Compare squared errors with those of mgcv, refund and locfit."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import table
from benchmarks.varying.designs import DESIGNS, FIRST_SEED, FRESH, TUNING
from benchmarks.varying.fits import ours, peer
from fdacens.datasets.real import load_tecator
from fdacens.varying.functional.regressor import PartiallyFunctionalRegressor

REFERENCE = Path(__file__).parents[2] / "tests/reference"
RUNS, MANY_RUNS = {500: 40, 10_000: 8}, {500: 4, 10_000: 2}


def cases(functional):
    """Each design and size, with the seeds and a label."""
    for name, design in (TUNING | FRESH).items():
        if bool(design.slope) == functional:
            many = len(design.coefficients) > 3
            for n, runs in (MANY_RUNS if many else RUNS).items():
                label = name + " (fresh)" * (name in FRESH)
                yield name, n, range(FIRST_SEED, FIRST_SEED + runs), label


def with_means(rows):
    """Add a row with the mean of each column of ratios."""
    columns = zip(*(row[2:] for row in rows), strict=True)
    means = [np.mean([x for x in c if x is not None]) for c in columns]
    return [*rows, ["mean", None, *means]]


def functional() -> str:
    """Score the slope and the coefficients of the regressor."""
    rows = []
    for name, n, seeds, label in cases(True):
        fits = [peer("bam_chol", name, n, seeds), ours(name, n, seeds)]
        if n == 500 and len(DESIGNS[name].coefficients) == 3:
            fits.append(ours(name, n, seeds, method="ols"))
            fits += [peer(each, name, n, seeds) for each in ("gam", "pfr")]
        errors = [fit.errors(name) for fit in fits]
        base, *parts = (
            np.array([e[:, :-1].sum(), e[:, -1].sum()]) for e in errors
        )
        ratios = np.ravel([part / base for part in parts]).tolist()
        rows.append([label, n, *ratios, *[None] * (8 - len(ratios))])
    methods = "default", "`ols`", "gam", "pfr"
    header = [f"{m}: {part}" for m in methods for part in ("coef.", "slope")]
    return table(["design", "n", *header], with_means(rows))


def generalized() -> str:
    """Score the coefficients of the generalized model."""
    rows = []
    for name, n, seeds, label in cases(False):
        design, fits = DESIGNS[name], {"spline": ours(name, n, seeds)}
        if len(design.coefficients) == 3:
            fits["local"] = ours(name, n, seeds, method="local")
            if n == 500:
                fits["gam"] = peer("gam", name, n, seeds)
            if n == 500 and design.family != "tweedie":
                fits["locfit"] = peer("locfit", name, n, seeds)
        base = peer("bam", name, n, seeds).errors(name).sum()
        ratios = {k: fit.errors(name).sum() / base for k, fit in fits.items()}
        rows.append(
            [label, n, *map(ratios.get, ("spline", "local", "gam", "locfit"))]
        )
    header = ["design", "n", "spline", "local", "gam", "locfit"]
    return table(header, with_means(rows))


def tecator() -> str:
    """Predict the last 43 samples from the first 172."""
    known = json.loads((REFERENCE / "vcpflm_mgcv_tecator.json").read_text())
    X = load_tecator()
    fat = X.pop("fat")
    predictions = {
        f"`{method}`": PartiallyFunctionalRegressor(
            index="water", method=method
        )
        .fit(X[:172], fat[:172])
        .predict(X[172:])
        for method in ("penalized", "ols")
    }
    predictions["gam"] = known["full"]["test_prediction"]
    restarted = known["full_restarted"]["test_prediction"]
    predictions["gam, restarted at the better optimum"] = restarted
    errors = {
        k: np.sqrt(np.mean((fat[172:] - v) ** 2))
        for k, v in predictions.items()
    }
    return table(["method", "test RMSE"], errors.items())


def tables() -> Iterator[str]:
    """Yield the tables."""
    yield (
        "`PartiallyFunctionalRegressor`: integrated squared error over that "
        "of mgcv's `bam` with 25 cubic splines a function, on the same "
        "samples; lower is better. `gam` and refund's `pfr` keep their "
        "default basis. There are 40 samples at n = 500 and 8 at 10,000 (4 "
        "and 2 with 20 covariates). No default was tuned on a fresh design."
    )
    yield functional()
    yield (
        "`VaryingCoefficientGLM`, likewise, over `bam(discrete=TRUE)`. locfit "
        "is a local quadratic at the best of seven spans by GCV."
    )
    yield generalized()
    yield (
        "Tecator: fat on the spectrum and on protein, varying with water. "
        "The predictions of `gam` are the stored ones of the tests."
    )
    yield tecator()
