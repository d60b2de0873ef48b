"""Settings, resolved: a population, a learner and a plan."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

from replhalf_core.data.catalogue import BUNDLED, DISTRIBUTIONS
from replhalf_core.data.population import Population
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.averaging.learner import AVERAGING, AveragingPlan
from replhalf_core.learners.averaging.pilot import run_pilot
from replhalf_core.learners.averaging.tolerance import points_to_test
from replhalf_core.learners.overrides import unused_overrides
from replhalf_core.learners.protocol import Learner, Plan, PlanRequest
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import key_of, shared_randomness
from replhalf_core.runtime.arrays import Floats, Keys
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick, thread_count

#: A run predicted to cost more than this, on one core, is too large to watch.
LIVE_SECONDS = 1.0
_SMALLER_SECONDS = 0.25

_summaries = BoundedCache(megabytes=128)


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    population: Population
    learner: Learner[Any]
    plan: Plan

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for experiments whose pairs give the same results."""
        settings = self.settings
        return (self.run_key(0, 0), self.plan, settings.eps, settings.rho, settings.seed)

    @property
    def averaging(self) -> AveragingPlan:
        """The plan, for code that follows the paper's five steps."""
        if not isinstance(self.plan, AveragingPlan):
            raise InputError(
                f"This shows the paper's algorithm, and {self.learner.name} has other steps. "
                "Use the learner svm or sgd."
            )
        return self.plan

    @property
    def error_target(self) -> float:
        """ε, or the best linear error plus ε where the data has no margin."""
        return self.population.best_error + self.settings.eps

    @property
    def theorem_samples(self) -> float | None:
        bound, settings = self.learner.bound, self.settings
        if bound is None:
            return None
        return bound.samples(self.population.d, self.population.tau, settings.eps, settings.rho)

    @property
    def pair_seconds(self) -> float:
        """The predicted wait for one pair on this machine's cores."""
        return 2 * self.plan.seconds / thread_count()

    @property
    def planned_samples(self) -> int:
        """What the planner asks for, whatever size this run was given."""
        return self.at_planned_size().plan.samples

    @property
    def is_undersized(self) -> bool:
        """Whether the run was given too few samples for the promise to apply to it."""
        if self.plan.samples >= self.planned_samples:
            return False
        plan = self.averaging
        spread = run_pilot(
            self.population, plan.recipe.solver, plan.recipe.batch_size, no_tick
        ).spread
        agreement = spread.agreement(plan.n_batches, plan.suggested, plan.recipe.k)
        return agreement < 1 - self.settings.rho

    @property
    def warnings(self) -> tuple[str, ...]:
        planned = (*unused_overrides(self.learner, _request(self.settings)), *self.plan.warnings)
        if self.population.has_margin:
            return planned
        return (
            "This data has no usable margin, so the theorem's guarantee does not apply. The run "
            f"uses a soft margin with a working τ = {self.population.tau:g}, and aims for the best "
            f"linear error found ({self.population.best_error:.3f}) plus ε.",
            *planned,
        )

    def pinned(self) -> Settings:
        """The settings with the plan spelled out, so that no later planner can change the run."""
        return replace(self.settings, **self.plan.pinned)

    def at_planned_size(self) -> "Experiment":
        settings = replace(self.settings, samples=None, batches=None)
        return self if settings == self.settings else _planned(settings, no_tick)

    def live(self, tick: Tick = no_tick) -> "Experiment":
        """This experiment if it is quick enough to watch, or else one with fewer samples."""
        if self.plan.seconds <= LIVE_SECONDS:
            return self
        affordable = self.plan.samples * _SMALLER_SECONDS / self.plan.seconds
        # One leading digit, so that the last bits of a cost cannot change the run.
        magnitude = 10 ** max(0, math.floor(math.log10(affordable)))
        samples = max(int(affordable // magnitude * magnitude), self.plan.smallest_run)
        if samples >= self.plan.samples:
            return self
        return prepare(replace(self.settings, samples=samples, batches=None), tick)

    def sample_key(self, pair: int, run: int) -> int:
        return key_of("sample", self.settings.data_seed, pair, run)

    def lab_population(self, pair: int, run: int) -> Population:
        """What this lab draws its sample from, under `sample_key`."""
        deal_key = key_of("deal", self.settings.data_seed, pair)
        return self.population.for_lab(deal_key, run, self.sample_key(pair, run), self.plan.samples)

    def xi(self, pair: int, draws: int = 1) -> Keys:
        return shared_randomness(self.settings.seed, pair, draws)

    def summary(
        self, pair: int, run: int, tick: Tick, known: Callable[[], Any] | None = None
    ) -> Any:
        """What the learner keeps of one sample. It does not depend on k, L or ξ, and is cached."""
        population, sample_key = self.lab_population(pair, run), self.sample_key(pair, run)
        return _summaries.get(
            self.run_key(pair, run),
            known or (lambda: self.learner.summarise(population, self.plan, sample_key, tick)),
        )

    def only_needs_rounding(self, pairs: int) -> bool:
        """Whether the averages of the first so many pairs are all cached."""
        return self.learner.name in AVERAGING and all(map(self.has_averages, range(pairs)))

    def has_averages(self, pair: int) -> bool:
        return all(self.run_key(pair, run) in _summaries for run in (0, 1))

    def run_key(self, pair: int, run: int) -> tuple[object, ...]:
        """Equal for runs that see the same sample and do the same with it before ξ."""
        sizes = (self.plan.samples, self.plan.smallest_run)
        return (self.population.key, self.learner.name, *sizes, self.sample_key(pair, run))

    def errors(self, weights: Floats, pair: int) -> Floats:
        """The error of each row of `weights`, on test points that only this pair uses."""
        key = key_of("test", self.settings.data_seed, pair)
        return self.population.for_testing().errors(weights, key, points_to_test(self.settings.eps))

    def fingerprint(self, identity: Any, pair: int) -> str:
        """The fingerprint of a model made under the pair's first draw of ξ."""
        return self.learner.fingerprint(self.population, self.plan, identity, int(self.xi(pair)[0]))


def population_of(settings: Settings) -> Population:
    if settings.data in DISTRIBUTIONS:
        return DISTRIBUTIONS[settings.data](settings.d, settings.tau)
    if settings.data in BUNDLED:
        return BUNDLED[settings.data].population(settings.classes, settings.tau, settings.jitter)
    assert settings.table is not None
    return TablePopulation(settings.table, settings.tau, settings.jitter)


def prepare(settings: Settings, tick: Tick = no_tick) -> Experiment:
    """Plan an experiment. Pilots are cached, so planning a neighbouring one is cheap."""
    experiment = _planned(settings, tick)
    experiment.population.most_labs(experiment.plan.samples)  # Refuses if the rows run out.
    return experiment


def _planned(settings: Settings, tick: Tick) -> Experiment:
    population, learner = population_of(settings), LEARNERS[settings.learner]
    plan = learner.plan(population, _request(settings), tick)
    return Experiment(settings, population, learner, plan)


def _request(settings: Settings) -> PlanRequest:
    return PlanRequest(*(getattr(settings, field.name) for field in fields(PlanRequest)))
