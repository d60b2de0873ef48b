"""Ways in which a lab's rows can void the promise: copies, a broken margin, another population."""

import math

import numpy as np
import pandas as pd

from replhalf_core.learners.saved.record import ModelSpec, Summary
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.solvers.svm import solve_svm

_CHECKED_ROWS = 2000
# Room for the solver's tolerance.
_MARGIN_SLACK = 0.98
# A bootstrap sample keeps 63% of its rows.
_FEW_DISTINCT = 0.75
# A feature with more values than this is a measurement, and not a category.
_MOST_CATEGORIES = 10
# How far apart two labs' spreads must be, and their means in units of the spread, to be plain.
_SPREAD_RATIO, _MEAN_GAP = 5.0, 2.0


def first_copies(features: Floats) -> Ints:
    """The rows that count as independent: all of them, unless many are copies of others.

    Equal rows are also what independent draws give where features take few values. So they are
    copies only if the features could have told them apart, or if all repeat in step.
    """
    if len(pd.unique(features[:, 0])) > _FEW_DISTINCT * len(features):  # The usual, quick case.
        return np.arange(len(features))
    bits = features.view(f"u{features.itemsize}")
    hashes = np.einsum("ij,j->i", bits, numbered(key_of("row hash"), bits.shape[1]) | np.uint64(1))
    # A product forgets high bits, and those are all that a round number has.
    hashes += np.einsum("ij,j->i", bits.view(bits.dtype.newbyteorder()), numbered(1, bits.shape[1]))
    codes, distinct = pd.factorize(hashes)
    if len(distinct) > _FEW_DISTINCT * len(features):
        return np.arange(len(features))
    _, first, repeats = np.unique(codes, return_index=True, return_counts=True)
    levels = [len(np.unique(column)) for column in features[first].T]
    combinations = math.prod(count for count in levels if count > _MOST_CATEGORIES)
    in_step = len(first) > _MOST_CATEGORIES and np.gcd.reduce(repeats) > 1
    return first if in_step or combinations > 20 * len(first) else np.arange(len(features))


def broken_margin(spec: ModelSpec, features: Floats, signs: Ints) -> str | None:
    """In words, how many of some evenly spread rows lie inside the margin. None if none does."""
    rows, tau = _evenly_spread(len(signs)), spec.recipe.tau
    points = spec.signed(features[rows], signs[rows])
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


def summarise(spec: ModelSpec, weights: Floats, features: Floats, signs: Ints) -> Summary:
    rows = _evenly_spread(len(signs))
    scaled = spec.scaled(features[rows].astype(np.float64))
    mean = scaled.mean(axis=0)
    error = spec.error(weights, features[rows], signs[rows])
    return Summary(mean, np.abs(scaled - mean).mean(axis=0), error)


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


def _evenly_spread(count: int) -> Ints:
    return np.linspace(0, count - 1, min(count, _CHECKED_ROWS)).astype(np.intp)
