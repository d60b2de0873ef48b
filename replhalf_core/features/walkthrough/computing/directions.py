"""The part of a codebook that a scene needs. All of it could be many megabytes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.codebook import Codebook, directions
from replhalf_core.runtime.arrays import Floats

# In two coordinates every direction can be drawn, up to so many.
_WHOLE_CIRCLE = 256
_TILE = 8192


def directions_needed(
    experiment: Experiment, pair: int, means: Sequence[Floats], sizes: Sequence[float]
) -> list[dict[str, Any]]:
    """For each block, the two directions nearest to each lab's means, at each size of codebook."""
    steps = experiment.averaging.steps
    if not isinstance(codebook := steps.recipe.rounding, Codebook):
        return []
    projected = np.concatenate(
        [steps.project(each, experiment.xi(pair, run=run))[0] for run, each in enumerate(means)]
    )
    blocks = []
    for block in codebook.block_slices(steps.k):
        book = directions(block.stop - block.start, int(sizes[-1]))
        needed = set(range(min(len(book), _WHOLE_CIRCLE if book.shape[1] == 2 else 2)))
        if len(projected):
            needed |= _two_nearest(projected[:, block], book, [int(size) for size in sizes])
        indices = sorted(needed)
        entry = {"start": block.start, "stop": block.stop, "indices": indices}
        blocks.append(entry | {"directions": book[indices]})
    return blocks


def _two_nearest(points: Floats, book: Floats, sizes: Sequence[int]) -> set[int]:
    rows, start, found = np.arange(len(points)), 0, set()
    best, names = np.full((len(points), 2), -1.0), np.zeros((len(points), 2), dtype=np.intp)
    for stop in sorted({*sizes, *range(_TILE, len(book), _TILE)}):
        scores = np.abs(points.astype(np.float32) @ book[start:stop].T)
        for _ in range(2):
            column = scores.argmax(axis=1)
            best = np.column_stack([best, scores[rows, column]])
            names = np.column_stack([names, start + column])
            scores[rows, column] = -1
        order = np.argsort(-best, axis=1)[:, :2]
        best, names = np.take_along_axis(best, order, 1), np.take_along_axis(names, order, 1)
        if stop in sizes:
            found |= set(names.ravel().tolist())
        start = stop
    return found
