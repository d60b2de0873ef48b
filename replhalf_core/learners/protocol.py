"""What every learner does, so that one piece of code can measure them all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from replhalf_core.data.population import Population
from replhalf_core.learners.bounds import Bound
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.workers import Tick

#: The share of runs that may have error above ε.
DELTA = 0.05


@dataclass(frozen=True)
class PlanRequest:
    """What is asked of a plan. A value that is given overrides the planned one."""

    eps: float
    rho: float
    rounding: str = "alon-klartag"
    samples: int | None = None
    n_batches: int | None = None
    batch_size: int | None = None
    k: int | None = None
    L: float | None = None


@dataclass(frozen=True)
class Plan:
    """Everything that two runs agree on beforehand. It depends on no seed and no sample."""

    samples: int
    #: The predicted cost of one run on one ordinary core. It is counted, never timed.
    seconds: float
    #: How many draws of ξ a measurement tries on each pair of samples.
    draws_per_pair: int = 1
    n_batches: int | None = None
    batch_size: int | None = None
    k: int | None = None
    L: float | None = None
    suggested_L: float | None = None
    rounding: str | None = None
    predicted_agreement: float | None = None
    #: For a learner with no grid, the angle in radians within which two models count as one.
    tolerance: float = 0.0
    #: Any other parameters, by name.
    tuning: tuple[tuple[str, float], ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Models:
    """One run's model under each draw of ξ."""

    #: Whole numbers, (draws, any), that are equal exactly when two models are identical.
    identity: Ints
    #: Unit vectors, (draws, d).
    weights: Floats


class Learner(ABC):
    """A run is `summarise`, which sees the sample and is cached, then `decide`, which sees ξ.

    Long work calls `tick` with the samples it has used since the last call, about ten times a
    second; `runtime.workers.ordered_map` spreads it over the cores.
    """

    name: str
    label: str
    #: The published sample bound, where there is one.
    bound: Bound | None = None

    @abstractmethod
    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> Plan:
        """Choose the parameters, or raise `InputError` at once if the cost is out of reach."""

    @abstractmethod
    def summarise(self, population: Population, plan: Plan, sample_key: int, tick: Tick) -> Any:
        """Draw the sample and reduce it. Of the plan, use only `samples` and `batch_size`."""

    @abstractmethod
    def decide(
        self, population: Population, plan: Plan, summary: Any, xi: Keys, tick: Tick
    ) -> Models:
        """The model under each draw of ξ. A draw's model must not depend on the other draws."""

    def fingerprint(self, population: Population, plan: Plan, identity: Ints, xi: int) -> str:
        """A name for one model, from its row of `Models.identity`."""
        grid = (plan.k, plan.L, plan.rounding, *(value for _, value in plan.tuning))
        return fingerprint(identity, xi, self.name, population.d, *grid)
