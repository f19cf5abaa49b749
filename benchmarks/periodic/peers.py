"""The methods we compare with: mgcv's `bam`, and Fourier regression by BIC."""

import tempfile
from pathlib import Path

import numpy as np
from scipy.linalg import solve_triangular

from benchmarks.harness import run_r
from benchmarks.periodic.designs import PHASES
from fdacens.core.blocks import sum_blocks
from fdacens.core.checks import Floats
from fdacens.periodic.basis import fourier_basis


def bam(t: Floats, series: list[Floats], red: bool) -> tuple[Floats, Floats]:
    """Return the CPU seconds of each first fit, and its curve at `PHASES`.

    If `red`, the curve is from a second fit, given the `rho` of the first.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "series")
        np.array([t % 1, *series]).tofile(path)
        run_r(Path(__file__).with_name("peers.R"), path, len(t), red)
        found = np.fromfile(path).reshape(len(series), -1)
    return found[:, 0], found[:, 1:]


def fourier_bic(t: Floats, series: list[Floats], most: int = 40) -> Floats:
    """Return least-squares curves at `PHASES`, with harmonics by BIC."""

    def products(t: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        basis = fourier_basis(t, most)
        return basis.T @ basis, basis.T @ y, (y * y).sum(axis=0)

    gram, sums, total = sum_blocks(
        products, t, np.transpose(series), size=4096
    )
    factor, n = np.linalg.cholesky(gram), len(t)
    terms = solve_triangular(factor, sums, lower=True)
    sizes = np.arange(1, len(gram) + 1)[:, None]
    bic = n * np.log(total - np.cumsum(terms**2, axis=0)) + np.log(n) * sizes
    terms *= sizes <= 2 * bic[::2].argmin(axis=0) + 1
    return (fourier_basis(PHASES, most) @ solve_triangular(factor.T, terms)).T
