"""The record of one pair under its first draw of ξ: everything that the pictures show.

It comes from the same calls as the count, so it is the very pair behind a tile.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from replhalf_core.algorithm import Decision, solve_and_average
from replhalf_core.data.population import Sample
from replhalf_core.learners.baselines import PLAIN_TOLERANCE, fit_plain
from replhalf_core.learners.recipe import Recipe
from replhalf_core.measurement.count import angle_between
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.mechanisms.projection import lift, project
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.batches import Recorder
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.workers import Tick, no_tick, on_pool
from replhalf_core.solvers import SVM

SHOWN_POINTS = 300
SHOWN_SOLUTIONS = 200
_PATHS = 3
_CHECKPOINTS = 24
MOST_LABS = 12

_records, _heads = BoundedCache(megabytes=64), BoundedCache(megabytes=64)


@dataclass(frozen=True)
class SampleRecord:
    """What one run did before it saw ξ."""

    #: The sample's first points, in order: point i is in batch i // batch size.
    shown: Sample
    #: A plain SVM, fitted to the sample's first `plain_samples` points.
    plain: Floats
    plain_samples: int
    #: The first batches' unit solutions, (count, d).
    solutions: Floats
    #: For SGD, the iterates (m + 1, d) of the first few batches. Empty for the SVM.
    paths: tuple[Floats, ...]
    #: The mean (count, d) after each number of batches in `checkpoints`. The last is B.
    checkpoints: tuple[int, ...]
    running_means: Floats
    #: w̄, a little shorter than 1.
    average: Floats


@dataclass(frozen=True)
class RunTrace:
    record: SampleRecord
    #: z = A·w̄, its vertex's whole-number index, and the vertex b itself: each (k,).
    projected: Floats
    vertex: Ints
    rounded: Floats
    #: The output, Aᵀb scaled to length 1.
    weights: Floats
    fingerprint: str
    error: float
    #: The errors of w̄ and of the plain SVM, on the same test points.
    average_error: float
    plain_error: float


@dataclass(frozen=True)
class Model:
    weights: Floats
    fingerprint: str
    error: float


@dataclass(frozen=True)
class EarlyStop:
    """Both labs, had they stopped after their first `batches`. Each array has a row for each."""

    batches: int
    averages: Floats
    projected: Floats
    vertices: Ints
    rounded: Floats
    models: tuple[Model, ...]

    @property
    def agree(self) -> bool:
        return bool(np.array_equal(*self.vertices))


@dataclass(frozen=True)
class Labs:
    """Many labs, each with its own sample, under one draw of ξ."""

    experiment: Experiment
    samples: tuple[Sample, ...]
    #: Each lab's plain SVM, fitted to its first `plain_sample_cap` points.
    ordinary: tuple[Model, ...]
    #: Empty while they have not been trained.
    replicable: tuple[Model, ...] = ()


@dataclass(frozen=True)
class Trace:
    experiment: Experiment
    pair: int
    runs: tuple[RunTrace, RunTrace]

    @property
    def recipe(self) -> Recipe:
        return self.experiment.averaging.recipe

    @property
    def n_batches(self) -> int:
        return self.experiment.averaging.n_batches

    @property
    def xi(self) -> Keys:
        """The draw of ξ, as an array of one key."""
        return self.experiment.xi(self.pair)

    @property
    def projection(self) -> Floats:
        """A, with its scale: (k, d)."""
        return self.matrix_rows(self.recipe.k)

    def matrix_rows(self, count: int) -> Floats:
        """The first rows of A, which cost far less than all of it."""
        rows: Floats = lift(self.xi, np.eye(count, self.recipe.k)[np.newaxis], self.recipe.d)[0]
        return rows

    @property
    def offsets(self) -> Floats:
        """The grid's shared shift o, (k,)."""
        offsets: Floats = self.recipe.grid.offsets(self.xi, self.recipe.k)[0]
        return offsets

    @property
    def L(self) -> float:
        return self.recipe.grid.L

    @property
    def agree(self) -> bool:
        return bool(np.array_equal(self.runs[0].vertex, self.runs[1].vertex))

    @property
    def plain_angle_degrees(self) -> float:
        return float(np.degrees(angle_between(*(run.record.plain for run in self.runs))))

    @property
    def plain_agree(self) -> bool:
        """Whether the two plain SVMs differ by no more than the solver's tolerance."""
        return bool(self.plain_angle_degrees <= np.degrees(PLAIN_TOLERANCE))

    @property
    def plain_models(self) -> tuple[Model, ...]:
        errors = [run.plain_error for run in self.runs]
        return _plain_models([run.record.plain for run in self.runs], errors)

    @cached_property
    def early_stops(self) -> tuple[EarlyStop, ...]:
        """The runs' own running means, rounded under the same ξ. The last is the pair itself."""
        records = [run.record for run in self.runs]
        means = np.stack([[*each.running_means[:-1], each.average] for each in records], axis=1)
        decisions = [self.recipe.decide(mean, self.xi) for mean in means.reshape(-1, self.recipe.d)]
        models = _models(self.experiment, self.pair, decisions)
        projected, vertices, rounded = (
            np.array([getattr(each, part)[0] for each in decisions]).reshape(len(means), 2, -1)
            for part in ("projected", "vertex", "rounded")
        )
        return tuple(
            EarlyStop(
                batches, means[i], projected[i], vertices[i], rounded[i], models[2 * i : 2 * i + 2]
            )
            for i, batches in enumerate(records[0].checkpoints)
        )

    def project(self, vectors: Floats) -> Floats:
        """A·v for each row (n, d), with this pair's A: (n, k)."""
        projected: Floats = project(self.xi, vectors, self.recipe.k)[0]
        return projected


