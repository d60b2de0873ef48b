"""Each chart in words and as CSV. Every number is read off its points."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from replhalf_core.features.tradeoffs.computing import fits
from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.features.tradeoffs.computing.questions import (
    BATCHES,
    COMPONENTS,
    DIMENSION,
    GRID,
    KNOBS,
    PROJECTED,
    UNPROJECTED,
    halving,
)
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.measurement.estimates import agreement, mean_error, share_within_eps
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.reports import experiment_report
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number, number, percent

ADDITION = "Codebook rounding is this project's addition: counted, not proved."
VERDICT_WORDS = {
    "kept": "promise kept",
    "missed": "promise missed",
    "undecided": "undecided",
    None: "not counted",
}
_HALVED = {"tau": "the margin", "eps": "the error allowed", "rho": "the disagreement allowed"}
_PLANNED = "These sizes are planned."
_MOST_CONTRARY = 3
_MEASURED = {"agreement": agreement, "error": mean_error, "share_within_eps": share_within_eps}
_PROBLEM = ("learner", "rounding", "data", "d", "tau", "eps", "rho", "seed", "data_seed")


def answer(chart: Chart, base: Experiment) -> str:
    """The answer so far to the chart's question."""
    if chart.question in KNOBS:
        return _window(chart, base)
    answers = {BATCHES: _more_batches, DIMENSION: _growth, COMPONENTS: _gain_and_cost}
    return answers.get(chart.question, _halved)(chart, base)


def tally(chart: Chart) -> str:
    """What was counted, and what was not."""
    pairs = [point.pairs for point in chart.points if point.pairs]
    countable = [point for point in chart.points if point.is_countable]
    if not pairs:
        sentences = ["Predicted only: no point is measured yet."]
    elif chart.question.has_verdicts:
        sentences = [
            f"{_verdict_words(verdict, points)}: {_places(chart, points)}."
            for verdict in VERDICT_WORDS
            if (points := [point for point in countable if point.verdict == verdict])
        ]
    else:
        spread = _spread(pairs)
        sentences = [f"{len(pairs)} of {len(countable)} points measured, on {spread} pairs each."]
    if not chart.question.replans:
        return " ".join(sentences)
    if unsound := [point for point in chart.points if point.experiment.plan.warnings]:
        sentences.append(f"The pilot found no rounding within ε at {_places(chart, unsound)}.")
    if floored := [point for point in chart.points if point.is_on_floor]:
        fewest = floored[0].experiment.averaging.n_batches
        sentences.append(f"The planner's floor of {fewest} batches sets {_places(chart, floored)}.")
    return " ".join(sentences)


def _verdict_words(verdict: str | None, points: Sequence[Point]) -> str:
    """A longer count, such as the map's, may decide what this one has not."""
    words, pairs = VERDICT_WORDS[verdict].capitalize(), [point.pairs for point in points]
    return f"{words} after {_spread(pairs)} pairs" if verdict == "undecided" else words


def _spread(counts: Sequence[int]) -> str:
    return " to ".join(map(str, sorted({min(counts), max(counts)})))


def chart_csv(chart: Chart) -> str:
    """A row for each point. Only the columns that begin with `measured_` are counts."""
    rows = [_row(chart, point) for point in chart.points]
    return csv_line(rows[0]) + "".join(csv_line(row.values()) for row in rows)


def _row(chart: Chart, point: Point) -> dict[str, Any]:
    report, counted, error = (
        experiment_report(point.experiment),
        point.measurement,
        point.predicted_error,
    )
    row = {
        "varied": chart.question.name,
        "value": point.x,
        "series": point.series,
        "status": (point.verdict or "plan")
        if chart.question.replans
        else "measured"
        if counted
        else "predicted",
        **{name: report[name] for name in (*_PROBLEM, "samples_per_run", "theorem_samples")},
        **report["plan"],
        "predicted_agreement": point.predicted_agreement,
        "predicted_error": error and error.mean,
        "predicted_share_within_eps": error and error.share_within_eps,
        "pairs": point.pairs,
        "draws_per_pair": point.experiment.plan.draws_per_pair,
    }
    for name, estimate in _MEASURED.items():
        names = (f"measured_{name}{end}" for end in ("", "_low", "_high"))
        row |= zip(names, astuple(estimate(counted)) if counted else (None,) * 3, strict=True)
    return row | {"verdict": point.verdict}


def _places(chart: Chart, points: Sequence[Point]) -> str:
    values = defaultdict(list)
    for point in points:
        values[point.series].append(f"{point.x:,.15g}")
    return "; ".join(
        f"{chart.question.symbol} = {', '.join(xs)} {series}".strip()
        for series, xs in values.items()
    )


def _window(chart: Chart, base: Experiment) -> str:
    window, symbol = fits.predicted_window(chart.points), chart.question.symbol
    if chart.question is GRID:
        words, spell = "Small cells part the labs, and large ones spoil the model.", "{:.2f}".format
    else:
        words, spell = "Many directions part the labs, and few spoil the model.", "{:,.0f}".format
    span = f"no {symbol}"
    if window and math.isclose(window[0], chart.points[0].x):
        span = f"every {symbol} drawn up to {spell(window[1])}"
    elif window:
        span = f"{symbol} from {spell(window[0])} to {spell(window[1])}"
    if counts := _contrary_counts(chart):
        return f"{words} The counts differ from the prediction, which was {span}. {counts}"
    return f"{words} Both targets are predicted to hold for {span}."


