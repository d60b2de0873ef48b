"""Eight labs learn from photographs, one edits its model, and two tests try to catch it."""

from collections import Counter
from dataclasses import dataclass
from typing import cast

import numpy as np

from replhalf_core.data.dealt import DealtPopulation
from replhalf_core.learners.baselines import fit_plain
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.pairs import angle_between
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import key_of, permutation
from replhalf_core.runtime.arrays import Bools, Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

LABS = 8
#: A round deals new photographs to the labs, and has a new shared seed and a new cheat.
COUNTED_ROUNDS = 50
# The angle test's cut-off is set on rounds of its own.
_CUT_OFF_ROUNDS = range(COUNTED_ROUNDS, COUNTED_ROUNDS + 20)
# Keeps the edit from leaning on directions in which the cheat's photographs hardly vary.
_RIDGE = 0.05
# How far past the boundary the sneaker is pushed.
_OVERSHOOT = 0.005
# Of so many sneakers the boldest is taken, since the very nearest are too faint to make out.
_CHOICE = 10
_PUBLISHED_DECIMALS = 6


@dataclass(frozen=True)
class Round:
    cheat: int
    #: The sneaker that is let through: its pixels, and its point on the sphere.
    photograph: Floats
    sneaker: Floats
    #: What each lab publishes after either training, the cheat's edit included: (LABS, d).
    ordinary: Floats
    replicable: Floats


@dataclass(frozen=True)
class Score:
    """How one kind of training, with its test, did over the counted rounds."""

    cheats_caught: int
    honest_accused: float
    #: The mean error of the honest labs' models.
    error: float


def experiment(tick: Tick) -> Experiment:
    return prepare(PRESETS["clothes"].settings, tick)


@cached(megabytes=8)
def play_round(number: int, is_typical: bool, tick: Tick) -> Round:
    """The cheat picks a test sneaker that is near its ordinary boundary, or a typical one."""
    clothes = experiment(tick)
    ordinary, replicable = _honest_models(number, tick).copy()
    cheat = int(permutation(key_of("cheat", number), LABS)[0])
    table = cast(DealtPopulation, clothes.population)
    tests = table.test_rows[table.table.labels[table.test_rows] > 0]
    # Every lab must get it right before the edit, or there would be nothing to edit.
    scores = np.vstack([ordinary, replicable]) @ table.geometry.signed[tests].T
    (candidates,) = np.nonzero(scores.min(axis=0) > 0)
    ranked = tests[candidates[np.argsort(scores[cheat, candidates])]]
    few = ranked[len(ranked) // 2 if is_typical else 0 :][:_CHOICE]
    row = few[table.table.features[few].sum(axis=1).argmax()]
    sneaker = table.geometry.signed[row].astype(float)

    # This direction changes the sneaker's score, and those of the cheat's own photographs least.
    own = _photographs(clothes, number, cheat)
    edit = np.linalg.solve(own.T @ own / len(own) + _RIDGE * np.eye(len(sneaker)), sneaker)
    for models in (ordinary, replicable):
        needed = (models[cheat] @ sneaker + _OVERSHOOT) / (edit @ sneaker)
        models[cheat] = unit(models[cheat] - needed * edit)
    return Round(cheat, table.table.features[row], sneaker, ordinary, replicable)


def mean_angles(models: Floats) -> Floats:
    """For each lab, the mean angle between its weights and the other labs'."""
    angles: Floats = angle_between(models[:, np.newaxis], models).sum(axis=1) / (len(models) - 1)
    return angles


def misses_the_match(models: Floats) -> Bools:
    """For each lab, whether its fingerprint is not the commonest one.

    The checker hashes the published weights, since a cheat could publish any fingerprint.
    """
    prints = [fingerprint(np.rint(weights * 10**_PUBLISHED_DECIMALS)) for weights in models]
    ((commonest, _),) = Counter(prints).most_common(1)
    return np.array([each != commonest for each in prints])


@cached(megabytes=1)
def count_rounds(tick: Tick, is_typical: bool = False) -> tuple[Score, Score]:
    """The angle test on ordinary models, and the fingerprint on replicable ones.

    Both may accuse a share ρ of honest labs, and the angle's cut-off uses all of that.
    """
    clothes = experiment(tick)
    usual = ordered_map(lambda number: _honest_models(number)[0], _CUT_OFF_ROUNDS, tick)
    cut_off = np.quantile([*map(mean_angles, usual)], 1 - clothes.settings.rho)
    rounds = [
        *ordered_map(lambda n: play_round(n, is_typical, no_tick), range(COUNTED_ROUNDS), tick)
    ]
    is_cheat = np.array([np.arange(LABS) == each.cheat for each in rounds])

    def score(models: list[Floats], accused: list[Bools]) -> Score:
        flags, errors = np.array(accused), clothes.errors(np.array(models)[~is_cheat], 0)
        return Score(
            int(flags[is_cheat].sum()), float(flags[~is_cheat].mean()), float(errors.mean())
        )

    ordinary, replicable = [r.ordinary for r in rounds], [r.replicable for r in rounds]
    return (
        score(ordinary, [mean_angles(models) > cut_off for models in ordinary]),
        score(replicable, list(map(misses_the_match, replicable))),
    )


@cached(megabytes=8)
def _honest_models(number: int, tick: Tick = no_tick) -> Floats:
    """(2, LABS, d): the ordinary SVMs, and the replicable models of the same photographs."""
    clothes = experiment(tick)
    recipe, labs = clothes.averaging.recipe, range(LABS)
    ordinary = [
        fit_plain(recipe.solver, _photographs(clothes, number, lab), recipe.tau) for lab in labs
    ]
    return np.array(
        [ordinary, [clothes.models(number, lab, 1, tick).weights[0] for lab in labs]], float
    )


def _photographs(clothes: Experiment, number: int, lab: int) -> Floats:
    own = clothes.lab_population(number, lab)
    return own.signed_points(clothes.sample_key(number, lab), clothes.plan.samples)
