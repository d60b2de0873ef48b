"""The record that the scene is drawn from. `js/record.js` describes its fields.

Its first two labs are the pair that the count runs, under that pair's first draw of ξ.
"""

import base64
import hashlib
import json
from dataclasses import replace
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from replhalf_core.data.population import Sample
from replhalf_core.features.walkthrough.computing.directions import directions_needed
from replhalf_core.learners.baselines import fit_plain
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.ladder import Ladder
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import BoundedCache
from replhalf_core.runtime.workers import Tick, ordered_map

Record: TypeAlias = dict[str, Any]

MOST_LABS = 12
# Predicted seconds of one core, for all labs after the first two.
_LABS_SECONDS = 2.5
_POINTS, _POINTS_OF_EACH_LAB, _SOLUTIONS, _PHOTOS = 240, 24, 150, 10
# One fit holds its sample in memory, and takes far longer where the classes overlap.
_ORDINARY_NUMBERS, _OVERLAPPING_SAMPLES = 4_200_000, 20_000
# What is rounded in place of the planned rounding, by the name of its picture.
_STAND_INS = {"rounding": "none", "randomness": "fixed"}

_fits = BoundedCache(megabytes=16)


def labs_to_show(experiment: Experiment) -> int:
    """It follows from predicted costs, so that every machine shows the same."""
    own, planned = experiment.plan.seconds, experiment.at_planned_size().plan.seconds
    seconds = max(min(planned, max(own, _LABS_SECONDS / 10)), own / 4, 1e-9)
    dealt = experiment.population.most_labs(experiment.plan.samples)
    return min(MOST_LABS, 2 + int(_LABS_SECONDS / seconds), dealt or MOST_LABS)


