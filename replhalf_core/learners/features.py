"""Rows of features, dense or sparse. Sparse ones are made dense only a part at a time."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from replhalf_core.runtime.arrays import Floats, Ints

#: An array, or a SciPy matrix in CSR format.
Features: TypeAlias = Floats | Any

_CHUNK_NUMBERS = 1 << 18


def dense_rows(features: Features, rows: Ints | slice) -> Floats:
    part = features[rows]
    dense: Floats = part if isinstance(part, np.ndarray) else part.toarray()
    return dense


def dense_chunks(features: Features) -> Iterator[Floats]:
    count, width = features.shape
    step = max(1, _CHUNK_NUMBERS // width)
    return (dense_rows(features, slice(start, start + step)) for start in range(0, count, step))


def dense_column(features: Features, index: int) -> Floats:
    return dense_rows(features[:, index : index + 1], slice(None))[:, 0]


def effective_values(features: Features) -> Floats:
    """For each column, the number of equally likely values that would tie as often as its own."""
    count, columns = features.shape[0], features.T
    if not isinstance(features, np.ndarray):
        stored = features.tocsc()
        columns = np.split(stored.data, stored.indptr[1:-1])
    tallies = (np.unique(column, return_counts=True)[1] for column in columns)
    return np.array([count**2 / (each @ each + (count - each.sum()) ** 2) for each in tallies])
