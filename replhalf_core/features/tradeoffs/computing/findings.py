"""Each curve in words and as CSV. Every number is read off its points."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import takewhile
from typing import Any

from replhalf_core.features.tradeoffs.computing.curves import Curve, Point
from replhalf_core.features.tradeoffs.computing.questions import REPLANNED, halving, symbol_of
from replhalf_core.learners.averaging.search import MIN_BATCHES
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.estimates import agreement, mean_error, share_within_eps
from replhalf_core.measurement.reports import experiment_report
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number, number, percent

_REASONS = {
    "L": "Small cells part the labs, and large ones spoil the model.",
    "codebook-size": "Many directions part the labs, and few spoil the model.",
    "batches": "More samples bring the labs closer, so that they share a cell more often.",
    "k": "Few coordinates blur the margin, and each one more is another chance to part the labs.",
}
_HALVED = {"tau": "the margin", "eps": "the error allowed", "rho": "the disagreement allowed"}
_MEASURED = {"agreement": agreement, "error": mean_error, "share_within_eps": share_within_eps}
_PROBLEM = ("learner", "rounding", "data", "d", "tau", "eps", "rho", "seed", "data_seed")


@dataclass(frozen=True)
class Answer:
    #: The answer itself, which names a value.
    statement: str
    #: Why, and from what count.
    detail: str = ""


def answer(curve: Curve) -> Answer:
    if curve.dimensions:
        return Answer(curve.dimensions.statement, curve.dimensions.method)
    if not curve.points:
        return Answer(curve.gap or "Not counted yet.")
    statement, *details = _halved(curve) if curve.name in REPLANNED else _best_value(curve)
    if not curve.base.averaging.recipe.rounding.is_proved:
        statement += " This rounding is our addition: counted, not proved."
    return Answer(statement, " ".join(filter(None, [*details, curve.gap])))


def figures(count: Measurement) -> str:
    return f"labs agree {count.agreement:.1%} of the time, with {percent(count.error)} error"


def _best_value(curve: Curve) -> list[str]:
    counts = {point.x: point.count for point in curve.points if point.count}
    if not counts:
        return ["Not counted yet."]
    meeting = [point.x for point in curve.points if point.meets_targets]
    base, symbol = curve.base, symbol_of(curve.name)

    def place(x: float) -> str:
        samples = f"{big_number(counts[x].experiment.plan.samples)} samples a lab"
        return samples if curve.name == "batches" else f"{symbol} = {x:,g}"

    if not meeting:
        best = max(counts, key=lambda x: _room(counts[x]))
        words = f"Nothing counted meets both targets. The nearest is {place(best)}"
    elif curve.name == "batches":
        # A small size that meets them only by luck has larger ones above it that do not.
        best = min(takewhile(meeting.__contains__, reversed(counts)), default=meeting[0])
        rounding = base.averaging.recipe.rounding
        held = f"{rounding.parameter.symbol} = {rounding.value:,g}"
        words = f"With {held}, both targets are met from {place(best)}"
    else:
        own = base.plan.pinned[curve.name.replace("-", "_")]
        best = own if own in meeting else max(meeting, key=lambda x: _room(counts[x]))
        words = f"Use {place(best)}"
    first, *_, last = [*counts, max(counts)]
    ends = [f"At {place(x)}, {figures(counts[x])}." for x in dict.fromkeys((first, last))]
    size = f"The plan takes {big_number(base.planned_samples)} samples a lab."
    if base.plan.samples < base.planned_samples:
        size = f"The full plan, of {big_number(base.planned_samples)} samples, is too slow here."
    elif curve.name != "batches":
        size = f"Each lab has {big_number(base.plan.samples)} samples."
    reason = _REASONS.get(curve.name, "")
    return [f"{words}: {figures(counts[best])}.", reason, *ends, size, _pairs(curve.points)]


def _room(count: Measurement) -> float:
    """By how much the nearer target is met. It is negative where one is not."""
    rho = count.experiment.settings.rho
    return min(count.agreement - (1 - rho), count.share_within_eps - (1 - DELTA))


def _halved(curve: Curve) -> list[str]:
    name, base, plans = curve.name, curve.base, {p.x: p.experiment for p in curve.points}
    before, after = halving(name, base.settings)
    change = "Halving"
    if len(plans) < 2:
        return ["No other value has a plan to compare with yet."]
    if before not in plans or after not in plans:
        after, before = sorted(sorted(plans, key=lambda x: abs(math.log(x / before)))[:2])
        change = "Lowering"
    first, second = plans[before], plans[after]
    growth = _growth(first.plan.samples, second.plan.samples)
    sentences = [f"{change} {_HALVED[name]}, from {before:g} to {after:g}, takes the plan {growth}"]
    if base.population.has_margin and base.averaging.recipe.rounding.is_proved:
        growth = _growth(first.theorem_samples or 1, second.theorem_samples or 1)
        sentences.append(f"The theorem's bound, which covers the worst data, goes {growth}")
    else:
        sentences.append("The theorem's bound does not apply here.")
    notes = {
        "The count meets both targets": [p for p in curve.points if p.meets_targets],
        "The count falls short": [p for p in curve.points if p.count and not p.meets_targets],
        "Nothing is counted": [p for p in curve.points if not p.count],
        "The plan may miss ε": [p for p in curve.points if p.experiment.plan.warnings],
        f"The plan has its minimum of {MIN_BATCHES} batches": [
            p for p in curve.points if p.experiment.averaging.n_batches == MIN_BATCHES
        ],
    }
    sentences += [
        f"{words} at {symbol_of(name)} = {', '.join(f'{point.x:g}' for point in points)}."
        for words, points in notes.items()
        if points
    ]
    return [*sentences, _pairs(curve.points)]


def _growth(before: float, after: float) -> str:
    """Both sizes are given, so that the ratio cannot be taken for one between plan and bound."""
    ratio = float(number(after / before, 2 if after < 100 * before else 3))
    times = {1.0: "about the same", 2.0: "twice as many"}.get(ratio, f"{ratio:,g} times as many")
    return f"from {big_number(before)} to {big_number(after)} samples: {times}."


def _pairs(points: Sequence[Point]) -> str:
    pairs = sorted(point.count.pairs for point in points if point.count)
    span = " to ".join(map(str, dict.fromkeys(pairs[:1] + pairs[-1:])))
    return span and f"Measured on {span} pairs of labs a point."


def curve_csv(curve: Curve) -> str:
    """A row for each point. Only `verdict` and the `measured_` columns are counts."""
    rows = [_row(curve, point) for point in curve.points]
    return csv_line(rows[0]) + "".join(csv_line(row.values()) for row in rows)


def _row(curve: Curve, point: Point) -> dict[str, Any]:
    experiment, count = point.experiment, point.count
    report, without = experiment_report(experiment), experiment.settings.without
    row = {
        "varied": curve.name,
        "value": point.x,
        "series": f"with{'out' * bool(without)} projection" if curve.dimensions else "",
        "status": "measured" if count else "plan",
        **{name: report[name] for name in (*_PROBLEM, "samples_per_run", "theorem_samples")},
        **report["plan"],
        "predicted_agreement": experiment.plan.predicted_agreement,
        "pairs": count.pairs if count else 0,
        "draws_per_pair": experiment.plan.draws_per_pair,
    }
    for name, estimate in _MEASURED.items():
        names = (f"measured_{name}{end}" for end in ("", "_low", "_high"))
        row |= zip(names, astuple(estimate(count)) if count else (None,) * 3, strict=True)
    return row | {"verdict": count and count.verdict}
