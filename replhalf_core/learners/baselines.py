"""Learners that keep only half of the promise: plain solvers, and a constant."""

from functools import partial

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.pilot import run_seconds
from replhalf_core.learners.averaging.worst_case import safe_batch_size
from replhalf_core.learners.overrides import MAX_BATCH_NUMBERS, check_fits_in_memory
from replhalf_core.learners.protocol import Learner, Models, Plan, PlanRequest
from replhalf_core.mechanisms.projection import unit
from replhalf_core.runtime.arrays import Floats, Keys
from replhalf_core.runtime.workers import Tick, on_pool
from replhalf_core.solvers import SVM, Solver
from replhalf_core.solvers.svm import solve_svm

#: Two plain models this close, in radians, count as one: the rest may be the solver's tolerance.
PLAIN_TOLERANCE = 2e-4


def fit_plain(solver: Solver, signed: Floats, tau: float) -> Floats:
    """One halfspace for a whole sample. The SVM is solved far inside `PLAIN_TOLERANCE`."""
    solve = partial(solve_svm, tolerance=1e-5) if solver is SVM else solver.solve
    return unit(solve(signed[np.newaxis], tau)[0].astype(np.float64))


def plain_seconds(solver: Solver, samples: int, d: int) -> float:
    return run_seconds(samples, d, passes=100 if solver is SVM else 2)


class PlainLearner(Learner[Plan]):
    """The solver alone, on the whole sample: accurate, and not replicable."""

    tolerance = PLAIN_TOLERANCE

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.name, self.label = f"plain-{solver.name}", f"Plain {solver.name.upper()}"

    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> Plan:
        most = MAX_BATCH_NUMBERS // population.d
        samples = request.samples or min(most, 4 * safe_batch_size(population.tau, request.eps))
        check_fits_in_memory(self.name, samples, population.d)
        return Plan(samples=samples, seconds=plain_seconds(self.solver, samples, population.d))

    def summarise(self, population: Population, plan: Plan, sample_key: int, tick: Tick) -> Floats:
        def fit() -> Floats:
            signed = population.signed_points(sample_key, plan.samples)
            return fit_plain(self.solver, signed, population.tau)

        weights = on_pool(fit, tick)
        tick(plan.samples)
        return weights

    def decide(
        self, population: Population, plan: Plan, summary: Floats, xi: Keys, tick: Tick
    ) -> Models:
        weights = np.tile(summary, (len(xi), 1))
        return Models(np.rint(weights / PLAIN_TOLERANCE).astype(np.int64), weights)


class ConstantLearner(Learner[Plan]):
    """Ignores the data: perfectly replicable, and useless."""

    name, label = "constant", "Constant"

    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> Plan:
        return Plan(samples=0, seconds=0.0, predicted_agreement=1.0)

    def summarise(self, population: Population, plan: Plan, sample_key: int, tick: Tick) -> Floats:
        # The last axis has nothing to do with a distribution's label, and is a table's intercept.
        return np.eye(1, population.d, population.d - 1).ravel()

    def decide(
        self, population: Population, plan: Plan, summary: Floats, xi: Keys, tick: Tick
    ) -> Models:
        return Models(np.zeros((len(xi), 1), dtype=np.int64), np.tile(summary, (len(xi), 1)))
