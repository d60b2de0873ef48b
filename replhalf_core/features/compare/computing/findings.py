"""A comparison in words and in CSV. Whatever is said to win is read from the counts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple

from replhalf_core.features.compare.computing.ladder import Standing
from replhalf_core.features.compare.computing.margins import DIMENSIONS, MarginTimings
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.bounds import OPTIMUM, PUBLISHED, Published
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.rounding import AlonKlartag
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number, short_time

_SHORT_TITLES = {
    "boost-box": "Boost, boxes",
    "boost-foams": "Boost, foams",
    "private": "Private",
}


def title_of(learner: str, rounding: str = AlonKlartag.name) -> str:
    """A name short enough for a legend. The rounding is named where it is not the paper's."""
    if learner in AVERAGING:
        suffix = "" if rounding == AlonKlartag.name else f", {rounding}"
        return f"{learner.upper()} batches{suffix}"
    return _SHORT_TITLES.get(learner, LEARNERS[learner].label)


def winners(standings: Iterable[Standing], rounding: str) -> str:
    samples = {each.learner: each.needed.samples for each in standings if each.needed}
    seconds = {each.learner: each.timing.median for each in standings if each.timing}
    if not samples or not seconds:
        return "None of these learners kept the promise within the budget."
    return (
        f"Fewest samples: {_least(samples, big_number, rounding)}. "
        f"Quickest: {_least(seconds, short_time, rounding)}."
    )


def margin_finding(timed: Iterable[MarginTimings], rounding: str) -> str:
    """How the learners that went furthest compare there."""
    last = {each.learner: each.runs[-1] for each in timed if each.runs}
    if not last:
        return "None of these learners could be timed."
    tau = min(run.tau for run in last.values())
    there = sorted((run.timing.median, name) for name, run in last.items() if run.tau == tau)
    times = (f"{title_of(name, rounding)} {short_time(seconds)}" for seconds, name in there)
    return f"One run at τ = {tau:g}: {'; '.join(times)}."


def bound_at(row: Published, base: Experiment) -> float:
    population, settings = base.population, base.settings
    return row.bound.samples(population.d, population.tau, settings.eps, settings.rho)


def price_of_replicability(base: Experiment) -> str:
    best = min(PUBLISHED, key=lambda row: bound_at(row, base))
    ratio = bound_at(best, base) / bound_at(OPTIMUM, base)
    return (
        f"The price of replicability: here the lowest replicable bound ({best.title}) is "
        f"{big_number(ratio)} times the optimum without it."
    )


def counts_csv(standings: Iterable[Standing]) -> str:
    names = ("agreement", "error", "share_within_eps")
    estimates = [f"{name}{end}" for name in names for end in ("", "_low", "_high")]
    lines = [csv_line(["learner", "samples_per_run", "pairs", *estimates, "promise_kept"])]
    for standing in standings:
        for count in standing.counts:
            values = [value for name in names for value in astuple(getattr(count, name))]
            row = [standing.learner, count.samples, count.pairs, *values, count.keeps_promise]
            lines.append(csv_line(row))
    return "".join(lines)


def timings_csv(timed: Iterable[MarginTimings]) -> str:
    lines = [csv_line(["learner", "d", "tau", "samples_per_run", "seconds"])]
    lines += [
        csv_line([timings.learner, DIMENSIONS, run.tau, run.samples, seconds])
        for timings in timed
        for run in timings.runs
        for seconds in run.timing.seconds
    ]
    return "".join(lines)


def _least(values: Mapping[str, float], spell: Callable[[float], str], rounding: str) -> str:
    least = spell(min(values.values()))
    names = [title_of(name, rounding) for name, value in values.items() if spell(value) == least]
    return f"{' and '.join(names)} ({least})"
