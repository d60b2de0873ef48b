"""A comparison in words and in CSV. Whatever is said to win is read from the counts."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from replhalf_core.features.compare.computing.entries import Group
from replhalf_core.features.compare.computing.margins import DIMENSIONS, MarginTimings
from replhalf_core.features.compare.computing.search import Count, Result
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number, number, percent, short_time


def promise(base: Experiment) -> list[str]:
    return [
        "The promise: two labs, each with its own samples, get the identical model at least "
        f"{1 - base.settings.rho:.0%} of the time, with error within {percent(base.error_target)}.",
        f"Data: {data_sentence(base)} {base.population.caveat}".strip(),
    ]


def headline(results: Sequence[Result]) -> str:
    """This paper's polynomial-time learner against earlier work, each at its best."""
    ours, theirs = _best(results, Group.PAPER), _best(results, Group.EARLIER)
    if ours and theirs and ours.verdict == "kept":
        words = f"This paper's algorithm needs {_samples(ours)} samples where earlier work needs "
        ratio = theirs.samples / ours.samples
        if theirs.verdict == "missed":
            return f"{words}more than {big_number(theirs.samples)}."
        gain = f": {big_number(float(number(ratio)))} times fewer" if ratio >= 2 else ""
        return f"{words}{big_number(theirs.samples)}{gain}."
    sides = (("This paper's algorithm", ours), ("Earlier work", theirs))
    return (
        " ".join(f"{who} needs {_samples(count)} samples." for who, count in sides if count)
        or "No verdict so far, for this paper's main learner or for earlier work."
    )


def remarks(results: Sequence[Result]) -> list[str]:
    """What the other groups need, and what they pay for it."""
    sentences = {
        Group.EXPONENTIAL: "The paper's exponential-time learners get by with {} here. They are "
        "quick only while the margin is wide.",
        Group.ADDITION: "With codebook rounding, this project's addition, the main learner needs "
        "{}: counted, not proved.",
    }
    return [
        sentence.format(_samples(count))
        for group, sentence in sentences.items()
        if (count := _best(results, group)) and count.verdict == "kept"
    ]


def margin_finding(timed: Iterable[MarginTimings]) -> str:
    """How the learners that went furthest compare there."""
    last = {each.entry.title: each.runs[-1] for each in timed if each.runs}
    if not last:
        return "None of these learners has been timed."
    tau = min(run.tau for run in last.values())
    there = sorted((run.timing.median, title) for title, run in last.items() if run.tau == tau)
    times = (f"{title} {short_time(seconds)}" for seconds, title in there)
    return f"One run at τ = {tau:g}: {'; '.join(times)}."


def counts_csv(results: Iterable[Result]) -> str:
    names = ("agreement", "error", "share_within_eps")
    estimates = [f"{name}{end}" for name in names for end in ("", "_low", "_high")]
    first, last = ["learner", "samples_per_run", "pairs"], ["promise_kept", "verdict", "rounding"]
    lines = [csv_line([*first, *estimates, *last])]
    for result in results:
        for count in result.counts:
            values = [value for name in names for value in astuple(getattr(count, name))]
            judged = [count.verdict == "kept", count.verdict, result.entry.rounding_name]
            row = [result.entry.learner, count.samples, count.pairs, *values, *judged]
            lines.append(csv_line(row))
    return "".join(lines)


def timings_csv(timed: Iterable[MarginTimings]) -> str:
    lines = [csv_line(["learner", "d", "tau", "samples_per_run", "seconds", "rounding"])]
    lines += [
        csv_line([entry.learner, DIMENSIONS, run.tau, run.samples, seconds, entry.rounding_name])
        for entry, runs in ((each.entry, each.runs) for each in timed)
        for run in runs
        for seconds in run.timing.seconds
    ]
    return "".join(lines)


def _best(results: Iterable[Result], group: Group) -> Count | None:
    """The group's fewest samples: where none kept the promise, what all need more than."""
    members = [each for each in results if each.entry.group == group]
    if not all(each.is_final for each in members):
        return None  # The first to finish may not be the best.
    counts = [each.decisive for each in members if each.decisive]
    return min(counts, key=lambda count: (count.verdict != "kept", count.samples), default=None)


def _samples(count: Count) -> str:
    return "more than " * (count.verdict == "missed") + big_number(count.samples)
