"""One size of an audit, counted with the interval and the stopping rule of every other count."""

import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from replhalf_core.measurement.audit.models import Evidence, Fit
from replhalf_core.measurement.audit.pairs import AuditedPair, stream_pairs
from replhalf_core.measurement.audit.sources import Source
from replhalf_core.measurement.estimates import mean_share
from replhalf_core.measurement.interval import MOST_PAIRS, is_precise, rate_interval


@dataclass(frozen=True)
class Figures:
    """What was counted at one size. Each interval is a 95% one."""

    #: How many rows each lab had, and how many pairs of labs were fitted.
    rows: int
    pairs: int
    #: The share of pairs whose two models were identical.
    agreement: float
    agreement_low: float
    agreement_high: float
    #: The mean error of the models, on test rows.
    error: float
    error_low: float
    error_high: float
    #: The mean share of test rows on which a pair's two models predict different classes.
    differing_predictions: float
    #: What showed two models to be identical: "weights", "scores" or "predictions".
    compared: Evidence


def count_size(
    fit: Fit, source: Source, rows: int, seed: int, pairs: int | None, n_jobs: int | None
) -> Figures:
    results: list[AuditedPair] = []
    matches: list[int] = []
    with (
        warnings.catch_warnings(),  # Pairs on threads may leave the filters changed.
        tqdm(total=pairs, desc=f"{rows:,} rows a lab", unit=" pairs", leave=False) as bar,
        closing(stream_pairs(fit, source, rows, seed, pairs or MOST_PAIRS, n_jobs)) as stream,
    ):
        for result in stream:
            results.append(result)
            matches.append(int(result.is_identical))
            bar.set_postfix_str(f"{sum(matches)} identical", refresh=False)
            bar.update()
            if pairs is None and is_precise(matches, trials_each=1):
                break
    _warn_once(results)
    error = mean_share([each.error for each in results])
    return Figures(
        rows,
        len(results),
        sum(matches) / len(matches),
        *rate_interval(matches, trials_each=1),
        error.value,
        error.low,
        error.high,
        float(np.mean([each.differing_predictions for each in results])),
        results[0].evidence,
    )


def _warn_once(results: Sequence[AuditedPair]) -> None:
    """A learner that warns at every fit would bury the report."""
    for category in dict.fromkeys(category for each in results for category in each.warnings):
        texts = [each.warnings[category] for each in results if category in each.warnings]
        said = f"In {len(texts):,} of {len(results):,} pairs, first as: {texts[0]}"
        # Not every category can be made from one text.
        warning = category.__new__(category, said)
        warnings.warn(warning, stacklevel=4)
