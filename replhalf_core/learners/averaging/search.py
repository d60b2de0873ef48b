"""The calibrated planner: the batch size, k and L that keep the promise with the fewest samples."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.pilot import Pilot, run_pilot
from replhalf_core.learners.averaging.tolerance import GRID_STEP, Probe, coarsest_grid
from replhalf_core.learners.protocol import PlanRequest
from replhalf_core.mechanisms.rounding import ROUNDINGS, Rounding
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import Solver

#: Fewer batches would not show an average.
MIN_BATCHES = 12
_BATCH_SIZES = (20, 30, 50, 80, 125, 200, 400, 800, 1600, 3200, 6400)
_SEARCH_SECONDS = 1.5

_probes = BoundedCache(megabytes=64)
_grids = BoundedCache(megabytes=4)


@dataclass(frozen=True)
class Calibration:
    pilot: Pilot
    n_batches: int
    k: int
    L: float
    #: False if the pilot found no k and L that keep the error low.
    keeps_error: bool

    @property
    def samples(self) -> int:
        return self.n_batches * self.pilot.batch_size


def calibrate(
    population: Population, solver: Solver, request: PlanRequest, tick: Tick
) -> Calibration:
    """Try ever larger batches: small ones need fewer samples, until their bias costs accuracy."""
    rounding = ROUNDINGS[request.rounding]
    sizes = [request.batch_size] if request.batch_size else _BATCH_SIZES
    best: Calibration | None = None
    spent = 0.0
    for m in sizes:
        pilot = run_pilot(population, solver, m, tick)
        grid = _grids.get(
            (population.key, solver.name, m, request.eps, request.rounding, request.k),
            partial(on_pool, partial(_best_grid, population, pilot, request), tick),
        )
        k, grid_length = grid or _fallback_grid(population, request, rounding)
        aim = _planned_agreement(request.rho, pilot)
        needed = pilot.spread.at_most().batches_for(aim, rounding, k, grid_length)
        found = Calibration(pilot, max(MIN_BATCHES, needed), k, grid_length, bool(grid))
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
    has_settled = best.L >= 10 * GRID_STEP and latest.L <= 1.2 * best.L
    return (has_settled and latest.samples > 1.1 * best.samples) or latest.n_batches == MIN_BATCHES


def _best_grid(
    population: Population, pilot: Pilot, request: PlanRequest
) -> tuple[int, float] | tuple[()]:
    """The k and L that need the fewest batches, among those that keep the error low."""
    rounding, d = ROUNDINGS[request.rounding], population.d
    probe = _probes.get((population.key, request.eps), lambda: Probe.of(population, request.eps))
    turns = probe.bearable_turns(pilot.mean, population.best_error + request.eps)
    length = float(np.linalg.norm(pilot.mean))
    highest = min(d, rounding.max_k or d)
    candidates = [request.k] if request.k else np.unique(np.geomspace(1, highest, 28).round())[::-1]
    grids = []
    for k in map(int, candidates):
        grid_length = coarsest_grid(turns, length, d, k, rounding)
        if grid_length is None:
            break  # Projecting further only adds noise.
        grids.append((k, grid_length))
    # A gap that is small beside a cell tells the candidates apart as the real one would.
    return max(grids, key=lambda g: rounding.predicted_agreement(1e-3 / g[1], g[0]), default=())


def _fallback_grid(
    population: Population, request: PlanRequest, rounding: Rounding
) -> tuple[int, float]:
    d, tau = population.d, population.tau
    k = request.k or worst_case.safe_components(d, tau, request.eps)
    rounding.check(k)
    steps = math.floor(worst_case.safe_grid_length(d, tau, request.eps, k, rounding) / GRID_STEP)
    return k, min(2.0, round(max(1, steps) * GRID_STEP, 2))
