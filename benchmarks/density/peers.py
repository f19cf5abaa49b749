"""Other tools' answers to a task, each tuned on the training subjects.

Set ``PEER_CACHE`` to a folder to keep their predictions between runs of the
accuracy benchmarks. Empty it after changing or upgrading a peer.
"""

import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Memory
from scipy.special import ndtr
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, DotProduct, WhiteKernel
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

from benchmarks.density.tasks import Task, brier_losses
from benchmarks.harness import run_r, timed
from fdacens.core.checks import Bools, Floats
from fdacens.core.curves import quadrature_weights

Timed = list[tuple[Floats, float]]
DESCRIPTION = (
    "The peers are Kaplan-Meier (KM); scikit-survival's Cox model (size by "
    "AIC) and random forest (leaf size by holdout), each on up to 10 "
    "principal components; and mgcv's Cox model, with a linear functional "
    "term or additive in 6 components. Each row shows the best of the three "
    "Cox models, picked afterwards."
)
FOLDS = 5


def components(task: Task, most: int) -> tuple[Floats, Floats]:
    """Return scalars and scores, standardised; training rows, then new."""
    n = len(task.X)
    *curves, scalars = task.split(np.r_[task.X, task.X_new])
    parts = [
        curve * np.sqrt(quadrature_weights(grid))
        for curve, grid in zip(curves, task.grids, strict=True)
    ]
    joined = np.hstack([part / part[:n].var(0).sum() ** 0.5 for part in parts])
    pca = PCA(min(most, joined.shape[1]), svd_solver="covariance_eigh")
    shares = pca.fit(joined[:n]).explained_variance_ratio_
    table = np.c_[scalars, pca.transform(joined)[:, shares > 1e-11]]
    table = (table - table[:n].mean(0)) / table[:n].std(0)
    return table[:, : scalars.shape[1]], table[:, scalars.shape[1] :]


def features(task: Task, most: int = 10) -> list[Floats]:
    """Return the training and the new table for a tool that takes columns."""
    return np.split(np.hstack(components(task, most)), [len(task.X)])


def steps(knots: Floats, survival: Floats, times: Floats) -> Floats:
    """Read rows of step curves that start at 1."""
    padded = np.c_[np.ones(len(survival)), survival]
    return padded[:, np.searchsorted(knots, times, "right")]


def predicted(model: Any, table: Floats, times: Floats) -> Floats:
    """Return a scikit-survival model's survival at `times`."""
    survival = model.predict_survival_function(table, return_array=True)
    return steps(model.unique_times_, survival, times)


def partial_likelihood(risk: Floats, time: Floats, event: Bools) -> float:
    """Return Cox's log partial likelihood."""
    order = np.argsort(-time)
    at_risk = np.logaddexp.accumulate(risk[order])
    return float((risk[order] - at_risk) @ event[order])


def kaplan_meier(task: Task) -> Floats:
    """One curve for everybody."""
    knots, survival = kaplan_meier_estimator(task.event, task.time)
    return steps(knots, survival[None], task.times).repeat(len(task.X_new), 0)


def cox(task: Task) -> Floats:
    """A Cox model on as many components as AIC chooses."""
    (train, new), y = features(task), Surv.from_arrays(task.event, task.time)
    n_scalars = task.split(task.X)[-1].shape[1]
    sizes = np.minimum(
        n_scalars + np.array([1, 2, 3, 4, 6, 8, 10]), len(train.T)
    )
    fits = {
        size: CoxPHSurvivalAnalysis(alpha=0.1).fit(train[:, :size], y)
        for size in np.unique(sizes)
    }

    def merit(size: int) -> float:
        risk = fits[size].predict(train[:, :size])
        return partial_likelihood(risk, task.time, task.event) - size

    size = max(fits, key=merit)
    return breslow(task, fits[size].predict(np.r_[train, new][:, :size]))


def forest(task: Task) -> Floats:
    """100 trees; times are rounded up to those asked for, to be faster."""
    train, new = features(task)
    ceilings = np.r_[task.times, 2 * task.times[-1]]
    y = Surv.from_arrays(
        task.event, ceilings[task.times.searchsorted(task.time)]
    )
    held = np.arange(len(train)) % 4 == 0
    grow = partial(RandomSurvivalForest, max_features=0.5, random_state=0)

    def loss(leaf: int) -> float:
        model = grow(30, min_samples_leaf=leaf).fit(train[~held], y[~held])
        sf = predicted(model, train[held], task.times)
        return brier_losses(
            task.time[held], task.event[held], sf, task.times
        ).mean()

    model = grow(100, min_samples_leaf=min((4, 12, 36), key=loss))
    return predicted(model.fit(train, y), new, task.times)


def summaries(curves: Floats, n: int) -> Floats:
    """Return components, window means, extremes, spread and roughness."""
    pca = PCA(min(8, curves.shape[1]), svd_solver="covariance_eigh")
    return np.column_stack(
        [
            pca.fit(curves[:n]).transform(curves),
            *(part.mean(1) for part in np.array_split(curves, 5, axis=1)),
            *(f(curves, axis=1) for f in (np.mean, np.std, np.min, np.max)),
            curves[:, [0, -1]],
            np.abs(np.diff(curves)).mean(1),
        ]
    )


