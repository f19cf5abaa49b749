"""Seeded random survival problems, each with its true laws.

A seed sets the curves, their effect, the law, the censoring and the sample
size. The law depends on the curves as recorded, so the least error is zero.
Seeds below 1,000 are for tuning.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr

from benchmarks.density.random_curves import Curves, draw_curves, log_uniform
from benchmarks.density.random_effects import (
    REFERENCE,
    bent,
    draw_effect,
    linear,
    pick,
    standard,
)
from benchmarks.density.tasks import Task
from fdacens.core.checks import Bools, Floats

Survival = Callable[[Floats], Floats]
STREAM, SIZES, N_NEW, N_TIMES = 20270102, (100, 3000), 400, 40
NEW, TRAIN = (
    slice(REFERENCE, REFERENCE + N_NEW),
    slice(REFERENCE + N_NEW, None),
)
COX, COX_SHARE, NO_SIGNAL, NEVER = "linear Cox", 0.3, "no signal", 1e3
# The chance of each choice, in a problem that is not a linear Cox model.
FAMILIES = {
    "linear": 0.12,
    "level": 0.16,
    "summary": 0.2,
    "unlisted": 0.12,
    "bent": 0.16,
    "interaction": 0.1,
    "treatment": 0.09,
    NO_SIGNAL: 0.05,
}
SECOND_FAMILIES = {
    "linear": 0.55,
    "level": 0.15,
    "summary": 0.15,
    "bent": 0.15,
}
LAWS = {"ph": 0.3, "aft": 0.25, "waning": 0.15, "cure": 0.15, "spread": 0.15}


@dataclass(frozen=True)
class Problem:
    """A task, and the truth behind it.

    ``sf`` maps times of shape (k,) or (n, 1) to the new subjects' survival.
    ``lifetime`` holds the training times before censoring; it is None if
    some subjects never have the event.
    """

    task: Task
    family: str
    sf: Survival
    lifetime: Floats | None

    def survival_error(self, sf: Floats) -> float:
        """Return 1000 times the mean squared error of survival."""
        return 1000 * float(np.mean((sf - self.sf(self.task.times)) ** 2))


@dataclass(frozen=True)
class Law:
    """A law of lifetimes whose median is near 1, given two indices."""

    kind: str
    shape: float
    baseline: int
    width: float
    fading: float
    cured: float
    normal: bool

    @classmethod
    def draw(cls, rng: Generator, kind: str) -> "Law":
        """Draw the constants."""
        return cls(
            kind,
            shape=log_uniform(rng, 0.7, 2.5),
            baseline=int(rng.integers(4)),
            width=rng.uniform(0.4, 1),
            fading=log_uniform(rng, 0.2, 1),
            cured=rng.uniform(-1.2, 0.3),
            normal=rng.random() < 0.5,
        )

    def cumulative_hazard(self, t: Floats) -> Floats:
        """Return a Weibull, Gompertz, bathtub or log-logistic baseline."""
        shape = self.shape
        match self.baseline:
            case 0:
                return 0.7 * t**shape
            case 1:
                growth = np.expm1(np.minimum(shape * t / 2, 50))
                return 0.7 * growth / np.expm1(shape / 2)
            case 2:
                return 0.5 * t ** (1 + shape) - 0.2 * np.expm1(-5 * t)
        return np.log1p(t ** (1 + shape))

    def sf(self, risk: Floats, second: Floats, t: Floats) -> Floats:
        """Return survival, a row a subject."""
        risk, second = risk[:, None], second[:, None]
        total = self.cumulative_hazard(t)
        match self.kind:
            case "ph":
                return np.exp(-total * np.exp(risk))
            case "waning":
                early = -self.fading * np.expm1(-total / self.fading)
                late = (total - early) * np.exp(0.4 * second)
                return np.exp(-early * np.exp(1.3 * risk) - late)
            case "cure":
                ill = expit(1.4 * risk - self.cured)
                return 1 + ill * np.expm1(-2 * total * np.exp(0.5 * second))
        # Accelerated failure times; `second` is zero unless they spread.
        z = -np.log(t) / self.width - 0.85 * risk
        z = z / np.exp(0.4 * np.tanh(second))
        return ndtr(z) if self.normal else expit(1.7 * z)


def choose(rng: Generator, chances: dict[str, float]) -> str:
    """Draw a key with its chance."""
    return str(rng.choice(list(chances), p=list(chances.values())))


def draw_scalars(rng: Generator, family: str, frailty: Floats) -> Floats:
    """Draw up to five binary, normal or log-normal columns."""
    n, treated = len(frailty), family == "treatment"
    count = max(int(rng.integers(6)), int(treated))
    scalars = 0.3 * frailty + rng.standard_normal((n, count))
    for j, kind in enumerate(rng.choice(3, count, p=[0.35, 0.5, 0.15])):
        if treated and j == 0:
            scalars[:, j] = rng.random(n) < 0.5
        else:
            z, cut = scalars[:, j], rng.uniform(-0.8, 0.8)
            scalars[:, j] = (z > cut, z, np.exp(0.6 * z))[kind]
    return scalars


def draw_risk(
    rng: Generator, family: str, curves: Sequence[Curves], scalars: Floats
) -> Floats:
    """Add a main effect, perhaps a weaker one, and those of some scalars."""
    risk = draw_effect(rng, family, curves, scalars)
    if rng.random() < 0.2 + 0.2 * len(curves):
        other = COX if family == COX else choose(rng, SECOND_FAMILIES)
        effect = draw_effect(rng, other, curves, scalars)
        risk = risk + rng.choice([-1, 1]) * rng.uniform(0.3, 1) * effect
    for column in scalars.T[rng.random(scalars.shape[1]) < 0.6]:
        effect = standard(column)
        if family != COX and rng.random() < 0.2:
            effect = bent(rng, effect)
        risk = risk + rng.normal(0, 0.5) * effect
    strength = log_uniform(rng, 0.4, 1.8) * (family != NO_SIGNAL)
    return strength * rng.choice([-1, 1]) * standard(risk)


def draw_second(
    rng: Generator, law: str, risk: Floats, curves: Sequence[Curves]
) -> Floats:
    """Draw the index that sets the late hazard, the speed or the spread."""
    choices = (
        ["same", "other"] if law == "spread" else ["none", "same", "other"]
    )
    match "none" if law in ("ph", "aft") else rng.choice(choices):
        case "same":
            return standard(risk)
        case "other":
            return linear(rng, pick(rng, curves))
    return np.zeros_like(risk)


def draw_lifetimes(rng: Generator, sf: Survival, n: int) -> Floats:
    """Invert survival by bisection; the longest lives stop above `NEVER`."""
    level = rng.random((n, 1))
    low, high = np.full((n, 1), -14.0), np.full((n, 1), 7.0)
    for _ in range(36):
        middle = (low + high) / 2
        later = sf(np.exp(middle)) > level
        low, high = np.where(later, middle, low), np.where(later, high, middle)
    return np.exp(high[:, 0])


def censor(rng: Generator, life: Floats, sick: Floats) -> tuple[Floats, Bools]:
    """Censor by staggered entry and by drop-out, which may follow `sick`."""
    share, dependent = rng.uniform(0.1, 0.7), rng.random() < 0.3
    dropout = rng.exponential(size=len(life)) * np.exp(-0.6 * dependent * sick)
    dropout *= rng.uniform(1, 4)
    stop = np.minimum(dropout, rng.uniform(0.6, 1, len(life)))
    stop *= min(
        np.quantile((life / stop)[:REFERENCE], 1 - share),
        1.7 * np.quantile(life[life < NEVER], 0.95),
    )
    return np.minimum(life, stop), life <= stop


def in_units(rng: Generator, curves: Curves) -> Floats:
    """Give the curves an arbitrary scale and, unless skewed, origin."""
    scale, origin = log_uniform(rng, 0.1, 50), rng.choice([0, 100])
    return curves.values * scale + origin * (curves.kind != "skewed")


def problem(seed: int) -> Problem:
    """Draw the problem of a seed."""
    rng = np.random.default_rng([STREAM, seed])
    n = REFERENCE + N_NEW + round(log_uniform(rng, *SIZES))
    family = COX if rng.random() < COX_SHARE else choose(rng, FAMILIES)
    kind = "ph" if family in (COX, NO_SIGNAL) else choose(rng, LAWS)
    frailty = rng.standard_normal((n, 1))
    count = rng.choice([1, 2, 3], p=[0.55, 0.3, 0.15])
    curves = [draw_curves(rng, frailty) for _ in range(count)]
    scalars = draw_scalars(rng, family, frailty)
    risk = draw_risk(rng, family, curves, scalars)
    second = draw_second(rng, kind, risk, curves)
    law = Law.draw(rng, kind)
    life = draw_lifetimes(rng, lambda t: law.sf(risk, second, t), n)
    time, event = censor(rng, life, standard(risk + curves[0].values.mean(1)))
    X = np.hstack([*(in_units(rng, each) for each in curves), scalars])
    horizon = np.quantile(time[:REFERENCE], 0.9)
    times = (np.arange(N_TIMES) + 0.5) / N_TIMES * horizon
    grids = tuple(each.grid for each in curves)
    return Problem(
        Task(X[TRAIN], time[TRAIN], event[TRAIN], X[NEW], grids, times),
        family,
        lambda t: law.sf(risk[NEW], second[NEW], t),
        life[TRAIN] if life[:REFERENCE].max() < NEVER else None,
    )
