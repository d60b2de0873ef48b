"""The paper's main learner, with either solver, on a population."""

import math

from replhalf_core.algorithm import BatchAverage, Recipe, average_batches
from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.search import Calibration, calibrate
from replhalf_core.learners.bounds import BOUNDS, Bound
from replhalf_core.learners.protocol import Learner, Models, Plan, PlanRequest
from replhalf_core.mechanisms.rounding import ROUNDINGS, Rounding
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick
from replhalf_core.solvers import SGD, SVM, Solver

#: A batch is held whole in memory, and solved without a pause.
MAX_BATCH_NUMBERS = 5_000_000
# What the draws of ξ for one pair may cost, in numbers drawn.
_DRAWS_WORK = 2e7


class AveragingLearner(Learner):
    """Solve many batches, average, project at random, and round on a shared random grid."""

    def __init__(self, solver: Solver, label: str, bound: Bound) -> None:
        self.solver, self.name, self.label, self.bound = solver, solver.name, label, bound

    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> Plan:
        rounding = ROUNDINGS[request.rounding]
        _check_overrides(population.d, request, rounding)
        found = calibrate(population, self.solver, request, tick)
        m, k = found.pilot.batch_size, found.k
        n_batches = _number_of_batches(found, request)
        # B comes from the suggested L, so the user's own L changes the rounding and nothing else.
        grid_length = request.L or found.L
        affordable = _DRAWS_WORK / (population.d * (k + 200) + rounding.cost(k))
        return Plan(
            samples=n_batches * m,
            seconds=n_batches * found.pilot.batch_seconds,
            draws_per_pair=int(max(10, min(affordable, max(100, math.ceil(10 / request.rho))))),
            n_batches=n_batches,
            batch_size=m,
            k=k,
            L=grid_length,
            suggested_L=found.L,
            rounding=rounding.name,
            predicted_agreement=found.pilot.spread.agreement(n_batches, rounding, k, grid_length),
            warnings=() if found.keeps_error else (_no_grid_warning(m, request),),
        )

    def recipe(self, population: Population, plan: Plan) -> Recipe:
        assert plan.rounding and plan.batch_size and plan.k and plan.L  # noqa: PT018
        rounding, d, tau = ROUNDINGS[plan.rounding], population.d, population.tau
        return Recipe(self.solver, rounding, d, tau, plan.batch_size, plan.k, plan.L)

    def average(
        self,
        population: Population,
        plan: Plan,
        sample_key: int,
        tick: Tick,
        keep: int = 0,
        checkpoints: tuple[int, ...] = (),
    ) -> BatchAverage:
        """One run's first three steps, optionally with a record for the pictures."""
        m = self.recipe(population, plan).batch_size

        def batches(start: int, count: int) -> Floats:
            return population.draw(numbered(sample_key, count, start), m)

        shape = (plan.samples // m, m, population.d)
        return average_batches(batches, shape, self.solver, population.tau, tick, keep, checkpoints)

    def summarise(self, population: Population, plan: Plan, sample_key: int, tick: Tick) -> Floats:
        return self.average(population, plan, sample_key, tick).mean

    def decide(
        self, population: Population, plan: Plan, summary: Floats, xi: Keys, tick: Tick
    ) -> Models:
        decision = self.recipe(population, plan).decide(summary, xi)
        return Models(decision.rounded.vertex, decision.weights)

    def fingerprint(self, population: Population, plan: Plan, identity: Ints, xi: int) -> str:
        return self.recipe(population, plan).fingerprint(identity, xi)


def _check_overrides(d: int, request: PlanRequest, rounding: Rounding) -> None:
    if request.k is not None:
        if request.k > d:
            raise InputError(
                f"k is {request.k}, but the data has only d = {d}. Use k from 1 to {d}."
            )
        rounding.check(request.k)
    if request.batch_size is not None and request.batch_size * d > MAX_BATCH_NUMBERS:
        raise InputError(
            f"A batch of {request.batch_size:,} points in d = {d} is too large to solve at once. "
            f"Use a batch size of at most {MAX_BATCH_NUMBERS // d:,}."
        )


def _number_of_batches(found: Calibration, request: PlanRequest) -> int:
    if request.samples is None:
        return request.n_batches or found.n_batches
    m = found.pilot.batch_size
    if request.samples < m:
        raise InputError(
            f"samples is {request.samples}, less than one batch of {m}. Raise it, or set a smaller "
            "batch size."
        )
    return request.samples // m


def _no_grid_warning(m: int, request: PlanRequest) -> str:
    return (
        f"With batches of {m:,}, the pilot found no grid that keeps the error within "
        f"ε = {request.eps:g}, so that part of the promise may fail. Raise ε, k or the batch size."
    )


SVM_LEARNER = AveragingLearner(SVM, "SVM on each batch", BOUNDS["svm"])
SGD_LEARNER = AveragingLearner(SGD, "SGD on each batch", BOUNDS["sgd"])
