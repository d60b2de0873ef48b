"""Results as plain dictionaries: what `--json` prints, and what the Python functions return."""

import time
from typing import Any

from replhalf_core.measurement.baseline import count_baseline
from replhalf_core.measurement.count import (
    Measurement,
    PairResult,
    count_agreement,
    count_pair,
)
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import PAIR, PAIRS, UNALTERED, Settings

#: Every learner's plan has these keys, null where they do not apply.
PLAN_KEYS = ("n_batches", "batch_size", "k", "L")


def run_pair(settings: Settings | None = None, pair: int = 0) -> dict[str, Any]:
    """Run one pair of independent samples under shared randomness, as `replhalf run` does."""
    experiment = prepare(settings or Settings())
    return pair_report(experiment, count_pair(experiment, PAIR.checked(pair), draws=1))


def measure(settings: Settings | None = None, pairs: int | None = None) -> dict[str, Any]:
    """Count agreement and error, as `replhalf measure` does: by default, enough for a verdict."""
    started = time.perf_counter()
    measurement = count_agreement(prepare(settings or Settings()), PAIRS.checked(pairs))
    baseline = count_baseline(measurement)
    return measurement_report(measurement, time.perf_counter() - started, baseline)


def pair_report(experiment: Experiment, result: PairResult) -> dict[str, Any]:
    return {
        "pair": result.index,
        "agree": result.agree,
        "tuning": experiment.plan.pinned.get("tuning"),
        "fingerprints": list(result.fingerprints),
        "errors": list(result.errors),
        "angle_degrees": result.angle_degrees,
        **experiment_report(experiment),
    }


def measurement_report(
    measurement: Measurement, seconds: float, baseline: Measurement | None = None
) -> dict[str, Any]:
    return {
        **_figures(measurement),
        "draws_per_pair": measurement.draws_per_pair,
        "predicted_agreement": measurement.experiment.plan.predicted_agreement,
        "verdict": measurement.verdict,
        "promise_kept": measurement.verdict == "kept",
        "baseline": baseline and _figures(baseline),
        "caveat": measurement.experiment.population.caveat or None,
        **experiment_report(measurement.experiment),
        "seconds": seconds,
    }


def _figures(measurement: Measurement) -> dict[str, Any]:
    return {
        "agreement": measurement.agreement,
        "agreement_low": measurement.interval[0],
        "agreement_high": measurement.interval[1],
        "error": measurement.error,
        "share_within_eps": measurement.share_within_eps,
        "pairs": measurement.pairs,
    }


def experiment_report(experiment: Experiment) -> dict[str, Any]:
    settings, plan = experiment.settings, experiment.plan
    return {
        "learner": settings.learner,
        "rounding": plan.rounding_name,
        "data": settings.data,
        "d": experiment.population.d,
        "tau": experiment.population.tau,
        "eps": settings.eps,
        "rho": settings.rho,
        "seed": settings.seed,
        "data_seed": settings.data_seed,
        **{name: getattr(settings, name) for name in UNALTERED},
        "has_margin": experiment.population.has_margin,
        "best_linear_error": experiment.population.best_error,
        "samples_per_run": plan.samples,
        "theorem_samples": experiment.theorem_samples,
        "plan": dict.fromkeys(PLAN_KEYS) | plan.parameters,
    }
