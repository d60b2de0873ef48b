"""The k and L that need the fewest batches, among those that keep the error low."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.rounding_choice import RoundingChoice
from replhalf_core.learners.averaging.tolerance import GRID_STEP, coarsest_grid, grid_cosines
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.runtime.arrays import Floats


class GridChoice(RoundingChoice[GridRounding]):
    def __init__(self, kind: type[GridRounding]) -> None:
        self.kind = kind

    def best(
        self,
        turns: Floats,
        length: float,
        d: int,
        k: int | None = None,
        blocks: int | None = None,
        *,
        slow: bool = False,
    ) -> tuple[int, GridRounding] | None:
        highest = min(d, self.kind.max_k or d)
        candidates = [k] if k else np.unique(np.geomspace(1, highest, 28).round())[::-1]
        grids = []
        for kept in map(int, candidates):
            grid_length = coarsest_grid(turns, length, d, kept, self.kind)
            if grid_length is None:
                break  # Projecting further only adds noise.
            grids.append((kept, self.kind(grid_length)))
        # A gap that is small beside a cell tells the candidates apart as the real one would.
        return max(grids, key=lambda grid: grid[1].predicted_agreement(1e-3, grid[0]), default=None)

    def fallback(
        self, d: int, tau: float, eps: float, k: int | None, blocks: int | None
    ) -> tuple[int, GridRounding]:
        k, safe = self.auto(d, tau, eps, k, {})
        steps = max(1, math.floor(safe.L / GRID_STEP))
        return k, self.kind(min(2.0, round(steps * GRID_STEP, 2)))

    def auto(
        self, d: int, tau: float, eps: float, k: int | None, given: Mapping[str, Any]
    ) -> tuple[int, GridRounding]:
        k = k or worst_case.safe_components(d, tau, eps)
        self.kind.check(k)
        length = given.get("L") or worst_case.safe_grid_length(d, tau, eps, k, self.kind)
        return k, self.kind(float(length))

    def cosines(self, rounding: GridRounding, length: float, d: int, k: int) -> Floats:
        return grid_cosines(rounding, length, d, k)

    def has_gone_far_enough(
        self, best: GridRounding, latest: GridRounding, samples: tuple[int, int]
    ) -> bool:
        # At a thin margin, small batches are mostly noise. The total then wavers while L, which
        # moves in whole steps, is still tiny or growing, and it falls only later.
        has_settled = best.L >= 10 * GRID_STEP and latest.L <= 1.2 * best.L
        return has_settled and samples[1] > 1.1 * samples[0]
