"""The trade-off between agreement and error, predicted from pilot rows for labs of a given size."""

import math
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.table import Scaler
from replhalf_core.learners.averaging.pilot import run_pilot
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.learners.features import Features, dense_rows
from replhalf_core.learners.recipe import Recipe
from replhalf_core.learners.row_checks import first_copies
from replhalf_core.learners.row_fit import MIN_BATCHES_TO_PREDICT
from replhalf_core.learners.saved.record import ModelSpec
from replhalf_core.learners.tuning.roundings import Option, options, undominated
from replhalf_core.learners.tuning.trials import ANGLES, BATCH_SIZES, Trial, run_trials
from replhalf_core.mechanisms.streams import key_of, permutation
from replhalf_core.runtime.arrays import Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick
from replhalf_core.solvers import SVM

_PILOT_ROWS, _PILOT_NUMBERS = 4000, 20_000_000
_MOST_COLUMNS = 100_000
# The promise is 95% of runs, and 1 − ρ. A pilot is noisy, so aim a little higher.
_WITHIN_EPS, _SHARE_OF_RHO = 0.96, 0.8
# Smaller differences between two points are not worth a choice.
_ERROR_STEP, _AGREEMENT_STEP = 0.002, 0.07


@dataclass(frozen=True, eq=False)
class Point:
    """A recipe, and what is predicted of it."""

    recipe: Recipe
    scaler: Scaler | None
    intercept: bool
    #: The estimator's argument that gives the recipe's τ.
    margin: float
    agreement: float
    error: float
    #: Whether the error is within ε of the best linear one, and well under the commonest class's.
    is_accurate: bool
    #: In each lab, for this recipe to agree 1 − ρ of the time.
    rows_needed: int

    def spec(self, seed: int) -> ModelSpec:
        return ModelSpec(self.recipe, seed, self.intercept, self.scaler)


@dataclass(frozen=True, eq=False)
class Frontier:
    #: In each lab.
    rows: int
    #: How many the errors were found on.
    pilot_rows: int
    eps: float
    rho: float
    #: By rising error and rising agreement.
    points: tuple[Point, ...]
    #: The index of the point to use, unless the user picks another.
    suggested: int
    #: In each lab, for 1 − ρ with any accurate recipe.
    rows_needed: int
    #: The least cross-validated error before rounding, and that of naming the commonest class.
    best_error: float
    commonest_error: float
    #: A sentence on a column that alone gives the label away, if there is one.
    giveaway: str = ""

    def rows_needed_at(self, index: int) -> int:
        """With more rows, the suggested point may give way to a better one. Others stay."""
        return self.rows_needed if index == self.suggested else self.points[index].rows_needed


@dataclass(frozen=True, eq=False)
class _Candidate:
    trial: Trial
    option: Option
    error: float
    is_accurate: bool

    def cost(self, spread: Spread) -> float:
        """Its square is proportional to the rows that any given agreement needs."""
        scatter = math.sqrt(spread.variance * self.trial.batch_size) / max(spread.length, 1e-9)
        return self.option.fragility * scatter


