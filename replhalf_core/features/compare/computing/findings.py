"""A comparison in words and in CSV. Whatever is said to win is read from the counts."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from replhalf_core.features.compare.computing.entries import Group
from replhalf_core.features.compare.computing.margins import DIMENSIONS, MarginTimings
from replhalf_core.features.compare.computing.search import Result
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number, percent, short_time


def promise(base: Experiment) -> list[str]:
    return [
        "The promise: two labs, each with its own samples, get the identical model at least "
        f"{1 - base.settings.rho:.0%} of the time, with error within {percent(base.error_target)}.",
        f"Data: {data_sentence(base)} {base.population.caveat}".strip(),
    ]


def headline(results: Sequence[Result]) -> str:
    """This paper's polynomial-time learner against earlier work, each at its best.

    A size is called enough or too few only if its own count showed that. None is called needed,
    because a smaller one that was undecided may be enough too.
    """
    ours, theirs = _finished(results, Group.PAPER), _finished(results, Group.EARLIER)
    enough, too_few = _enough(ours), _too_few(theirs)
    if enough and too_few and too_few >= 2 * enough:
        works = f", and succeeds with {big_number(_enough(theirs))}" if _enough(theirs) else ""
        return (
            f"{big_number(enough)} samples are enough for this paper's algorithm. Earlier work "
            f"still fails with {big_number(too_few)} ({big_number(too_few // enough)} times as "
            f"many){works}."
        )
    said = (_outcome(ours, "this paper's algorithm"), _outcome(theirs, "earlier work"))
    return " ".join(said).strip() or "No verdict so far, for this paper or for earlier work."


def remarks(results: Sequence[Result]) -> list[str]:
    """What is enough for the other groups, and what they pay for it."""
    sentences = {
        Group.EXPONENTIAL: "{} samples are enough for one of the paper's exponential-time "
        "learners. They are quick only while the margin is wide.",
        Group.ADDITION: "{} samples are enough with the rounding that this project added: "
        "counted, not proved.",
    }
    return [
        sentence.format(big_number(enough))
        for group, sentence in sentences.items()
        if (enough := _enough(_finished(results, group)))
    ]


def margin_finding(timed: Iterable[MarginTimings]) -> str:
    """How the learners that went furthest compare there."""
    last = {each.entry.title: each.runs[-1] for each in timed if each.runs}
    if not last:
        return "None of these learners has been timed."
    tau = min(run.tau for run in last.values())
    there = sorted((run.median, title) for title, run in last.items() if run.tau == tau)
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
        for seconds in run.seconds
    ]
    return "".join(lines)


def _finished(results: Iterable[Result], group: Group) -> list[Result]:
    """None until all are, since the first to finish may not be the best."""
    members = [each for each in results if each.entry.group == group]
    return [each for each in members if each.counts] * all(each.is_final for each in members)


def _enough(members: Iterable[Result]) -> int:
    return min((each.enough.samples for each in members if each.enough), default=0)


def _too_few(members: Iterable[Result]) -> int:
    """Each of them missed the promise at this size, or at a larger one."""
    return min((each.too_few.samples if each.too_few else 0 for each in members), default=0)


def _outcome(members: Sequence[Result], who: str) -> str:
    if enough := _enough(members):
        return f"{big_number(enough)} samples are enough for {who}."
    too_few = _too_few(members)
    return f"{big_number(too_few)} samples are too few for {who}." if too_few else ""