def plain_sample_cap(experiment: Experiment) -> int:
    """How many samples a plain solver is given beside the algorithm."""
    return min(experiment.plan.samples, max(500, min(5000, 400_000 // experiment.population.d)))


def trace_pair(experiment: Experiment, pair: int = 0, tick: Tick = no_tick) -> Trace:
    recipe, xi = experiment.averaging.recipe, experiment.xi(pair)
    records = [_record(experiment, pair, run, tick) for run in (0, 1)]
    decisions = [recipe.decide(record.average, xi) for record in records]
    tested = [(d.weights[0], r.average, r.plain) for d, r in zip(decisions, records, strict=True)]
    errors = experiment.errors(np.concatenate(tested), pair).reshape(2, 3).tolist()
    first, second = (
        RunTrace(
            record,
            decision.projected[0],
            decision.vertex[0],
            decision.rounded[0],
            decision.weights[0],
            experiment.fingerprint(decision.vertex[0], pair),
            *run_errors,
        )
        for record, decision, run_errors in zip(records, decisions, errors, strict=True)
    )
    return Trace(experiment, pair, (first, second))


def ordinary_labs(
    experiment: Experiment, pair: int = 0, tick: Tick = no_tick, labs: int = MOST_LABS
) -> Labs:
    """The labs with only their plain SVMs, which cost little whatever the plan."""
    heads = [_head(experiment, *lab, tick) for lab in _lab_runs(pair, labs)]
    weights = [head.plain for head in heads]
    errors = experiment.errors(np.array(weights), pair).tolist()
    return Labs(experiment, tuple(head.shown for head in heads), _plain_models(weights, errors))


def train_labs(
    experiment: Experiment, pair: int = 0, tick: Tick = no_tick, seconds: float = 0.7
) -> Labs:
    """The pair's two labs, and as many more as `seconds` of predicted waiting buys.

    They are the count's own runs in order, all rounded under this pair's first draw of ξ.
    """
    recipe, xi = experiment.averaging.recipe, experiment.xi(pair)
    labs = 2 + int(min(MOST_LABS - 2, 2 * seconds / max(experiment.pair_seconds, 1e-9)))
    averages = [experiment.summary(*lab, tick) for lab in _lab_runs(pair, labs)]
    models = _models(experiment, pair, [recipe.decide(average, xi) for average in averages])
    return replace(ordinary_labs(experiment, pair, tick, labs), replicable=models)


def _lab_runs(pair: int, labs: int) -> list[tuple[int, int]]:
    pairs = [pair, *(other for other in range(labs) if other != pair)]
    return [(each, run) for each in pairs for run in (0, 1)][:labs]


def _models(experiment: Experiment, pair: int, decisions: Sequence[Decision]) -> tuple[Model, ...]:
    errors = experiment.errors(np.array([each.weights[0] for each in decisions]), pair).tolist()
    return tuple(
        Model(each.weights[0], experiment.fingerprint(each.vertex[0], pair), error)
        for each, error in zip(decisions, errors, strict=True)
    )


def _plain_models(weights: Sequence[Floats], errors: Sequence[float]) -> tuple[Model, ...]:
    """An SVM within the solver's tolerance of an earlier one shares its fingerprint."""
    firsts = [
        next(other for other in weights if angle_between(each, other) <= PLAIN_TOLERANCE)
        for each in weights
    ]
    names = [fingerprint(np.rint(1e6 * first).astype(np.int64), "plain-svm") for first in firsts]
    return tuple(map(Model, weights, names, errors))


@dataclass(frozen=True)
class _Head:
    """The start of a sample, with the plain SVM and SGD's paths that it gives."""

    shown: Sample
    plain: Floats
    paths: tuple[Floats, ...]


def _head(experiment: Experiment, pair: int, run: int, tick: Tick) -> _Head:
    population, recipe = experiment.population, experiment.averaging.recipe
    cap, m, path = plain_sample_cap(experiment), recipe.batch_size, recipe.solver.path

    def compute() -> _Head:
        head = population.labelled(numbered(experiment.sample_key(pair, run), -(-cap // m)), m)
        signed = head.points * head.labels[:, np.newaxis]
        batches = signed.reshape(-1, m, population.d)[:_PATHS]
        return _Head(
            Sample(
                head.points[:SHOWN_POINTS].copy(),
                head.labels[:SHOWN_POINTS].copy(),
                None if head.rows is None else head.rows[:SHOWN_POINTS].copy(),
            ),
            on_pool(lambda: fit_plain(SVM, signed[:cap], population.tau), tick),
            tuple(path(batch, population.tau) for batch in batches) if path else (),
        )

    return _heads.get(experiment.run_key(pair, run), compute)


def _record(experiment: Experiment, pair: int, run: int, tick: Tick) -> SampleRecord:
    population, plan = experiment.population, experiment.averaging
    key, m, solver = experiment.sample_key(pair, run), plan.recipe.batch_size, plan.recipe.solver
    n_batches, tau = plan.n_batches, population.tau

    def compute() -> SampleRecord:
        counts = np.unique(np.geomspace(1, n_batches, _CHECKPOINTS).round()[:-1].astype(np.int64))
        checkpoints = (*(int(count) for count in counts if count < n_batches), n_batches)
        recorder = Recorder(SHOWN_SOLUTIONS, checkpoints)
        average = solve_and_average(
            population.batches(key, n_batches, m, tick, recorder), solver, tau
        )
        head = _head(experiment, pair, run, tick)
        return SampleRecord(
            shown=head.shown,
            plain=head.plain,
            plain_samples=plain_sample_cap(experiment),
            solutions=recorder.solutions,
            paths=head.paths,
            checkpoints=checkpoints,
            running_means=np.array(recorder.running_means),
            average=average,
        )

    record = _records.get(experiment.run_key(pair, run), compute)
    experiment.summary(pair, run, tick, known=lambda: record.average)  # Spares the count a rerun.
    return record