def elastic_net(task: Task) -> Floats:
    """A Cox model on summaries; its penalty is cross-validated."""
    n, y = len(task.X), Surv.from_arrays(task.event, task.time)
    *curves, scalars = task.split(np.r_[task.X, task.X_new])
    table = np.hstack([*(summaries(each, n) for each in curves), scalars])
    table = StandardScaler().fit(table[:n]).transform(table)
    net = partial(CoxnetSurvivalAnalysis, l1_ratio=0.5, tol=1e-5)
    path = net(n_alphas=30, alpha_min_ratio=0.005).fit(table[:n], y)
    merits = np.zeros(len(path.alphas_))
    for kept in np.arange(n) % FOLDS != np.arange(FOLDS)[:, None]:
        fold = net(alphas=path.alphas_).fit(table[:n][kept], y[kept])
        gains = [
            partial_likelihood(risk, task.time, task.event)
            - partial_likelihood(risk[kept], task.time[kept], task.event[kept])
            for risk in (table[:n] @ fold.coef_).T
        ]
        # A path stops early once its fit no longer changes.
        merits += np.pad(gains, (0, len(merits) - len(gains)), "edge")
    return breslow(task, table @ path.coef_[:, merits.argmax()])


def least_squares(task: Task) -> Floats:
    """Partial least squares, with normal errors of the held-out size."""

    def error(size: int) -> float:
        model = PLSRegression(size)
        held = cross_val_predict(model, task.X, task.time, cv=FOLDS)
        return float(np.sqrt(np.mean((held - task.time) ** 2)))

    spread, size = min((error(size), size) for size in range(1, 21))
    mean = PLSRegression(size).fit(task.X, task.time).predict(task.X_new)
    return ndtr(np.subtract.outer(mean, task.times) / spread)


def gaussian_process(task: Task) -> Floats:
    """Linear and Gaussian kernels, tuned by marginal likelihood."""
    train, new = features(task)
    kernel = 1.0 * RBF(3.0) + 0.1 * DotProduct(1, "fixed") + WhiteKernel(0.1)
    model = GaussianProcessRegressor(kernel, normalize_y=True)
    mean, spread = model.fit(train, task.time).predict(new, return_std=True)
    return ndtr(np.subtract.outer(mean, task.times) / spread[:, None])


def in_r(method: str, jobs: Sequence[Sequence[Floats]]) -> Timed:
    """Run one method of ``peers.R`` on several lists of matrices."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(k)) for k in range(len(jobs))]
        for path, matrices in zip(paths, jobs, strict=True):
            np.concatenate(
                [np.r_[m.shape, m.ravel()] for m in matrices]
            ).tofile(path)
        run_r(Path(__file__).with_suffix(".R"), method, *paths)
        return [(out[1:], float(out[0])) for out in map(np.fromfile, paths)]


def mgcv_matrices(method: str, task: Task) -> list[Floats]:
    """Return the arguments of `linear` or `additive` in ``peers.R``."""
    outcome = np.c_[task.time, task.event]
    if method == "additive":
        return [outcome, *components(task, 6)]
    *curves, scalars = task.split(np.r_[task.X, task.X_new] - task.X.mean(0))
    matrices = [outcome, scalars]
    for curve, grid in zip(curves, task.grids, strict=True):
        matrices += [grid[None], curve * quadrature_weights(grid)]
    return matrices


def breslow(task: Task, predictor: Floats) -> Floats:
    """Turn a Cox model's linear predictors into new subjects' survival.

    scikit-survival's own curves break down when risks are as widely spread
    as on Tecator, which would flatter us, so its models use this too.
    """
    n = len(task.X)
    risk = np.exp(np.clip(predictor - np.median(predictor), -300, 300))
    knots, knot = np.unique(task.time, return_inverse=True)
    at_risk = np.bincount(knot, risk[:n])[::-1].cumsum()[::-1]
    baseline = np.r_[0, np.cumsum(np.bincount(knot, task.event) / at_risk)]
    return np.exp(
        -np.outer(risk[n:], baseline[knots.searchsorted(task.times, "right")])
    )


def mgcv(method: str, tasks: Sequence[Task]) -> Timed:
    """A Cox model by mgcv; only its fit and linear predictors are timed."""
    results = in_r(method, [mgcv_matrices(method, task) for task in tasks])
    return [
        (breslow(task, predictor), seconds)
        for task, (predictor, seconds) in zip(tasks, results, strict=True)
    ]


def in_python(peer: Callable[[Task], Floats], tasks: Sequence[Task]) -> Timed:
    """Time a Python peer on each task, without its warnings."""
    with warnings.catch_warnings(action="ignore"):
        return [timed(partial(peer, task), 1) for task in tasks]


PEERS: dict[str, Callable[[Sequence[Task]], Timed]] = {
    "Kaplan-Meier": partial(in_python, kaplan_meier),
    "Cox": partial(in_python, cox),
    "mgcv linear": partial(mgcv, "linear"),
    "mgcv additive": partial(mgcv, "additive"),
    "forest": partial(in_python, forest),
    "elastic net": partial(in_python, elastic_net),
    "PLS": partial(in_python, least_squares),
    "Gaussian process": partial(in_python, gaussian_process),
}
KINDS = {
    "KM": ("Kaplan-Meier",),
    "Cox models": ("Cox", "mgcv linear", "mgcv additive"),
    "forest": ("forest",),
}
UNCENSORED = "PLS", "Gaussian process"


@Memory(os.environ.get("PEER_CACHE") or None, verbose=0).cache
def peer_survival(name: str, tasks: Sequence[Task]) -> list[Floats]:
    """Return one peer's survival predictions for each task."""
    return [survival for survival, _ in PEERS[name](tasks)]
