"""What every learner does, so that one piece of code can measure them all."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from replhalf_core.data.population import Population
from replhalf_core.learners.bounds import BOUNDS, Bound
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.workers import Tick

#: The share of runs that may have error above ε.
DELTA = 0.05


@dataclass(frozen=True)
class PlanRequest:
    """The settings that a planner reads. A value that is given overrides the planned one."""

    eps: float
    rho: float
    samples: int | None = None
    batches: int | None = None
    batch_size: int | None = None
    k: int | None = None
    L: float | None = None
    blocks: int | None = None
    codebook_size: int | None = None
    rounding: str = "alon-klartag"
    tuning: str | None = None
    without: str | None = None


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A learner's parameters and sample size. They depend on no seed and no sample."""

    samples: int
    #: The predicted cost of one run on one ordinary core. It is counted, never timed.
    seconds: float
    #: How many draws of ξ a measurement tries on each pair of samples.
    draws_per_pair: int = 1
    predicted_agreement: float | None = None
    warnings: tuple[str, ...] = ()

    @property
    def parameters(self) -> dict[str, Any]:
        """What was chosen, under the names that the JSON gives it."""
        return {}

    @property
    def pinned(self) -> dict[str, Any]:
        """The arguments of `Settings` that give this very plan under any later planner."""
        return {"samples": self.samples or None, "batches": None}

    @property
    def rounding_name(self) -> str | None:
        return None

    @property
    def smallest_run(self) -> int:
        """The fewest samples that it can run on."""
        return 1


PlanType = TypeVar("PlanType", bound=Plan)


@dataclass(frozen=True)
class Models:
    """One run's model under each draw of ξ."""

    #: Whole numbers, (draws, any), that are equal exactly when two models are identical.
    identity: Ints
    #: Unit vectors, (draws, d).
    weights: Floats


class Learner(ABC, Generic[PlanType]):
    """A run is `summarise`, which sees the sample and is cached, then `decide`, which sees ξ.

    Long work calls `tick` with the samples it has used since the last call, about ten times a
    second; `runtime.workers.ordered_map` spreads it over the cores.
    """

    name: str
    label: str
    #: The fields of `PlanRequest` that it reads, beside the targets and `samples`.
    overrides: tuple[str, ...] = ()
    #: The angle, in radians, within which two models count as one. A grid needs none.
    tolerance = 0.0

    @property
    def bound(self) -> Bound | None:
        """The published sample bound, where there is one."""
        return BOUNDS.get(self.name)

    @abstractmethod
    def plan(self, population: Population, request: PlanRequest, tick: Tick) -> PlanType:
        """Choose the parameters, or raise `InputError` at once if the cost is out of reach."""

    @abstractmethod
    def summarise(self, population: Population, plan: PlanType, sample_key: int, tick: Tick) -> Any:
        """Draw the sample and reduce it. Of the plan, use only `samples` and `smallest_run`."""

    @abstractmethod
    def decide(
        self, population: Population, plan: PlanType, summary: Any, xi: Keys, tick: Tick
    ) -> Models:
        """The model under each draw of ξ. A draw's model must not depend on the other draws."""

    def fingerprint(self, population: Population, plan: PlanType, identity: Ints, xi: int) -> str:
        """A name for one model, from its row of `Models.identity`."""
        tuned = dict(plan.parameters)
        grid = (tuned.pop("k", None), tuned.pop("L", None), plan.rounding_name)
        return fingerprint(identity, xi, self.name, population.d, *grid, *tuned.values())
