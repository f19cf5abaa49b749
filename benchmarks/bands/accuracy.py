"""Measure the error of levels, and the coverage of bands."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import special, stats

from benchmarks.harness import table
from fdacens.bands.band import cdf_band
from fdacens.bands.exact.critical import Procedure
from fdacens.bands.exact.crossing import crossing_probability
from fdacens.bands.exact.methods import METHODS
from fdacens.bands.testing import gof_test

REFERENCE = Path(__file__).parents[2] / "tests/reference/bands_mpmath.json"
NAMES = {
    "lil": "lil",
    "lil_test": "lil-ecdf",
    "dw23": "duembgen-wellner",
    "bj": "berk-jones",
    "ell": "equal-local-levels",
    "hc": "higher-criticism",
    "ks": "ks",
}
LAWS = {
    "normal": stats.norm(),
    "exponential": stats.expon(),
    "Gumbel": stats.gumbel_r(),
    "Student's t, 3 (shape false)": stats.t(3),
    "lognormal (shape false)": stats.lognorm(1),
}


def digits() -> str:
    """Compare levels with values known to many digits."""
    known = json.loads(REFERENCE.read_text())
    pairs = {
        "160-digit determinants, the methods' bounds": [
            (
                Procedure(METHODS[NAMES[r["method"]]], r["n"]).level(
                    r["kappa"]
                ),
                r["level"],
            )
            for r in known["levels"]
        ],
        "160-digit determinants, uneven bounds": [
            (crossing_probability(r["a"], r["b"]), r["level"])
            for r in known["general"]
        ],
        "Smirnov's formula, n from 1,000 to 100,000": [
            (
                Procedure(METHODS["ks"], n, "less").level(kappa),
                special.smirnov(n, (kappa / (2 * n)) ** 0.5),
            )
            for n in (1000, 10_000, 100_000)
            for kappa in (3, 30, 300)
        ],
    }
    rows = []
    for name, values in pairs.items():
        found, truth = np.transpose(values)
        worst = np.abs(found / truth - 1).max()
        rows.append([name, len(truth), f"{truth.min():.0e}", f"{worst:.0e}"])
    return table(
        ["against", "cases", "smallest level", "largest relative error"], rows
    )


def extrapolation(n: int = 5_000_000) -> str:
    """Compute the true level of extrapolated 95% bands."""
    rows = []
    for name in "lil", "berk-jones", "ks":
        procedure = Procedure(METHODS[name], n)
        low, _ = procedure.limits(procedure.critical(0.05))
        rows.append([name, f"{n:,}", f"{crossing_probability(low[1:]):.5f}"])
    return table(["method", "n", "true level"], rows)


def shapes(rng: np.random.Generator, runs: int = 500) -> str:
    """Simulate coverage and width with and without the shape."""
    rows, p = [], (np.arange(200) + 0.5) / 200
    for name, law in LAWS.items():
        for n in 100, 1000:
            x, results = law.ppf(p), []
            for sample in law.rvs((runs, n), random_state=rng):
                raw, band = (
                    cdf_band(sample),
                    cdf_band(sample, shape="bi-log-concave"),
                )
                widths = [
                    np.diff(b.evaluate(x), axis=0).mean() for b in (band, raw)
                ]
                covers = raw.contains(law), band.contains(law)
                results.append(
                    [*covers, not band.feasible, widths[0] / widths[1]]
                )
            rows.append([name, f"{n:,}", *np.mean(results, axis=0)])
    header = ["law", "n", "coverage", "with the shape", "empty", "width ratio"]
    return table(header, rows)


def sizes(rng: np.random.Generator, runs: int = 1000, n: int = 150) -> str:
    """Simulate how often true nulls are rejected, beside SciPy's kstest."""
    normal, poisson = stats.norm(), stats.poisson(3)
    draws = rng.normal(size=(runs, n))
    cases = {
        "normal": (draws, normal, normal),
        "normal, rounded to 0.5": (np.round(2 * draws) / 2, normal, normal),
        "Poisson, mean 3": (rng.poisson(3, (runs, n)), poisson, poisson),
        "normal, fitted": (stats.zscore(draws, axis=1), stats.norm, normal),
    }
    rows = []
    for name, (samples, null, frozen) in cases.items():
        ours = [
            gof_test(x, null, n_resamples=19, random_state=rng).pvalue
            for x in samples
        ]
        theirs = stats.ks_1samp(samples, frozen.cdf, axis=1).pvalue
        rows.append(
            [name, *np.mean(np.round([ours, theirs], 12) <= 0.05, axis=1)]
        )
    return table(["true null", "`gof_test`", "SciPy's `kstest`"], rows)


def tables() -> Iterator[str]:
    """Yield the tables."""
    rng = np.random.default_rng(2027)
    yield "Crossing probabilities against values from other programs."
    yield digits()
    yield "Above a million observations the critical value is extrapolated."
    yield extrapolation()
    yield (
        "95% bands, 500 samples a row (standard error 0.01). The width ratio "
        "compares the bi-log-concave band with the raw one, averaged over the "
        "law; an empty band keeps the raw limits, and counts as not covering."
    )
    yield shapes(rng)
    yield (
        "Rejections at 5%, n = 150, 1,000 samples a row (standard error "
        "0.007). `kstest` is not meant for the last three cases, but is often "
        "used there."
    )
    yield sizes(rng)
