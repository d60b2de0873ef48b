"""The paper's main learner, with either solver, on a population."""

import math
from dataclasses import dataclass, replace
from typing import Any

from replhalf_core.algorithm import solve_and_average
from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.choice import choice_of
from replhalf_core.learners.averaging.search import Calibration, calibrate
from replhalf_core.learners.averaging.steps import Steps
from replhalf_core.learners.baselines import fit_plain, plain_seconds
from replhalf_core.learners.overrides import MAX_BATCH_NUMBERS, check_k
from replhalf_core.learners.protocol import Learner, Models, Plan, PlanRequest
from replhalf_core.learners.recipe import Recipe
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import SGD, SVM, Solver

# What the draws of ξ for one pair may cost, in numbers drawn.
_DRAWS_WORK = 2e7

# No size or value that is given moves the calibration, so a map of them calibrates once.
_calibrate = cached(megabytes=16)(calibrate)


@dataclass(frozen=True, kw_only=True)
class AveragingPlan(Plan):
    recipe: Recipe
    n_batches: int
    #: The rounding that B was planned for. The user's own L, or codebook size, moves no B.
    suggested: Rounding
    #: The step that is left out. All else is planned for the whole algorithm.
    without: str | None = None

    @property
    def steps(self) -> Steps:
        """What is run, where `recipe` is what was planned."""
        return Steps(self.recipe, self.without)

    @property
    def parameters(self) -> dict[str, Any]:
        sizes = {"batch_size": self.recipe.batch_size, "k": self.recipe.k}
        return {"n_batches": self.n_batches, **sizes, **self.recipe.rounding.parameters}

    @property
    def pinned(self) -> dict[str, Any]:
        values = self.parameters
        return {"samples": None, "batches": values.pop("n_batches"), **values}

    @property
    def rounding_name(self) -> str:
        return self.recipe.rounding.name

    @property
    def smallest_run(self) -> int:
        return self.recipe.batch_size


class AveragingLearner(Learner[AveragingPlan]):
    """Solve many batches, average, project at random, and round on a shared random grid."""

    overrides = ("batches", "batch_size", "k", "rounding", "without")

    def __init__(self, solver: Solver) -> None:
        self.solver, self.name = solver, solver.name
        self.label = f"{solver.name.upper()} on each batch"

    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> AveragingPlan:
        d = population.d
        _check_overrides(d, request)
        unsized = replace(request, samples=None, batches=None, without=None)
        found = _calibrate(
            population, self.solver, replace(unsized, L=None, codebook_size=None), tick
        )
        m, k = found.pilot.batch_size, found.k
        n_batches = _number_of_batches(found, request)
        given = {name: getattr(request, name) for name in found.rounding.parameters}
        rounding = replace(found.rounding, **{name: each for name, each in given.items() if each})
        affordable = _DRAWS_WORK / (d * (k + 200) + rounding.cost(k))
        draws = int(max(10, min(affordable, max(100, math.ceil(10 / request.rho)))))
        seconds = n_batches * found.pilot.batch_seconds
        if request.without == "batches":
            seconds = plain_seconds(self.solver, n_batches * m, d)
        return AveragingPlan(
            samples=n_batches * m,
            seconds=seconds,
            draws_per_pair=1 if request.without == "randomness" else draws,
            predicted_agreement=found.pilot.spread.agreement(n_batches, rounding, k),
            warnings=() if found.keeps_error else (_inaccuracy_warning(m, request),),
            recipe=Recipe(self.solver, rounding, d, float(population.tau), m, k),
            n_batches=n_batches,
            suggested=found.rounding,
            without=request.without,
        )

    def summarise(
        self, population: Population, plan: AveragingPlan, sample_key: int, tick: Tick
    ) -> Floats:
        batches = population.batches(sample_key, plan.n_batches, plan.recipe.batch_size, tick)
        if plan.without != "batches":
            return solve_and_average(batches, self.solver, population.tau)

        def fit() -> Floats:
            signed = batches.draw(0, batches.count).reshape(-1, batches.d)
            return fit_plain(self.solver, signed, population.tau)

        weights = on_pool(fit, tick)
        tick(batches.count * batches.size)
        return weights

    def decide(
        self, population: Population, plan: AveragingPlan, summary: Floats, xi: Keys, tick: Tick
    ) -> Models:
        decision = plan.steps.decide(summary, xi)
        return Models(decision.vertex, decision.weights)

    def fingerprint(
        self, population: Population, plan: AveragingPlan, identity: Ints, xi: int
    ) -> str:
        return plan.steps.fingerprint(identity, xi)


def _check_overrides(d: int, request: PlanRequest) -> None:
    check_k(request.k, d)
    ROUNDINGS[request.rounding].check(request.k or 1)
    if request.without == "projection" and d > (most := ROUNDINGS[request.rounding].max_k or d):
        raise InputError(
            f"Without the projection all {d} coordinates are rounded, and rounding by "
            f"{request.rounding} stops at {most}. Lower d, or use another rounding."
        )
    if request.batch_size is not None and request.batch_size * d > MAX_BATCH_NUMBERS:
        raise InputError(
            f"A batch of {request.batch_size:,} points in d = {d} is too large to solve at once. "
            f"Use a batch size of at most {MAX_BATCH_NUMBERS // d:,}."
        )


def _number_of_batches(found: Calibration, request: PlanRequest) -> int:
    if request.samples is None:
        return request.batches or found.n_batches
    m = found.pilot.batch_size
    if request.samples < m:
        raise InputError(
            f"samples is {request.samples}, less than one batch of {m}. Raise it, or set a smaller "
            "batch size."
        )
    return request.samples // m


def _inaccuracy_warning(m: int, request: PlanRequest) -> str:
    remedy = choice_of(request.rounding).remedy
    return (
        f"With batches of {m:,}, the pilot found no rounding that keeps the error within "
        f"ε = {request.eps:g}, so that part of the promise may fail. {remedy}"
    )


AVERAGING = {solver.name: AveragingLearner(solver) for solver in (SVM, SGD)}
