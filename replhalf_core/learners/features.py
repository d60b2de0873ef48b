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


def value_counts(features: Features) -> list[int]:
    """How many different values each column takes."""
    if isinstance(features, np.ndarray):
        return [len(np.unique(column)) for column in features.T]
    columns = features.tocsc()
    return [
        len(np.unique(stored if len(stored) == columns.shape[0] else np.append(stored, 0)))
        for stored in np.split(columns.data, columns.indptr[1:-1])
    ]
