"""One pair of labs, compared under many draws of ξ."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from replhalf_core.learners.protocol import Models
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.workers import Tick, no_tick

_results = BoundedCache(megabytes=64)


@dataclass(frozen=True)
class PairResult:
    """Two independent samples, each rounded under the same fresh draws of ξ."""

    index: int
    #: Under how many draws the two models were identical.
    matches: int
    #: Over both runs and all draws: the mean error, and how many models met the error target.
    mean_error: float
    accurate: int
    #: The rest describes the first draw, which is the one that is shown.
    agree: bool
    fingerprints: tuple[str, str]
    errors: tuple[float, float]
    angle_degrees: float


def angle_between(first: Floats, second: Floats) -> Floats:
    """Between unit vectors, in radians, by a formula that is accurate for tiny angles."""
    apart: Floats = np.linalg.norm(first - second, axis=-1)
    angles: Floats = 2 * np.arctan2(apart, np.linalg.norm(first + second, axis=-1))
    return angles


def count_pair(
    experiment: Experiment, index: int, tick: Tick = no_tick, draws: int | None = None
) -> PairResult:
    """Run one pair under `draws` draws of ξ: by default, as many as the plan says."""
    draws = draws or experiment.plan.draws_per_pair
    if known := known_result(experiment, index, draws):
        return known
    labs = [experiment.models(index, run, draws, tick) for run in (0, 1)]
    return compare_labs([experiment], index, [labs])[0]


def known_result(experiment: Experiment, index: int, draws: int | None = None) -> PairResult | None:
    """What `count_pair` would give, if that needs no work."""
    known: PairResult | None = _results.peek(_key(experiment, index, draws))
    return known


def compare_labs(
    experiments: Sequence[Experiment], index: int, models: Sequence[Sequence[Models]]
) -> list[PairResult]:
    """Compare two labs' models for each experiment, and remember the results.

    The experiments may differ only in size. Their models are tested together, and each only once.
    """
    common, draws = experiments[0], len(models[0][0].weights)
    weights = np.array([[lab.weights for lab in labs] for labs in models])
    for run in (0, 1):
        weights[:, run] = common.turned_back(weights[:, run], run)
    rows = weights.reshape(-1, weights.shape[-1])
    _, distinct, copies = np.unique(
        rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True
    )
    all_errors = common.unturned_errors(rows[distinct], index)[copies].reshape(-1, 2, draws)
    first_xi, second_xi = (int(common.xi(index, run=run)[0]) for run in (0, 1))
    results = []
    for experiment, (first, second), errors in zip(experiments, models, all_errors, strict=True):
        learner, named = experiment.learner, (experiment.population, experiment.plan)
        # Under another ξ, the same whole numbers name another model.
        same = np.all(first.identity == second.identity, axis=1) & (first_xi == second_xi)
        if learner.tolerance:
            same = angle_between(first.weights, second.weights) <= learner.tolerance
        result = PairResult(
            index=index,
            matches=int(same.sum()),
            mean_error=float(errors.mean()),
            accurate=int(np.sum(errors <= experiment.error_target)),
            agree=bool(same[0]),
            fingerprints=(
                learner.fingerprint(*named, first.identity[0], first_xi),
                learner.fingerprint(*named, second.identity[0], second_xi),
            ),
            errors=(float(errors[0, 0]), float(errors[1, 0])),
            angle_degrees=float(np.degrees(angle_between(first.weights[0], second.weights[0]))),
        )
        _results.put(_key(experiment, index, draws), result)
        results.append(result)
    return results


def _key(experiment: Experiment, index: int, draws: int | None) -> Hashable:
    return experiment.pair_key, index, draws or experiment.plan.draws_per_pair