def _contrary_counts(chart: Chart) -> str:
    """The points that missed the promise inside the predicted band, or kept it outside."""
    low, high = fits.predicted_window(chart.points) or (math.inf, 0)
    contrary = [
        point
        for point in chart.points
        if point.verdict == ("missed" if low - 1e-9 <= point.x <= high * (1 + 1e-9) else "kept")
    ]
    return " ".join(_counts_at(chart, point) for point in contrary[:_MOST_CONTRARY])


def _counts_at(chart: Chart, point: Point) -> str:
    assert point.measurement is not None
    return (
        f"At {_places(chart, [point])} the promise was {point.verdict}: labs agreed "
        f"{point.measurement.agreement:.1%} of the time, and "
        f"{point.measurement.share_within_eps:.1%} of models had error within ε."
    )


def _more_batches(chart: Chart, base: Experiment) -> str:
    words = "In theory, four times the samples halve the disagreement."
    planned = base.averaging.n_batches
    counted = {point.x: point.measurement for point in chart.points if point.measurement}
    fourfold = [(x, y) for x in counted for y in counted if abs(y / x - 4) < 0.1]
    if not fourfold:
        return words
    fewer, more = min(fourfold, key=lambda both: abs(math.log(both[1] / planned)))
    before, after = counted[fewer], counted[more]
    words += (
        f" Counted, going from {big_number(before.experiment.plan.samples)} to "
        f"{big_number(after.experiment.plan.samples)} samples takes it from "
        f"{percent(1 - before.agreement)} to {percent(1 - after.agreement)}."
    )
    if (law := fits.disagreement_law(chart.points)) and law.half_width:
        low, usual, high = (4 ** -(law.exponent + side * law.half_width) for side in (1, 0, -1))
        words += (
            f" Over {len(law.xs)} sizes, four times the samples divide it by {usual:.1f} "
            f"(95% interval {low:.1f} to {high:.1f})."
        )
    return words


def _times(before: float, after: float) -> str:
    ratio = float(number(after / before, 1 if 3 <= after / before < 10 else 2))
    return "about the same" if ratio == 1 else f"{ratio:,g} times the"


def _takes(first: Point, second: Point) -> str:
    before, after = first.experiment.plan.samples, second.experiment.plan.samples
    return f"takes {_times(before, after)} samples: {big_number(before)} to {big_number(after)}."


def _growth(chart: Chart, base: Experiment) -> str:
    sentences = []
    for series in (PROJECTED, UNPROJECTED):
        points = [point for point in chart.points if point.series == series]
        if len(points) > 1:
            last = points[-1]
            first = next((p for p in points[:-1] if p.x >= last.x / 10), points[-2])
            sentences.append(
                f"{series.capitalize()}, going from {first.x:,} dimensions to {last.x:,} "
                f"{_takes(first, last)}"
            )
    return " ".join([*sentences, _PLANNED, "The theorem's bound does not grow with d at all."])


def _gain_and_cost(chart: Chart, base: Experiment) -> str:
    planned = next(point for point in chart.points if point.x == base.averaging.recipe.k)
    quarter = min(chart.points, key=lambda point: abs(point.x - planned.x / 4))
    sentences = []
    for point in dict.fromkeys((chart.points[-1], planned, quarter)):
        assert point.predicted_error is not None
        how, agreed, error = "predicted", point.predicted_agreement, point.predicted_error.mean
        if point.measurement:
            how, agreed, error = "measured", point.measurement.agreement, point.measurement.error
        sentences.append(
            f"At {'the planned ' * (point is planned)}k = {point.x:,}, the {how} agreement is "
            f"{agreed:.1%} and the error {error:.1%}."
        )
    if counts := _contrary_counts(chart):
        sentences.append(f"The counts differ from the predicted band. {counts}")
    return " ".join(sentences)


def _halved(chart: Chart, base: Experiment) -> str:
    name, points = chart.question.name, {point.x: point for point in chart.points}
    before, after = halving(name, base)
    change = f"Halving {_HALVED[name]}, from {before:g} to {after:g},"
    if before not in points or after not in points:
        if len(points) < 2:
            return "No other value has a plan to compare with."
        after, before = sorted(sorted(points, key=lambda x: abs(math.log(x / before)))[:2])
        change = f"Lowering {_HALVED[name]} from {before:g} to {after:g}"
    words = f"{change} {_takes(points[before], points[after])} {_PLANNED}"
    if not base.population.has_margin:
        return f"{words} Without a margin, the theorem's bound does not apply."
    if not base.averaging.recipe.rounding.is_proved:
        return f"{words} The theorem's bound does not cover this rounding."
    first, second = (points[x].experiment.theorem_samples or 1 for x in (before, after))
    return f"{words} The theorem's bound asks for {_times(first, second)} samples."
