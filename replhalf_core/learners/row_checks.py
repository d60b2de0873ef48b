"""Ways in which a lab's rows can void the promise: copies, a broken margin, another population."""

import math

import numpy as np
import pandas as pd
from scipy.linalg import qr

from replhalf_core.learners.features import (
    Features,
    dense_chunks,
    dense_column,
    dense_rows,
    effective_values,
)
from replhalf_core.learners.saved.overlap import row_tally
from replhalf_core.learners.saved.record import ModelSpec, Summary
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.solvers.svm import solve_svm

_CHECKED_ROWS, _CHECKED_COLUMNS, _CHECKED_NUMBERS = 2000, 100, 2_000_000
# Room for the solver's tolerance.
_MARGIN_SLACK = 0.98
# A bootstrap sample keeps 63% of its rows.
_FEW_DISTINCT = 0.75
# How far apart two labs' spreads must be, and their means in units of the spread, to be plain.
_SPREAD_RATIO, _MEAN_GAP = 5.0, 2.0


def first_copies(features: Features) -> Ints:
    """The rows that count as independent: all of them, unless many are copies of others.

    Independent draws also give equal rows where the columns allow few different ones. So equal rows
    are copies only if the columns allow far more rows than there are, or if all repeat in step.
    """
    every_row = np.arange(features.shape[0])
    many = _FEW_DISTINCT * len(every_row)
    if len(pd.unique(dense_column(features, 0))) > many:  # The usual, quick case.
        return every_row
    codes, distinct = pd.factorize(np.concatenate([*map(_hashes, dense_chunks(features))]))
    if len(distinct) > many:
        return every_row
    _, first, repeats = np.unique(codes, return_index=True, return_counts=True)
    in_step = len(first) > 10 and np.gcd.reduce(repeats) > 1
    # Related columns allow fewer rows than it seems, so a few repeats need more room to count.
    room = 4 if repeats.mean() > 4 else 20
    return first if in_step or _possible_rows(features[first]) > room * len(first) else every_row


def _possible_rows(rows: Features) -> float:
    """How many different rows the columns would allow, if each varied on its own."""
    variety = effective_values(rows)
    columns = np.argsort(-variety)[: min(_CHECKED_COLUMNS, np.count_nonzero(variety > 1))]
    part = dense_rows(rows[:, columns], slice(None, None, 1 + rows.shape[0] // _CHECKED_ROWS))
    part = (part - part.mean(axis=0, dtype=float)) / np.maximum(np.ptp(part, axis=0), 1e-300)
    # A column that the others add up to allows nothing more, as in a one-hot encoding.
    triangle, order = qr(np.nan_to_num(part), mode="r", pivoting=True)
    free = order[: np.count_nonzero(np.abs(triangle.diagonal()) > 1e-4)]
    return math.prod(variety[columns[free]].tolist())


def _hashes(rows: Floats) -> Keys:
    bits = rows.view(f"u{rows.itemsize}")
    hashes = np.einsum("ij,j->i", bits, numbered(key_of("row hash"), bits.shape[1]) | np.uint64(1))
    # A product forgets high bits, and those are all that a round number has.
    hashes += np.einsum("ij,j->i", bits.view(bits.dtype.newbyteorder()), numbered(1, bits.shape[1]))
    return np.asarray(hashes)


def broken_margin(spec: ModelSpec, features: Features, signs: Ints) -> str | None:
    """In words, how many of some evenly spread rows lie inside the margin. None if none does."""
    points, tau = spec.signed(*_evenly_spread(features, signs)), spec.recipe.tau
    # If the rows have the margin, this soft-margin solution has it too.
    margins = points @ solve_svm(points[np.newaxis], tau)[0]
    inside = np.count_nonzero(margins < _MARGIN_SLACK * tau)
    if not inside:
        return None
    return (
        f"The data lacks the margin of {tau:.3g} that was planned for: of {len(points):,} rows "
        f"checked, {inside:,} lie closer to the best boundary, "
        f"{np.count_nonzero(margins <= 0):,} of them on its wrong side."
    )


def summarise(spec: ModelSpec, weights: Floats, features: Features, signs: Ints) -> Summary:
    tally = row_tally(features)
    features, signs = _evenly_spread(features, signs)
    scaled = spec.scaled(features.astype(np.float64))
    mean = scaled.mean(axis=0)
    error = spec.error(weights, features, signs)
    return Summary(mean, np.abs(scaled - mean).mean(axis=0), error, tally)


def unlike_features(first: Summary, second: Summary) -> Ints:
    """The features whose mean or spread differs by more than two samples would explain."""
    narrow, wide = np.sort([first.deviation, second.deviation], axis=0)
    gap = np.abs(first.mean - second.mean)
    has_moved = (gap > _MEAN_GAP * wide) & ~np.isclose(first.mean, second.mean, atol=0)
    has_stretched = (wide > _SPREAD_RATIO * narrow) & (narrow > 0)
    # One rare value can stretch a sparse feature, so that counts only if it is no rarity itself.
    if np.count_nonzero(has_stretched) < len(wide) / 20:
        has_stretched &= wide > 100 * narrow
    return np.flatnonzero(has_moved | has_stretched)


def _evenly_spread(features: Features, signs: Ints) -> tuple[Floats, Ints]:
    count, width = features.shape
    most = np.clip(_CHECKED_NUMBERS // width, _CHECKED_ROWS // 10, _CHECKED_ROWS)
    rows = np.linspace(0, count - 1, min(count, most)).astype(np.intp)
    return dense_rows(features, rows), signs[rows]
