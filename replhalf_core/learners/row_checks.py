"""Ways in which a lab's rows can void the promise: copies, a broken margin, another population."""

import math

import numpy as np
import pandas as pd

from replhalf_core.learners.features import (
    Features,
    dense_chunks,
    dense_column,
    dense_rows,
    value_counts,
)
from replhalf_core.learners.saved.overlap import row_tally
from replhalf_core.learners.saved.record import ModelSpec, Summary
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.solvers.svm import solve_svm

_CHECKED_ROWS, _CHECKED_NUMBERS = 2000, 2_000_000
# Room for the solver's tolerance.
_MARGIN_SLACK = 0.98
# A bootstrap sample keeps 63% of its rows.
_FEW_DISTINCT = 0.75
# A feature with more values than this is a measurement, and not a category.
_MOST_CATEGORIES = 10
# How far apart two labs' spreads must be, and their means in units of the spread, to be plain.
_SPREAD_RATIO, _MEAN_GAP = 5.0, 2.0


def first_copies(features: Features) -> Ints:
    """The rows that count as independent: all of them, unless many are copies of others.

    Equal rows are also what independent draws give where features take few values. So they are
    copies only if the features could have told them apart, or if all repeat in step.
    """
    every_row = np.arange(features.shape[0])
    many = _FEW_DISTINCT * len(every_row)
    if len(pd.unique(dense_column(features, 0))) > many:  # The usual, quick case.
        return every_row
    codes, distinct = pd.factorize(np.concatenate([*map(_hashes, dense_chunks(features))]))
    if len(distinct) > many:
        return every_row
    _, first, repeats = np.unique(codes, return_index=True, return_counts=True)
    levels = value_counts(features[first])
    combinations = math.prod(count for count in levels if count > _MOST_CATEGORIES)
    in_step = len(first) > _MOST_CATEGORIES and np.gcd.reduce(repeats) > 1
    return first if in_step or combinations > 20 * len(first) else every_row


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
