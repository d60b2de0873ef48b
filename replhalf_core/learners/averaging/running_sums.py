"""Steps 1 and 2 at many sizes, for the price of the largest.

A smaller sample is the start of a larger one. So a run keeps its sum at some of the places where
`solve_and_average` passes from one chunk to the next, and a run of another size goes on from the
nearest. The additions are the same, in the same order, and so is every bit of the average.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.batches import Batches
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.solvers import Solver

#: For each run, the sum of its first so many solutions.
_sums = BoundedCache(megabytes=96)


def running_means(
    key: Hashable, batches: Batches, solver: Solver, tau: float, sizes: Sequence[int]
) -> Floats:
    """The mean of the first so many solutions, for each of `sizes`. `key` names the run."""
    sums: dict[int, Floats] = dict(_sums.peek(key) or {0: np.zeros(batches.d)})
    step = batches.chunk_size
    while missing := [size for size in sizes if size not in sums]:
        starts = {size: max(n for n in sums if n <= size and n % step == 0) for size in missing}
        done = starts[min(missing)]
        # One stretch serves every size that has no later start.
        wanted = [size for size in missing if starts[size] == done]
        total = sums[done]
        stretch = replace(batches, first=done, count=max(wanted))
        for chunk in stretch.map(lambda chunk: solver.solve(chunk, tau)):
            for size in wanted:
                if done < size <= done + len(chunk):
                    sums[done] = total
                    sums[size] = total + chunk[: size - done].sum(axis=0, dtype=float)
            total, done = total + chunk.sum(axis=0, dtype=float), done + len(chunk)
            if done % step == 0 and _is_worth_keeping(done // step):
                sums[done] = total
                _sums.put(key, dict(sums))  # A run that is stopped loses little.
        _sums.put(key, dict(sums))
    return np.array([sums[size] / size for size in sizes])


def _is_worth_keeping(chunks: int) -> bool:
    """Eight places to each doubling: memory grows like log B, and at most an eighth is redone."""
    return chunks % (1 << max(0, chunks.bit_length() - 4)) == 0
