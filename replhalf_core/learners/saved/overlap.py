"""Whether two labs hold largely the same rows, told without either showing a row."""

import numpy as np
from scipy.special import chdtri

from replhalf_core.learners.features import Features, dense_chunks
from replhalf_core.learners.saved.record import ModelSpec, Summary
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Ints

BINS = 256
# How often independent samples may be taken for the same rows.
_FALSE_ALARMS = 1e-4


def row_tally(features: Features, spec: ModelSpec, summary: Summary) -> Ints:
    """How many rows a hash puts in each bin. It is the same in any order, dense or sparse.

    Values are first rounded to the first lab's `summary.steps`, so saving fewer decimals moves few.
    """
    multipliers = numbered(key_of("row tally"), features.shape[1]) | np.uint64(1)
    tally = np.zeros(BINS, dtype=np.int64)
    for rows in dense_chunks(features):
        with np.errstate(over="ignore", invalid="ignore"):
            if summary.steps:
                per_unit = summary.steps / np.where(summary.deviation > 1e-9, summary.deviation, 1)
                rows = np.rint((spec.scaled(rows) - summary.mean) * per_unit)
            rows = rows.astype(np.float32) + 0  # No −0.0.
        hashes = np.einsum("ij,j->i", rows.view(np.uint32), multipliers)
        tally += np.bincount((hashes >> np.uint64(56)).astype(np.intp), minlength=BINS)
    return tally


def are_too_alike(first: Ints, second: Ints) -> bool:
    """Whether two tallies are closer than independent samples would be.

    It is the lower tail of Pearson's test of homogeneity, so it also holds for a population of
    few different rows, where independent labs have many rows in common.
    """
    tallies = np.array([first, second], dtype=float)[:, first + second > 0]
    expected = np.outer(tallies.sum(axis=1), tallies.sum(axis=0)) / tallies.sum()
    statistic = ((tallies - expected) ** 2 / expected).sum()
    return bool(statistic < chdtri(tallies.shape[1] - 1, 1 - _FALSE_ALARMS))


def unnoticed_rows(first: Ints, second: Ints) -> int:
    """How many rows two labs must share for `are_too_alike` to say so 19 times in 20."""
    # Sharing a part of the labs' mean size takes that part off the statistic.
    alarm, high = chdtri(max(1, np.count_nonzero(first + second) - 1), [1 - _FALSE_ALARMS, 0.05])
    return int((1 - alarm / high) * (first.sum() + second.sum()) / 2)
