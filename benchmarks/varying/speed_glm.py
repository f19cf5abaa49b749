"""Time VaryingCoefficientGLM beside mgcv and locfit."""

from collections.abc import Iterator

from benchmarks.harness import table
from benchmarks.varying.timing import first_calls, race

NAMES = "gaussian", "poisson", "binary", "gamma", "rare counts"
PROGRAM = """
from fdacens import VaryingCoefficientGLM
from fdacens.datasets import make_varying_glm
model = VaryingCoefficientGLM(family="poisson", method="{}")
model.fit(*make_varying_glm()[:2]).coef_function("dose")
"""


def tables() -> Iterator[str]:
    """Yield the tables."""
    yield (
        "CPU time of `VaryingCoefficientGLM` on one thread, with standard "
        "errors, and the time of `bam(discrete=TRUE)` and `gam` over ours."
    )
    rows = [race(name, 500, ("bam", "gam")) for name in NAMES]
    rows += [
        race(name, n, ("bam", None))
        for n in (10**4, 10**5, 10**6)
        for name in NAMES
    ]
    rows += [
        race("poisson and 20", n, ("bam", None)) for n in (500, 10**4, 10**5)
    ]
    yield table(["design", "n", "ours (ms)", "bam", "gam"], rows)
    yield (
        'The same for `method="local"`, with its choice of bandwidths and its '
        "limits. locfit tries seven spans, and gives no errors."
    )
    rows = [
        race(name, n, ("locfit", "bam"), method="local")
        for n in (500, 10_000)
        for name in NAMES
    ]
    yield table(["design", "n", "ours (ms)", "locfit", "bam"], rows)
    yield first_calls({m: PROGRAM.format(m) for m in ("spline", "local")})
