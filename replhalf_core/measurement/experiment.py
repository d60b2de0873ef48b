"""Settings, resolved: a population, a learner and a plan."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from replhalf_core.data.altered import altered, turned
from replhalf_core.data.catalogue import BUNDLED, DISTRIBUTIONS
from replhalf_core.data.population import Population
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.averaging.learner import AVERAGING, AveragingPlan
from replhalf_core.learners.averaging.pilot import run_pilot
from replhalf_core.learners.averaging.running_sums import running_means
from replhalf_core.learners.averaging.tolerance import points_to_test
from replhalf_core.learners.overrides import unused_overrides
from replhalf_core.learners.protocol import Learner, Models, Plan, PlanRequest
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import key_of, numbered, shared_randomness
from replhalf_core.runtime.arrays import Floats, Keys
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick, thread_count

#: A run predicted to cost more than this, on one core, is too large to watch.
LIVE_SECONDS = 1.0
_SMALLER_SECONDS = 0.25
# A sample that is fitted whole is held in memory: 80 MB, and as much again for the solver.
_MOST_WHOLE_NUMBERS = 20_000_000

_summaries = BoundedCache(megabytes=128)


@dataclass(frozen=True)
class Experiment:
    settings: Settings
    population: Population
    learner: Learner[Any]
    plan: Plan

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for experiments that give the same counts and verdicts."""
        return (self.pair_key, self.plan, self.settings.rho)

    @cached_property
    def pair_key(self) -> Hashable:
        """Equal for experiments whose pairs give the same results under the same draws of ξ."""
        steps = self.plan.steps if isinstance(self.plan, AveragingPlan) else self.plan
        runs = (self.run_key(0, 0), self.degrees(1))
        return (runs, steps, self.settings.eps, self.settings.seed)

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
        unused = unused_overrides(self.learner, _request(self.settings))
        planned = (*_broken_assumptions(self.settings), *unused, *self.plan.warnings)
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

    def at(self, batches: int, value: float | None = None) -> "Experiment":
        """With so many batches and, if given, this value of the rounding's parameter."""
        attribute = self.averaging.recipe.rounding.parameter.attribute
        given: dict[str, Any] = {} if value is None else {attribute: value}
        settings = replace(self.settings, samples=None, batches=batches, **given)
        return _planned(settings, no_tick, self.population)

    def check_size(self) -> None:
        """Refuse a size that the rows, or the memory, do not allow."""
        samples, most = self.plan.samples, _MOST_WHOLE_NUMBERS // self.population.d
        self.population.most_labs(samples)
        if self.settings.without == "batches" and samples > most:
            raise InputError(
                f"Without batches, a lab holds all its {samples:,} samples in memory, and at "
                f"d = {self.population.d} only {most:,} fit. Set samples to that or less, or "
                "raise τ or ρ."
            )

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

    def degrees(self, run: int) -> float:
        """How far this lab's population is turned. Only the second lab of a pair drifts."""
        return self.settings.turn + self.settings.drift * (run == 1)

    def lab_population(self, pair: int, run: int) -> Population:
        """What this lab draws its sample from, under `sample_key`."""
        return self._lab_population(pair, run, self.plan.samples, self.degrees(run))

    def _lab_population(self, pair: int, run: int, samples: int, degrees: float) -> Population:
        deal_key = key_of("deal", self.settings.data_seed, pair)
        own = self.population.for_lab(deal_key, run, self.sample_key(pair, run), samples)
        return altered(own, degrees, self.settings.noise)

    def xi(self, pair: int, draws: int = 1, run: int = 0) -> Keys:
        """This lab's draws of ξ, which all labs share unless that is what is left out."""
        if self.settings.without == "randomness":
            return np.zeros(draws, dtype=np.uint64)
        if self.settings.without == "sharing" and run:
            return numbered(key_of("own xi", self.settings.seed, pair, run), draws)
        return shared_randomness(self.settings.seed, pair, draws)

    @property
    def reuses_runs(self) -> bool:
        """Whether a smaller run is the start of a larger one."""
        return self.settings.without != "batches" and self.population.most_labs(1) is None

    def averages(self, pair: int, run: int, sizes: Sequence[int], tick: Tick) -> Floats:
        """One lab's w̄ after each number of batches. Without batches, its one fit on as many.

        Turning a sample turns its solutions with it, so the unturned run serves every turn.
        """
        plan, sample_key = self.averaging, self.sample_key(pair, run)
        solver, m = plan.recipe.solver, plan.recipe.batch_size
        key = (self._samples_key, m, sample_key)

        def alone(size: int) -> Any:
            population = self._lab_population(pair, run, size * m, 0.0)
            resized = replace(plan, n_batches=size)
            return self.learner.summarise(population, resized, sample_key, tick)

        if self.reuses_runs:
            population = self._lab_population(pair, run, max(sizes) * m, 0.0)
            batches = population.batches(sample_key, max(sizes), m, tick)
            means = running_means(key, batches, solver, population.tau, sizes)
        else:
            means = np.array([_summaries.get((key, n), partial(alone, n)) for n in sizes])
        return turned(means, self.population, self.degrees(run))

    def summary(self, pair: int, run: int, tick: Tick) -> Any:
        """What the learner keeps of one sample. It does not depend on k, L or ξ, and is cached."""

        def summarise() -> Any:
            if isinstance(self.plan, AveragingPlan):
                return self.averages(pair, run, [self.plan.n_batches], tick)[0]
            population = self.lab_population(pair, run)
            return self.learner.summarise(population, self.plan, self.sample_key(pair, run), tick)

        return _summaries.get(self.run_key(pair, run), summarise)

    def models(self, pair: int, run: int, draws: int, tick: Tick) -> Models:
        """One lab's model under each of its first draws of ξ."""
        summary, xi = self.summary(pair, run, tick), self.xi(pair, draws, run)
        return self.learner.decide(self.lab_population(pair, run), self.plan, summary, xi, tick)

    def only_needs_rounding(self, pairs: int) -> bool:
        """Whether the averages of the first so many pairs are all cached."""
        return self.learner.name in AVERAGING and all(
            self.run_key(pair, run) in _summaries for pair in range(pairs) for run in (0, 1)
        )

    def run_key(self, pair: int, run: int) -> tuple[object, ...]:
        """Equal for runs that see the same sample and do the same with it before ξ."""
        sizes = (self.plan.samples, self.plan.smallest_run)
        return (self._samples_key, *sizes, self.degrees(run), self.sample_key(pair, run))

    @property
    def _samples_key(self) -> Hashable:
        is_fitted_whole = self.settings.without == "batches"
        return (self.population.key, self.settings.noise, self.learner.name, is_fitted_whole)

    def errors(self, weights: Floats, pair: int, run: int = 0) -> Floats:
        """The error of each row, against the true labels of this lab's own population."""
        return self.unturned_errors(self.turned_back(weights, run), pair)

    def turned_back(self, vectors: Floats, run: int) -> Floats:
        return turned(vectors, self.population, -self.degrees(run))

    def unturned_errors(self, weights: Floats, pair: int) -> Floats:
        """On test points that only this pair uses."""
        key = key_of("test", self.settings.data_seed, pair)
        return self.population.for_testing().errors(weights, key, points_to_test(self.settings.eps))

    def fingerprint(self, identity: Any, pair: int, run: int = 0) -> str:
        """The fingerprint of a model made under this lab's first draw of ξ."""
        xi = int(self.xi(pair, run=run)[0])
        return self.learner.fingerprint(self.population, self.plan, identity, xi)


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
    experiment.check_size()
    return experiment


def _planned(settings: Settings, tick: Tick, population: Population | None = None) -> Experiment:
    population, learner = population or population_of(settings), LEARNERS[settings.learner]
    plan = learner.plan(population, _request(settings), tick)
    if not settings.is_promised:
        plan = replace(plan, predicted_agreement=None)
    return Experiment(settings, population, learner, plan)


def _broken_assumptions(settings: Settings) -> list[str]:
    said = []
    if settings.without:
        said.append(
            f"This runs without {settings.without}, on the plan of the whole algorithm, so the "
            "theorem no longer applies."
        )
    if settings.noise:
        said.append(
            f"With {settings.noise * 100:g}% of labels flipped there is no margin, so the theorem "
            "no longer applies. Error is counted against the true labels."
        )
    if settings.drift:
        said.append(
            f"The labs' populations are {settings.drift:g}° apart, so the theorem no longer "
            "applies. Disagreement is then the method working: it tells two populations apart."
        )
    return said


def _request(settings: Settings) -> PlanRequest:
    return PlanRequest(*(getattr(settings, field.name) for field in fields(PlanRequest)))
