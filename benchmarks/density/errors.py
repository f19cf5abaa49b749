"""Tables of errors against a known truth, for us and for every peer."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.stats import gmean

from benchmarks.density.peers import (
    COX_MODELS,
    DESCRIPTION,
    PEERS,
    peer_survival,
)
from benchmarks.density.tasks import HORIZON, N_TEST, Case, ours
from benchmarks.harness import table

METHOD = (
    f"Errors are taken over {N_TEST} new curves and the times 0 to {HORIZON}, "
    "and multiplied by 1,000: the mean squared error of survival, and the "
    f"integrated squared error of the density. {DESCRIPTION} They give step "
    "curves, which are smoothed into densities with the bandwidth closest to "
    "the truth. The best peer of each row is picked afterwards."
)


def mean_errors(cases: Sequence[Case]) -> dict[tuple[str, str], float]:
    """Return the mean of each kind of error for each method."""
    tasks = [case.task for case in cases]
    errors = {
        "fdacens": [
            (case.survival_error(sf), case.density_error(pdf))
            for case, (sf, pdf) in zip(cases, map(ours, tasks), strict=True)
        ]
    }
    for peer in PEERS:
        errors[peer] = [
            (case.survival_error(sf), case.smoothed_error(sf))
            for case, sf in zip(cases, peer_survival(peer, tasks), strict=True)
        ]
    return {
        (kind, method): float(np.mean(pairs, axis=0)[k])
        for k, kind in enumerate(["survival", "density"])
        for method, pairs in errors.items()
    }


def best_over_ours(errors: pd.DataFrame) -> pd.Series:
    """Return, by row, the least error of a peer divided by ours."""
    return errors[list(PEERS)].min(axis=1) / errors["fdacens"]


def error_tables(
    rows: dict[str, Sequence[Case]], cox_is_right: str, no_signal: str
) -> Iterator[str]:
    """Yield both error tables, then ratios; prefixes mark special rows."""
    errors = pd.DataFrame(
        [mean_errors(cases) for cases in rows.values()], [*rows]
    )
    errors.columns = pd.MultiIndex.from_tuples(errors.columns)
    kinds = {kind: errors[kind] for kind in ("survival", "density")}
    for kind, frame in kinds.items():
        frame = frame.assign(**{"best peer / fdacens": best_over_ours(frame)})
        yield table([f"{kind} error", *frame], frame.itertuples())

    def ratios(frame: pd.DataFrame) -> Iterator[tuple[str, float]]:
        blank = frame.index.str.startswith(no_signal)
        label = f"best peer / fdacens, {sum(~blank)} rows with signal"
        yield f"{label}, geometric mean", gmean(best_over_ours(frame[~blank]))
        for name, row in frame.iterrows():
            if name.startswith(cox_is_right):
                best = row[list(COX_MODELS)].min()
                yield (
                    f"fdacens / best Cox model, {name}",
                    row["fdacens"] / best,
                )
            if name.startswith(no_signal):
                ratio = row["fdacens"] / row["Kaplan-Meier"]
                yield f"fdacens / Kaplan-Meier, {name}", ratio

    summary = pd.DataFrame({k: dict(ratios(f)) for k, f in kinds.items()})
    yield table(["ratio of errors", *summary], summary.itertuples())
