"""Fit a design by our estimators or by a peer in R, and score the result."""

import json
import os
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.harness import run_r
from benchmarks.varying.designs import DESIGNS, GRID, TRAPEZOID, draw


class Runs(NamedTuple):
    """Estimates of shape (runs, functions, grid), and the CPU time of each."""

    estimates: np.ndarray
    seconds: np.ndarray

    def errors(self, name):
        """The integrated squared error of each run and function."""
        return (self.estimates - DESIGNS[name].truth) ** 2 @ TRAPEZOID


def estimator(name, **options):
    """The estimator that a user would build for a design."""
    from fdacens.varying.functional.regressor import (
        PartiallyFunctionalRegressor,
    )
    from fdacens.varying.quasi.glm import VaryingCoefficientGLM

    design = DESIGNS[name]
    if design.slope:
        scalars = list(range(1, len(design.coefficients)))
        return PartiallyFunctionalRegressor(
            index=0, scalars=scalars, grid=GRID, **options
        )
    if design.family == "tweedie":
        options = {"variance": 1.5} | options
    return VaryingCoefficientGLM(family=design.family, **options)


def functions(name, model, **options):
    """Every function of a fitted model, in the order of the truth."""
    design = DESIGNS[name]
    terms = ["intercept", *range(1, len(design.coefficients))]
    curves = [model.coef_function(term, GRID, **options) for term in terms]
    if design.slope:
        curves.append(model.slope_function(GRID, **options))
    return curves


def ours(name, n, seeds, **options):
    """Fit each sample, with standard errors, after one untimed fit."""
    estimator(name, **options).fit(*draw(name, 500, 0))
    estimates, seconds = [], []
    for seed in seeds:
        X, y = draw(name, n, seed)
        start = time.process_time()
        curves = functions(name, estimator(name, **options).fit(X, y))
        seconds.append(time.process_time() - start)
        estimates.append([curve.estimate for curve in curves])
    return Runs(np.array(estimates), np.array(seconds))


def peer(program, name, n, seeds):
    """Fit the same samples in R; ``RSCRIPT_REFUND`` may name an R for pfr."""
    design = DESIGNS[name]
    sizes = n, len(design.coefficients) - 1, len(GRID) if design.slope else 0
    other = os.environ.get("RSCRIPT_REFUND") if program == "pfr" else None
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, {"RSCRIPT": other} if other else {}),
    ):
        for seed in seeds:
            X, y = draw(name, n, seed)
            np.vstack([y, X.T]).tofile(f"{folder}/{seed:06}")
        del X
        script = Path(__file__).with_name("peers.R")
        runs = json.loads(
            run_r(script, folder, program, design.family, *sizes)
        )
    return Runs(
        np.array([run["estimate"] for run in runs]),
        np.array([run["seconds"] for run in runs]),
    )
