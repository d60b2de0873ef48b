"""The k and L that need the fewest batches, among those that keep the error low."""

import math

import numpy as np

from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.tolerance import GRID_STEP, coarsest_grid
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.runtime.arrays import Floats


def best_grid(
    turns: Floats, mean: Floats, kind: type[GridRounding], k: int | None = None
) -> tuple[int, GridRounding] | None:
    """Given how far w̄ may turn (`Probe.bearable_turns`). None if no grid will do."""
    d, length = len(mean), float(np.linalg.norm(mean))
    highest = min(d, kind.max_k or d)
    candidates = [k] if k else np.unique(np.geomspace(1, highest, 28).round())[::-1]
    grids = []
    for kept in map(int, candidates):
        grid_length = coarsest_grid(turns, length, d, kept, kind)
        if grid_length is None:
            break  # Projecting further only adds noise.
        grids.append((kept, kind(grid_length)))
    # A gap that is small beside a cell tells the candidates apart as the real one would.
    return max(grids, key=lambda grid: grid[1].predicted_agreement(1e-3, grid[0]), default=None)


def fallback_grid(
    d: int, tau: float, eps: float, kind: type[GridRounding], k: int | None = None
) -> tuple[int, GridRounding]:
    k = k or worst_case.safe_components(d, tau, eps)
    kind.check(k)
    steps = math.floor(worst_case.safe_grid_length(d, tau, eps, k, kind) / GRID_STEP)
    return k, kind(min(2.0, round(max(1, steps) * GRID_STEP, 2)))