def find_frontier(
    features: Features,
    signs: Ints,
    rows: int,
    eps: float,
    rho: float,
    rounding: str | None = None,
    tick: Tick = no_tick,
) -> Frontier:
    """With no `rounding` named, each point has the best one."""
    if features.shape[1] > _MOST_COLUMNS:
        raise InputError(
            f"tune takes at most {_MOST_COLUMNS:,} columns, and there are {features.shape[1]:,}. "
            "Keep fewer, in the same way in every lab."
        )
    distinct = first_copies(features)
    pilot = _pilot_among(distinct, signs, min(_PILOT_ROWS, _PILOT_NUMBERS // features.shape[1]))
    trials = run_trials(np.ascontiguousarray(dense_rows(features, pilot)), signs[pilot], tick)
    best = min(float(trial.errors[0].mean()) for trial in trials)
    commonest = float(min(np.mean(signs[distinct] > 0), np.mean(signs[distinct] < 0)))
    candidates = [
        candidate
        for trial in trials
        for candidate in _candidates(trial, rounding, best + eps, (best + commonest) / 2)
    ]
    largest = max(BATCH_SIZES[0], rows // MIN_BATCHES_TO_PREDICT)
    usable = [each for each in candidates if each.trial.batch_size <= largest]
    spreads: dict[Trial, Spread] = {}

    def points_of(pool: list[_Candidate]) -> list[Point]:
        front = _trusted_front(pool, spreads, tick)
        return [_point(each, spreads[each.trial], rows, rho) for each in front]

    accurate = points_of([each for each in usable if each.is_accurate])
    points = points_of(usable)
    suggested = _suggest(accurate, points, rho)
    fewest = _fewest_rows([each for each in candidates if each.is_accurate], spreads, rho, tick)
    needed = min([*fewest, *(point.rows_needed for point in accurate)] or [suggested.rows_needed])
    listed = _worth_listing(points, suggested, commonest)
    index = listed.index(suggested)
    return Frontier(rows, len(pilot), eps, rho, listed, index, needed, best, commonest)


def _pilot_among(rows: Ints, signs: Ints, most: int) -> Ints:
    """At random, and by class, so that the pilot and each fold of it have the classes' shares."""
    rows = rows[permutation(key_of("tune"), len(rows))]
    rows = rows[np.argsort(signs[rows], kind="stable")]
    count = min(len(rows), max(most, _PILOT_ROWS // 20))
    return rows[np.linspace(0, len(rows) - 1, count).round().astype(np.intp)]


def _candidates(
    trial: Trial, rounding: str | None, allowed: float, allowed_mean: float
) -> list[_Candidate]:
    errors, within = trial.errors.mean(axis=1), (trial.errors <= allowed).mean(axis=1)
    found = []
    for option in options(trial.scaling.signed.shape[1], rounding):
        error = float(np.interp(option.angles, ANGLES, errors).mean())
        share = np.interp(option.angles, ANGLES, within).mean()
        is_accurate = bool(share >= _WITHIN_EPS and error <= allowed_mean)
        found.append(_Candidate(trial, option, error, is_accurate))
    return found


def _trusted_front(
    pool: list[_Candidate], spreads: dict[Trial, Spread], tick: Tick
) -> list[_Candidate]:
    """A rough trial may have missed rare batches, so a winner must win again on a larger one."""
    while True:
        front = undominated(
            pool,
            lambda each: each.cost(spreads.get(each.trial, each.trial.spread)),
            lambda each: each.error // (_ERROR_STEP / 2),
        )
        rough = {each.trial for each in front} - spreads.keys()
        if not rough:
            return front
        for trial in rough:
            spreads[trial] = _trusted_spread(trial, tick)


def _fewest_rows(
    pool: list[_Candidate], spreads: dict[Trial, Spread], rho: float, tick: Tick
) -> list[int]:
    """The least that any of the candidates needs, or nothing if there is none."""
    # One trial's candidates share a spread, so the least fragile is its best.
    best = {each.trial: each for each in sorted(pool, key=lambda each: -each.option.fragility)}
    needs = {
        trial: _rows_needed(each, spreads.get(trial, trial.spread), rho)
        for trial, each in best.items()
    }
    while needs and (trial := min(needs, key=needs.__getitem__)) not in spreads:
        spreads[trial] = _trusted_spread(trial, tick)
        needs[trial] = _rows_needed(best[trial], spreads[trial], rho)
    return sorted(needs.values())[:1]


def _trusted_spread(trial: Trial, tick: Tick) -> Spread:
    return run_pilot(trial.scaling.resamples(trial.margin), SVM, trial.batch_size, tick).spread


def _rows_needed(candidate: _Candidate, spread: Spread, rho: float) -> int:
    rounding = candidate.option.rounding.for_length(spread.length)
    batches = spread.batches_for(1 - _SHARE_OF_RHO * rho, rounding, candidate.option.k)
    return candidate.trial.batch_size * max(MIN_BATCHES_TO_PREDICT, batches)


def _point(candidate: _Candidate, spread: Spread, rows: int, rho: float) -> Point:
    trial, k, m = candidate.trial, candidate.option.k, candidate.trial.batch_size
    scaling, rounding = trial.scaling, candidate.option.rounding.for_length(spread.length)
    population = scaling.resamples(trial.margin)
    recipe = Recipe(SVM, rounding, population.d, population.tau, m, k)
    agreement = spread.agreement(max(1, rows // m), rounding, k)
    needed = _rows_needed(candidate, spread, rho)
    if agreement >= 1 - rho and rows >= m * MIN_BATCHES_TO_PREDICT:
        needed = min(needed, rows)
    # A lab with fewer rows than the trial had strays further from the true average.
    straying = spread.variance * m * max(0, 1 / rows - 1 / len(scaling.signed))
    steadiness = spread.length / max(math.sqrt(spread.length**2 + straying), 1e-9)
    angles = np.arccos(np.cos(candidate.option.angles) * steadiness)
    error = float(np.interp(angles, ANGLES, trial.errors.mean(axis=1)).mean())
    shared = (scaling.scaler, scaling.intercept, trial.margin)
    return Point(recipe, *shared, agreement, error, candidate.is_accurate, needed)


def _suggest(accurate: list[Point], points: list[Point], rho: float) -> Point:
    """The least error that safely reaches 1 − ρ, or else the most agreement within ε."""
    pool = [point for point in accurate if point.agreement >= 1 - _SHARE_OF_RHO * rho]
    if accurate and not pool:
        return max(accurate, key=lambda point: point.agreement)
    least = min(point.error for point in pool or points)
    as_good = [point for point in pool or points if point.error <= least + _ERROR_STEP]
    return max(as_good, key=lambda point: point.agreement)


def _worth_listing(points: list[Point], suggested: Point, commonest: float) -> tuple[Point, ...]:
    """The suggested point, and on each side those that differ from their neighbour enough."""
    useful = [point for point in points if point.error < commonest]
    front = undominated(useful, lambda point: point.error, lambda point: -point.agreement)
    listed = [suggested]
    for point in front:
        if _is_a_step_up(listed[-1], point) and listed[-1].agreement < 0.97:
            listed.append(point)
    for point in reversed(front):
        is_most_accurate = point is front[0] and point.error <= listed[0].error - _ERROR_STEP
        if _is_a_step_up(point, listed[0]) or is_most_accurate:
            listed.insert(0, point)
    return tuple(listed)


def _is_a_step_up(lower: Point, upper: Point) -> bool:
    step = min(_AGREEMENT_STEP, (1 - lower.agreement) / 3)
    return upper.error >= lower.error + _ERROR_STEP and upper.agreement >= lower.agreement + step
