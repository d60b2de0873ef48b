"""Whether two labs hold largely the same rows, told without either showing a row."""

from typing import Any

import numpy as np

from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Ints

BINS = 256
_CHUNK_NUMBERS = 1 << 20
# How often independent samples may be taken for the same rows.
_FALSE_ALARMS = 1e-4


def row_tally(features: Any) -> Ints:
    """How many rows a hash puts in each bin. It is the same in any order, dense or sparse."""
    count, width = features.shape
    multipliers = numbered(key_of("row tally"), width) | np.uint64(1)
    tally, step = np.zeros(BINS, dtype=np.int64), max(1, _CHUNK_NUMBERS // width)
    for start in range(0, count, step):
        rows = features[start : start + step]
        # Single precision, so that a trip through a text file changes nothing. And no −0.0.
        with np.errstate(over="ignore"):
            rows = (rows.toarray() if hasattr(rows, "toarray") else rows).astype(np.float32) + 0
        hashes = np.einsum("ij,j->i", rows.view(np.uint32), multipliers)
        tally += np.bincount((hashes >> np.uint64(56)).astype(np.intp), minlength=BINS)
    return tally


def are_too_alike(first: Ints, second: Ints) -> bool:
    """Whether two tallies are closer than independent samples would be.

    It is the lower tail of Pearson's test of homogeneity, so it also holds for a population of
    few different rows, where independent labs have many rows in common.
    """
    from scipy.special import chdtr

    tallies = np.array([first, second], dtype=float)[:, first + second > 0]
    expected = np.outer(tallies.sum(axis=1), tallies.sum(axis=0)) / tallies.sum()
    statistic = ((tallies - expected) ** 2 / expected).sum()
    return bool(chdtr(tallies.shape[1] - 1, statistic) < _FALSE_ALARMS)
