"""The algorithm itself: solve batches, average, project, round, and lift back.

The estimator, the measurement and the animation all call these two functions.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.mechanisms.projection import lift, project, unit
from replhalf_core.mechanisms.rounding import Rounded, Rounding
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map
from replhalf_core.solvers import Solver

# Each task draws about two megabytes and solves them while they are still in cache.
_TASK_NUMBERS = 1 << 19


@dataclass(frozen=True)
class BatchAverage:
    """The mean of the batches' unit solutions, w̄, and what was seen on the way."""

    mean: Floats
    #: The first batches' solutions, as many as were asked for.
    solutions: Floats
    #: The mean after each of the numbers of batches that were asked for.
    running_means: Floats


def average_batches(
    batches: Callable[[int, int], Floats],
    shape: tuple[int, int, int],
    solver: Solver,
    tau: float,
    tick: Tick = no_tick,
    keep: int = 0,
    checkpoints: tuple[int, ...] = (),
) -> BatchAverage:
    """Solve `shape` = (B, m, d) batches, where `batches(start, count)` gives signed points.

    Batches are drawn, solved and dropped in chunks whose size depends on the shape alone, and are
    summed in order. So memory does not grow with B, and the number of threads changes nothing.
    """
    n_batches, m, d = shape
    step = max(1, _TASK_NUMBERS // (m * (d + 16)))

    def solve_chunk(start: int) -> Floats:
        return solver.solve(batches(start, min(step, n_batches - start)), tau)

    total, done = np.zeros(d), 0
    kept, running_means = [np.empty((0, d), dtype=np.float32)], []
    for chunk in ordered_map(solve_chunk, range(0, n_batches, step), tick):
        for count in checkpoints:
            if done < count <= done + len(chunk):
                partial = chunk[: count - done].sum(axis=0, dtype=np.float64)
                running_means.append((total + partial) / count)
        if done < keep:
            kept.append(chunk[: keep - done])
        total += chunk.sum(axis=0, dtype=np.float64)
        done += len(chunk)
        tick(len(chunk) * m)
    solutions = np.concatenate(kept)
    return BatchAverage(total / n_batches, solutions, np.array(running_means))


@dataclass(frozen=True)
class Decision:
    """What becomes of w̄ under each draw of ξ. Every array has one row a draw."""

    projected: Floats
    rounded: Rounded
    #: Aᵀb, scaled to length 1.
    weights: Floats


@dataclass(frozen=True)
class Recipe:
    """Everything but ξ that two runs must share to get the same model."""

    solver: Solver
    rounding: Rounding
    d: int
    tau: float
    batch_size: int
    k: int
    L: float

    def decide(self, mean: Floats, xi: Keys) -> Decision:
        projected = project(xi, mean[np.newaxis], self.k)[:, 0]
        rounded = self.rounding.round(xi, projected, self.L)
        weights = unit(lift(xi, rounded.point[:, np.newaxis], self.d)[:, 0])
        return Decision(projected, rounded, weights)

    def fingerprint(self, vertex: Ints, xi: int, *preprocessing: int | float | str) -> str:
        """Covers the vertex, ξ and the recipe. B is left out: two labs may differ in size."""
        numbers = (int(self.d), float(self.tau), int(self.batch_size), int(self.k), float(self.L))
        names = (self.solver.name, self.rounding.name)
        return fingerprint(vertex, int(xi), *names, *numbers, *preprocessing)
