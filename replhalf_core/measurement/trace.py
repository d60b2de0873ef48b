"""The record of one pair under its first draw of ξ: everything that the pictures show.

It comes from the same calls as the count, so it is the very pair behind a tile.
"""

from dataclasses import dataclass

import numpy as np

from replhalf_core.algorithm import solve_and_average
from replhalf_core.data.population import Sample
from replhalf_core.learners.baselines import PLAIN_TOLERANCE, fit_plain
from replhalf_core.learners.recipe import Recipe
from replhalf_core.measurement.count import angle_between
from replhalf_core.measurement.experiment import Experiment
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

_records = BoundedCache(megabytes=64)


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


def _record(experiment: Experiment, pair: int, run: int, tick: Tick) -> SampleRecord:
    population, plan = experiment.population, experiment.averaging
    key, m, solver = experiment.sample_key(pair, run), plan.recipe.batch_size, plan.recipe.solver
    n_batches, tau, path = plan.n_batches, population.tau, solver.path

    def compute() -> SampleRecord:
        counts = np.unique(np.geomspace(1, n_batches, _CHECKPOINTS).round()[:-1].astype(np.int64))
        checkpoints = (*(int(count) for count in counts if count < n_batches), n_batches)
        recorder = Recorder(SHOWN_SOLUTIONS, checkpoints)
        average = solve_and_average(
            population.batches(key, n_batches, m, tick, recorder), solver, tau
        )
        cap = plain_sample_cap(experiment)
        head = population.labelled(numbered(key, -(-cap // m)), m)
        signed = head.points * head.labels[:, np.newaxis]
        batches = signed.reshape(-1, m, population.d)[:_PATHS]
        return SampleRecord(
            shown=Sample(
                head.points[:SHOWN_POINTS].copy(),
                head.labels[:SHOWN_POINTS].copy(),
                None if head.rows is None else head.rows[:SHOWN_POINTS].copy(),
            ),
            plain=on_pool(lambda: fit_plain(SVM, signed[:cap], tau), tick),
            plain_samples=cap,
            solutions=recorder.solutions,
            paths=tuple(path(batch, tau) for batch in batches) if path else (),
            checkpoints=checkpoints,
            running_means=np.array(recorder.running_means),
            average=average,
        )

    record = _records.get(experiment.run_key(pair, run), compute)
    experiment.summary(pair, run, tick, known=lambda: record.average)  # Spares the count a rerun.
    return record
