"""Ways in which a lab's rows can void the promise: copies, a broken margin, another population."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import qr

from replhalf_core.data.files.wording import quoted
from replhalf_core.data.table import Categories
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
from replhalf_core.runtime.arrays import Bools, Floats, Ints, Keys
from replhalf_core.solvers.svm import solve_svm

_CHECKED_ROWS, _CHECKED_COLUMNS, _CHECKED_NUMBERS = 2000, 100, 2_000_000
# Room for the solver's tolerance.
_MARGIN_SLACK = 0.98
# A bootstrap sample keeps 63% of its rows.
_FEW_DISTINCT = 0.75
_TALLY_STEPS = 32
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


def giveaway(
    features: Features, signs: Ints, names: Sequence[str] | None, categories: Categories = ()
) -> str:
    """A sentence on the column that alone makes under a tenth of a guess's errors, if one does."""
    rows = np.arange(0, len(signs), 1 + len(signs) // _CHECKED_ROWS)
    features, positive = features[rows], signs[rows] > 0
    guess, words = min(positive.sum(), (~positive).sum()), dict(categories)
    filled, start, errors = np.ravel((features != 0).sum(axis=0)), 0, {}
    for name in names or [f"feature {n}" for n in range(features.shape[1])]:
        part = slice(start, start := start + len(words.get(name, [name])))
        if filled[part].sum() > 0.9 * guess:  # That skips most columns of a sparse matrix.
            block = dense_rows(features[:, part], slice(None))
            if name in words:  # Each word stands for its share of the positive class.
                block = np.column_stack([block, 1 - block.sum(axis=1)])
                block = block @ (positive @ block / np.maximum(1, block.sum(axis=0)))
            errors[name] = _errors_of_best_threshold(block.ravel(), positive)
    best = min(errors, key=errors.__getitem__, default="")
    if errors.get(best, guess) >= guess / 10:
        return ""
    return (
        f"Column {quoted(best)} alone gives the label away, with {errors[best] / len(rows):.1%} "
        "wrong. If it is known only once the label is, leave it out."
    )


def _errors_of_best_threshold(values: Floats, positive: Bools) -> int:
    ranks = np.unique(values, return_inverse=True)[1]
    wrong = np.count_nonzero(~positive) + np.bincount(ranks, 2 * positive - 1).cumsum()
    return int(min(wrong.min(), len(values) - wrong.max()))


def summarise(spec: ModelSpec, weights: Floats, features: Features, signs: Ints) -> Summary:
    rows, signs = _evenly_spread(features, signs)
    scaled = spec.scaled(rows.astype(np.float64))
    mean, error = scaled.mean(axis=0), spec.error(weights, rows, signs)
    summary = Summary(mean, np.abs(scaled - mean).mean(axis=0), error, steps=_TALLY_STEPS)
    return replace(summary, tally=row_tally(features, spec, summary))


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
