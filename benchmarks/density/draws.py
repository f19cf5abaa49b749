"""The interface of the further scenarios: covariates and a true law.

A scenario is a function ``(n, rng) -> Draw``. Errors are taken on [0, 2.5].
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from fdacens.core.checks import Bools, Floats

FOLLOW_UP = 3.0


@dataclass(frozen=True)
class Draw:
    """Subjects with a known conditional law.

    ``sf`` maps times of shape (k,) or (n, 1) to survival, subjects first.
    ``spoil``, if given, damages the curves of a training sample only.
    ``enrolled``, if given, caps the size of a training sample.
    """

    curves: Floats
    grid: Floats
    sf: Callable[[Floats], Floats]
    scalars: Floats | None = None
    censoring_rate: Floats | float = 0.25
    spoil: Callable[[Floats], Floats] | None = None
    enrolled: int | None = None

    def pdf(self, times: Floats) -> Floats:
        """Return the true density, by a central difference."""
        step = 1e-5
        return (self.sf(times - step) - self.sf(times + step)) / (2 * step)

    def observe(self, rng: Generator) -> tuple[Floats, Floats, Bools]:
        """Return training curves, censored times and event flags."""
        n = len(self.curves)
        level = rng.random((n, 1))
        low, high = np.zeros((n, 1)), np.full((n, 1), 2 * FOLLOW_UP)
        for _ in range(45):
            middle = (low + high) / 2
            later = self.sf(middle) > level
            low = np.where(later, middle, low)
            high = np.where(later, high, middle)
        stop = rng.exponential(size=n) / self.censoring_rate
        stop, life = np.minimum(stop, FOLLOW_UP), high[:, 0]
        curves = self.spoil(self.curves) if self.spoil else self.curves
        return curves, np.minimum(life, stop), life <= stop


Scenario = Callable[[int, Generator], Draw]
