"""The counts behind the hard questions, all on the default problem."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.data.altered import turned
from replhalf_core.features.walkthrough.computing.record import ordinary_fit
from replhalf_core.learners.baselines import fit_plain
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.pairs import angle_between
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.projection import lift, project, unit
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.runtime.arrays import Bools, Floats, Ints, Keys
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

LABS, SEEDS = 100, 1000
#: Pairs of labs that also fit an ordinary SVM. As many again set the tolerance.
PAIRS = 25
#: The seeds, or the random turns, under which each of those pairs is tried.
TRIES = 100


@dataclass(frozen=True)
class Room:
    """Many labs, each with a sample of its own, tried under many shared seeds."""

    experiment: Experiment
    averages: Floats
    #: (SEEDS, LABS): numbers that are equal where two labs' models are.
    models: Ints
    #: The error of the first lab's model under each seed.
    errors: Floats

    def groups(self, size: int) -> tuple[float, float]:
        """Split into rooms of this size: how often all agree, and the largest group's share."""
        rooms = self.models[:, : LABS // size * size].reshape(-1, size)
        largest = (rooms[:, :, np.newaxis] == rooms[:, np.newaxis]).sum(axis=2).max(axis=1)
        return float(np.mean(largest == size)), float(largest.mean() / size)


@cached(megabytes=4)
def room(tick: Tick) -> Room:
    experiment = prepare(Settings(), tick)
    averages = np.array([experiment.summary(lab // 2, lab % 2, tick) for lab in range(LABS)])
    errors = experiment.errors(experiment.models(0, 0, SEEDS, tick).weights, 0)
    return Room(
        experiment, averages, _models(experiment, averages, experiment.xi(0, SEEDS), tick), errors
    )


def ordinary_pairs(tick: Tick, first: int = 0) -> Floats:
    """(PAIRS, 2, d): the ordinary SVMs of the room's own labs."""
    experiment, labs = room(tick).experiment, range(2 * first, 2 * (first + PAIRS))
    fits = ordered_map(lambda lab: ordinary_fit(experiment, lab // 2, lab % 2), labs, tick)
    return np.array(list(fits)).reshape(PAIRS, 2, -1)


def refitted(times: int, tick: Tick) -> list[Floats]:
    """An ordinary SVM, fitted again and again to one sample."""
    experiment = room(tick).experiment
    recipe = experiment.averaging.recipe
    sample = experiment.population.signed_points(key_of("refit"), experiment.plan.samples)
    return [
        *ordered_map(lambda _: fit_plain(recipe.solver, sample, recipe.tau), range(times), tick)
    ]


def drift_noticed(degrees: float, tick: Tick) -> tuple[float, float]:
    """How often a tolerance on ordinary SVMs, and the fingerprint, tell two labs apart.

    The tolerance is the angle that a share ρ of other pairs exceed with no drift.
    """
    labs = room(tick)
    experiment, population = labs.experiment, labs.experiment.population
    usual = ordinary_pairs(tick, PAIRS)
    tolerance = np.quantile(angle_between(usual[:, :1], usual[:, 1]), 1 - Settings.rho)
    fits, averages = ordinary_pairs(tick), _average_pairs(labs).copy()
    is_apart = angle_between(fits[:, 0], turned(fits[:, 1], population, degrees)) > tolerance
    averages[:, 1] = turned(averages[:, 1], population, degrees)
    pairs = [_models(experiment, pair, experiment.xi(n, TRIES)) for n, pair in enumerate(averages)]
    return float(is_apart.mean()), float(np.mean(np.array(pairs)[..., 1] != 0))


def rounded_svms(step: float | None, is_turned: bool, tick: Tick) -> tuple[float, float]:
    """Agreement and error of ordinary SVMs rounded to multiples of `step`.

    With no step, those of the paper's algorithm. Turning a sample turns its solutions with it,
    so each pair's solutions are turned in many random ways.
    """
    labs, shares, errors = room(tick), [], []
    experiment, d = labs.experiment, labs.experiment.population.d
    for number, pair in enumerate(ordinary_pairs(tick) if step else _average_pairs(labs)):
        turns = numbered(key_of("turn", number), TRIES)
        seen = project(turns, pair, d) if is_turned else pair[np.newaxis]
        if step:
            models = np.rint(seen / step)
        else:
            steps, xi = experiment.averaging.steps, experiment.xi(number, len(seen))
            both = zip(seen, xi[:, np.newaxis], strict=True)
            models = np.vstack(
                [steps.finish(steps.project(*each), each[1]).weights for each in both]
            )
        shares.append(float(np.mean(np.all(models[:, 0] == models[:, 1], axis=1))))
        first = (lift(turns, models, d) if is_turned else models)[:, 0]
        errors.append(experiment.errors(unit(first), number).mean())
    return float(np.mean(shares)), float(np.mean(errors))


def one_example_replaced(tick: Tick) -> tuple[Floats, Bools]:
    """The averages before and after, (2, LABS, d), and which models change, (SEEDS, LABS)."""
    labs = room(tick)
    experiment, plan = labs.experiment, labs.experiment.averaging
    keys = np.array(
        [numbered(experiment.sample_key(lab // 2, lab % 2), 1)[0] for lab in range(LABS)]
    )
    before = experiment.population.draw(keys, plan.recipe.batch_size)
    after = before.copy()
    after[:, 0] = experiment.population.signed_points(key_of("another example"), LABS)
    old, new = (plan.recipe.solver.solve(each, plan.recipe.tau) for each in (before, after))
    both = np.vstack([labs.averages, labs.averages + (new - old) / plan.n_batches])
    models = _models(experiment, both, experiment.xi(0, SEEDS), tick)
    return both.reshape(2, LABS, -1), models[:, :LABS] != models[:, LABS:]


def _average_pairs(labs: Room) -> Floats:
    return labs.averages[: 2 * PAIRS].reshape(PAIRS, 2, -1)


def _models(experiment: Experiment, averages: Floats, seeds: Keys, tick: Tick = no_tick) -> Ints:
    """(seeds, labs): under each seed, the first lab that has the same model as this one."""
    steps = experiment.averaging.steps

    def first_equal(xi: Keys) -> Ints:
        vertices = steps.finish(steps.project(averages, xi), xi).vertex
        rows = vertices.view(f"V{vertices[0, 0].nbytes}")[..., 0]
        found = [np.unique(each, return_index=True, return_inverse=True) for each in rows]
        return np.array([first[inverse] for _, first, inverse in found])

    parts = np.split(seeds, len(seeds) // TRIES)
    return np.vstack(list(ordered_map(first_equal, parts, tick)))
