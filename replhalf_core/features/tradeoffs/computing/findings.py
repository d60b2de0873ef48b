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
)
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.measurement.estimates import agreement, mean_error, share_within_eps
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.reports import experiment_report
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number

ADDITION = "Codebook rounding is this project's addition: counted, not proved."
VERDICT_WORDS = {
    "kept": "promise kept",
    "missed": "promise missed",
    "undecided": "undecided",
    None: "not counted",
}
_MEASURED = {"agreement": agreement, "error": mean_error, "share_within_eps": share_within_eps}
_PROBLEM = ("learner", "rounding", "data", "d", "tau", "eps", "rho", "seed", "data_seed")


def answer(chart: Chart, base: Experiment) -> str:
    """The answer so far to the chart's question."""
    if chart.question in KNOBS:
        return _window(chart, base)
    answers = {BATCHES: _slope, DIMENSION: _growth, COMPONENTS: _gain_and_cost}
    return answers.get(chart.question, _exponent)(chart, base)


def tally(chart: Chart) -> str:
    """What was counted, and what was not."""
    pairs = [point.pairs for point in chart.points if point.pairs]
    countable = [point for point in chart.points if point.is_countable]
    if not pairs:
        sentences = ["Predicted only: no point is measured yet."]
    elif chart.question.has_verdicts:
        sentences = [
            f"{label.capitalize()}: {_places(chart, points)}."
            for verdict, label in VERDICT_WORDS.items()
            if (points := [point for point in countable if point.verdict == verdict])
        ]
    else:
        spread = " to ".join(map(str, sorted({min(pairs), max(pairs)})))
        sentences = [f"{len(pairs)} of {len(countable)} points measured, on {spread} pairs each."]
    if not chart.question.replans:
        return " ".join(sentences)
    if unsound := [point for point in chart.points if point.experiment.plan.warnings]:
        sentences.append(f"The pilot found no rounding within ε at {_places(chart, unsound)}.")
    if floored := [point for point in chart.points if point.is_on_floor]:
        fewest = floored[0].experiment.averaging.n_batches
        sentences.append(f"The planner's floor of {fewest} batches sets {_places(chart, floored)}.")
    return " ".join(sentences)


def signed(value: float, digits: int = 2) -> str:
    return f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def theorem_exponent(chart: Chart, base: Experiment) -> float:
    bound = base.learner.bound
    assert bound is not None
    return float(-getattr(bound, chart.question.name) * bound.power)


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
    if window is None:
        return f"{words} No {symbol} is predicted to meet both targets."
    low, high = map(spell, window)
    is_open = math.isclose(window[0], chart.points[0].x)
    span = f"every {symbol} drawn up to {high}" if is_open else f"{symbol} from {low} to {high}"
    return f"{words} Both targets are predicted to hold for {span}."


def _slope(chart: Chart, base: Experiment) -> str:
    theory = "The theory's slope is −1/2: four times the samples, half the disagreement."
    law = fits.disagreement_law(chart.points)
    if law is None:
        return f"{theory} A fit needs three well-counted points under {fits.STRAIGHT_BELOW:.0%}."
    return (
        f"{theory} The measured slope is {signed(law.exponent)} ± {law.half_width:.2f}, for B from "
        f"{big_number(law.xs[0])} to {big_number(law.xs[-1])}."
    )


def _growth(chart: Chart, base: Experiment) -> str:
    sentences = []
    for series in (PROJECTED, UNPROJECTED):
        points = [point for point in chart.points if point.series == series]
        if len(points) > 1:
            last = points[-1]
            first = next((p for p in points[:-1] if p.x >= last.x / 10), points[-2])
            before, after = first.experiment.plan.samples, last.experiment.plan.samples
            sentences.append(
                f"{series.capitalize()}, going from d = {first.x:,} to {last.x:,} multiplies the "
                f"planned samples by {after / before:.1f}, to {big_number(after)}."
            )
    return " ".join([*sentences, "The theorem's bound has no d in it."])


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
    return " ".join(sentences)


def _exponent(chart: Chart, base: Experiment) -> str:
    planned, bound = fits.samples_law(chart.points), theorem_exponent(chart, base)
    theorem = f"The theorem's upper bound has {signed(bound, 0)}."
    if not base.population.has_margin:
        theorem += " Without a margin it does not apply."
    elif base.settings.rounding == Codebook.name:
        theorem += " It does not cover codebook rounding."
    elif planned and planned.exponent < bound - 0.05:
        theorem += " It holds in the limit and up to logarithms, so a fit can be steeper."
    if planned is None:
        return f"Too few plans here can be fitted. {theorem}"
    words = f"The exponent of {chart.question.symbol} is {signed(planned.exponent)} over the plans"
    if kept := fits.samples_law([point for point in chart.points if point.verdict == "kept"]):
        words += f", and {signed(kept.exponent)} over the {len(kept.xs)} that were counted as kept"
    return f"{words}. {theorem}"
