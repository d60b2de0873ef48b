"""The algorithm of Kalavasis, Karbasi, Larsen, Velegkas and Zhou (2024, arXiv 2402.13857).

Steps 1 and 2 see the sample and bring two labs close. Steps 3 to 5 see the shared randomness ξ,
and make close identical. Whatever repeats them to save time is tested to give the same bits.
"""

from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.projection import lift, project, unit
from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.batches import Batches
from replhalf_core.solvers import Solver


def solve_and_average(batches: Batches, solver: Solver, tau: float) -> Floats:
    """w̄ = (w₁ + … + w_B) / B, where wᵢ is the unit vector that solves batch i."""
    # 1. Solve each batch. They come in chunks, so that memory does not grow with B.
    solutions = batches.map(lambda chunk: solver.solve(chunk, tau))
    # 2. Average. Two labs' averages are about 1/√B apart.
    total = sum((chunk.sum(axis=0, dtype=float) for chunk in solutions), np.zeros(batches.d))
    return total / batches.count


def project_and_round(average: Floats, k: int, rounding: Rounding, xi: Keys) -> "Decision":
    """w = Aᵀb / ‖Aᵀb‖, where b is A·w̄ rounded, under each draw of ξ.

    >>> from replhalf_core.mechanisms.rounding import AlonKlartag
    >>> from replhalf_core.mechanisms.streams import shared_randomness
    >>> shared = (3, AlonKlartag(L=0.2), shared_randomness(seed=0))
    >>> for average in ([0.80, 0.60, 0.00], [0.79, 0.61, 0.01]):
    ...     print(project_and_round(np.array(average), *shared).weights.round(4))
    [[ 0.7952  0.6063 -0.0075]]
    [[ 0.7952  0.6063 -0.0075]]
    """
    # 3. Project to k coordinates with the random matrix A.
    projected = project(xi, average[None], k)[:, 0]
    # 4. Round on a randomly shifted grid. Points that are close most likely get one vertex.
    vertex, rounded = rounding.round(xi, projected)
    # 5. Lift the vertex back to d coordinates, and scale it to length 1.
    weights = unit(lift(xi, rounded[:, None], len(average))[:, 0])
    return Decision(projected, vertex, rounded, weights)


@dataclass(frozen=True)
class Decision:
    """z = A·w̄, its vertex in whole numbers, that vertex as the point b, and w: one row a draw."""

    projected: Floats
    vertex: Ints
    rounded: Floats
    weights: Floats
