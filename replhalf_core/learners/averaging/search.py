"""The calibrated planner: the batch size, k and L that keep the promise with the fewest samples."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.pilot import Pilot, run_pilot
from replhalf_core.learners.averaging.tolerance import GRID_STEP, coarsest_grid, probe_of
from replhalf_core.learners.protocol import PlanRequest
from replhalf_core.mechanisms.rounding import GRIDS, GridRounding
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick, on_pool
from replhalf_core.solvers import Solver

#: Fewer batches would not show an average.
MIN_BATCHES = 12
_BATCH_SIZES = (20, 30, 50, 80, 125, 200, 400, 800, 1600, 3200, 6400)
_SEARCH_SECONDS = 1.5


@dataclass(frozen=True)
class Calibration:
    pilot: Pilot
    n_batches: int
    k: int
    rounding: GridRounding
    #: False if the pilot found no k and L that keep the error low.
    keeps_error: bool

    @property
    def samples(self) -> int:
        return self.n_batches * self.pilot.batch_size


def calibrate(
    population: Population, solver: Solver, request: PlanRequest, tick: Tick
) -> Calibration:
    """Try ever larger batches: small ones need fewer samples, until their bias costs accuracy."""
    kind = GRIDS[request.rounding]
    sizes = [request.batch_size] if request.batch_size else _BATCH_SIZES
    best: Calibration | None = None
    spent = 0.0
    for m in sizes:
        pilot = run_pilot(population, solver, m, tick)
        grid = on_pool(
            partial(_best_grid, population, solver, m, request.eps, kind, request.k), tick
        )
        k, rounding = grid or _fallback_grid(population, request, kind)
        aim = _planned_agreement(request.rho, pilot)
        needed = pilot.spread.at_most().batches_for(aim, rounding, k)
        found = Calibration(pilot, max(MIN_BATCHES, needed), k, rounding, bool(grid))
        if best is None or not best.keeps_error or (grid and found.samples < best.samples):
            best = found
        spent += pilot.seconds
        if spent > _SEARCH_SECONDS or _has_gone_far_enough(best, found):
            break
    assert best is not None
    return best


def _planned_agreement(rho: float, pilot: Pilot) -> float:
    """A count is noisy, so aim above 1 − ρ: the more so in few dimensions, where pairs differ."""
    return 1 - rho * (0.85 - 0.2 / pilot.spread.directions)


def _has_gone_far_enough(best: Calibration, latest: Calibration) -> bool:
    if not best.keeps_error:
        return False
    # At a thin margin, small batches are mostly noise. The total then wavers while L, which moves
    # in whole steps, is still tiny or growing, and it falls only later.
    has_settled = 10 * GRID_STEP <= best.rounding.L and latest.rounding.L <= 1.2 * best.rounding.L
    return (has_settled and latest.samples > 1.1 * best.samples) or latest.n_batches == MIN_BATCHES


@cached(megabytes=4)
def _best_grid(
    population: Population,
    solver: Solver,
    m: int,
    eps: float,
    kind: type[GridRounding],
    k: int | None,
) -> tuple[int, GridRounding] | tuple[()]:
    """The k and L that need the fewest batches, among those that keep the error low."""
    d, mean = population.d, run_pilot(population, solver, m, no_tick).mean
    turns = probe_of(population, eps).bearable_turns(mean, population.best_error + eps)
    highest = min(d, kind.max_k or d)
    candidates = [k] if k else np.unique(np.geomspace(1, highest, 28).round())[::-1]
    grids = []
    for kept in map(int, candidates):
        grid_length = coarsest_grid(turns, float(np.linalg.norm(mean)), d, kept, kind)
        if grid_length is None:
            break  # Projecting further only adds noise.
        grids.append((kept, kind(grid_length)))
    # A gap that is small beside a cell tells the candidates apart as the real one would.
    return max(grids, key=lambda grid: grid[1].predicted_agreement(1e-3, grid[0]), default=())


def _fallback_grid(
    population: Population, request: PlanRequest, kind: type[GridRounding]
) -> tuple[int, GridRounding]:
    d, tau = population.d, population.tau
    k = request.k or worst_case.safe_components(d, tau, request.eps)
    kind.check(k)
    steps = math.floor(worst_case.safe_grid_length(d, tau, request.eps, k, kind) / GRID_STEP)
    return k, kind(min(2.0, round(max(1, steps) * GRID_STEP, 2)))