def ordinary_samples(experiment: Experiment) -> int:
    """The ordinary solver gets a lab's whole sample wherever that is quick."""
    population, m = experiment.population, experiment.averaging.recipe.batch_size
    most = _ORDINARY_NUMBERS // population.d
    if experiment.settings.noise or not population.has_margin:
        most = min(most // 4, _OVERLAPPING_SAMPLES)
    return min(experiment.plan.samples, max(1, most // m) * m)


def scene_record(
    experiment: Experiment, pair: int, ladder: Ladder, labs: int, most_batches: int, tick: Tick
) -> Record:
    """So many labs, each trained up to `most_batches`, with nothing counted yet."""
    settings, plan, population = experiment.settings, experiment.averaging, experiment.population
    recipe, steps, own = plan.recipe, plan.steps, experiment.lab_population(pair, 0)
    ordinary = list(ordered_map(lambda run: ordinary_fit(experiment, pair, run), range(labs), tick))
    unturned = [experiment.turned_back(weights, run) for run, weights in enumerate(ordinary)]
    means = [_means(experiment, pair, run, ladder, most_batches, tick) for run in range(labs)]
    trained = sum(len(rows) > ladder.sizes.index(ladder.own[0]) for rows in means)
    sample = _start_of_sample(experiment, pair, 0, _POINTS)
    table = getattr(population, "table", None)
    shape = table and table.image_shape

    def lab(run: int) -> Record:
        first = _start_of_sample(experiment, pair, run, _PHOTOS if shape else _POINTS_OF_EACH_LAB)
        entry: Record = _points(first) | {
            "xi": str(experiment.xi(pair, run=run)[0]),
            "ordinary": _packed(ordinary[run], "f8"),
            "means": _packed(means[run], "f8"),
        }
        if table and shape:
            photos = table.features[first.rows] * (255 / table.features.max())
            entry["photos"] = _packed(photos, "u1")
        return entry

    def terms(value: float) -> str:
        rounded = replace(recipe, rounding=recipe.rounding.with_value(value))
        return json.dumps(replace(steps, recipe=rounded).terms)[1:-1]

    parameter = recipe.rounding.parameter
    return {
        "runs": runs_name(experiment),
        "pair": pair,
        "d": recipe.d,
        "k": steps.k,
        "projects": steps.has_matrix,
        "without": settings.without or "",
        "noise": settings.noise,
        "drift": settings.drift,
        "solver": recipe.solver.name.upper(),
        "batchSize": recipe.batch_size,
        "sizes": ladder.sizes,
        "batches": plan.n_batches,
        "plannedBatches": ladder.planned[0],
        "ordinarySamples": ordinary_samples(experiment),
        "ordinaryError": float(experiment.unturned_errors(np.array(unturned), pair).mean()),
        "averagedGap": _averaged_gap(experiment, pair, labs, tick) if most_batches else None,
        "own": _own_ending(experiment, pair, trained, tick) if trained else None,
        "rounding": {
            "name": _STAND_INS.get(settings.without or "", recipe.rounding.name),
            "setting": "" if settings.without == "rounding" else parameter.name,
            "label": parameter.label,
            "values": ladder.values,
            "value": recipe.rounding.value,
            "planned": ladder.planned[1],
            "recipes": [terms(value) for value in ladder.values],
            "blocks": [
                block | {"directions": _packed(block["directions"], "f4")}
                for block in directions_needed(experiment, pair, means, ladder.values)
            ],
        },
        "classNames": population.class_names,
        "hasMargin": population.has_margin,
        "truth": _packed(own.w_star, "f8"),
        "otherTruth": _packed(
            experiment.lab_population(pair, 1).w_star if settings.drift else [], "f8"
        ),
        **_points(sample),
        "solutions": _packed(_first_solutions(experiment, pair, ladder, tick), "f4"),
        "isTable": table is not None,
        "image": shape,
        "labs": [lab(run) for run in range(labs)],
        "target": 1 - settings.rho,
        "errorTarget": experiment.error_target,
        "isDealt": bool(population.caveat),
        "counts": {},
    }


def runs_name(experiment: Experiment) -> str:
    """Equal for experiments that differ only in their cell of the ladder."""
    plan = experiment.averaging
    common = experiment.at(1, plan.suggested.value)
    described = repr((common.pair_key, experiment.settings.rho))
    return hashlib.sha256(described.encode()).hexdigest()


def _packed(values: ArrayLike, kind: str) -> Record:
    numbers = np.ascontiguousarray(values, dtype=f"<{kind}")
    return {"type": kind, "base64": base64.b64encode(numbers.tobytes()).decode()}


def _points(sample: Sample) -> Record:
    packed = _packed(np.rint(32767 * sample.points), "i2")
    return {"points": packed, "labels": sample.labels.tolist()}


def _own_ending(experiment: Experiment, pair: int, labs: int, tick: Tick) -> Record:
    """The error of lab A's model, and under how many of the pair's seeds all labs get one model."""
    # For two labs the count itself says how often they agree, and the first picture is waiting.
    seeds = experiment.plan.draws_per_pair if labs > 2 else 1
    models = [experiment.models(pair, run, seeds, tick) for run in range(labs)]
    same = [
        np.all(each.identity == models[0].identity, axis=1)
        & (experiment.xi(pair, seeds, run) == experiment.xi(pair, seeds))
        for run, each in enumerate(models)
    ]
    error = float(experiment.errors(models[0].weights[:1], pair)[0])
    return {"error": error, "labs": labs, "seeds": seeds, "together": int(np.all(same, 0).sum())}


def _means(
    experiment: Experiment, pair: int, run: int, ladder: Ladder, most: int, tick: Tick
) -> Floats:
    population, m = experiment.population, experiment.averaging.recipe.batch_size
    sizes = [
        size
        for size in ladder.sizes
        if size <= most and run < (population.most_labs(size * m) or MOST_LABS)
    ]
    return experiment.averages(pair, run, sizes, tick) if sizes else np.empty((0, population.d))


def _averaged_gap(experiment: Experiment, pair: int, labs: int, tick: Tick) -> float | None:
    if experiment.settings.without != "batches":
        return None
    whole = prepare(replace(experiment.settings, without=None), tick)
    averages = [whole.summary(pair, run, tick) for run in range(labs)]
    return float(np.mean([np.linalg.norm(a - b) for a, b in combinations(averages, 2)]))


def _start_of_sample(experiment: Experiment, pair: int, run: int, count: int) -> Sample:
    plan, m = experiment.averaging, experiment.averaging.recipe.batch_size
    keys = numbered(experiment.sample_key(pair, run), min(plan.n_batches, -(-count // m)))
    drawn = experiment.lab_population(pair, run).labelled(keys, m)
    rows = None if drawn.rows is None else drawn.rows[:count]
    return Sample(drawn.points[:count], drawn.labels[:count], rows)


def _first_solutions(experiment: Experiment, pair: int, ladder: Ladder, tick: Tick) -> Floats:
    plan, population = experiment.averaging, experiment.lab_population(pair, 0)
    recipe = plan.recipe
    affordable = max(1, _ORDINARY_NUMBERS // (recipe.batch_size * recipe.d))
    available = ladder.sizes[-1] if experiment.reuses_runs else plan.n_batches
    count = min(_SOLUTIONS, affordable, available)
    batches = population.batches(experiment.sample_key(pair, 0), count, recipe.batch_size, tick)
    return _fits.get(
        ("solutions", experiment.run_key(pair, 0), count),
        lambda: np.concatenate(
            [*batches.map(lambda chunk: recipe.solver.solve(chunk, recipe.tau))]
        ),
    )


def ordinary_fit(experiment: Experiment, pair: int, run: int) -> Floats:
    recipe = experiment.averaging.recipe

    def fit() -> Floats:
        batches = ordinary_samples(experiment) // recipe.batch_size
        keys = numbered(experiment.sample_key(pair, run), batches)
        signed = experiment.lab_population(pair, run).draw(keys, recipe.batch_size)
        return fit_plain(recipe.solver, signed.reshape(-1, recipe.d), recipe.tau)

    return _fits.get(("ordinary", experiment.run_key(pair, run)), fit)
