"""Each chart in words and as CSV. Every number is read off its points."""

import math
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
    PROJECTED,
    UNPROJECTED,
)
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.measurement.estimates import agreement, mean_error, share_within_eps
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.reports import experiment_report
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.formatting import big_number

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
    answers = {GRID: _window, BATCHES: _slope, DIMENSION: _growth, COMPONENTS: _gain_and_cost}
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
    return "; ".join(
        f"{chart.question.symbol} = {', '.join(f'{p.x:,g}' for p in points if p.series == series)} "
        f"{series}".strip()
        for series in dict.fromkeys(point.series for point in points)
    )


def _window(chart: Chart, base: Experiment) -> str:
    window = fits.predicted_window(chart.points)
    words = "Small cells part the labs, and large ones spoil the model. "
    if window is None:
        words += "No L is predicted to meet both targets."
    elif math.isclose(window[0], chart.points[0].x):
        words += f"Both targets are predicted to hold for every L drawn up to {window[1]:.2f}."
    else:
        words += (
            f"Both targets are predicted to hold for L from {window[0]:.2f} to {window[1]:.2f}."
        )
    return words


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
    theorem = f"The theorem's upper bound has {signed(theorem_exponent(chart, base), 0)}."
    if not base.population.has_margin:
        theorem += " Without a margin it does not apply."
    planned = fits.samples_law(chart.points)
    if planned is None:
        return f"Too few plans here can be fitted. {theorem}"
    words = f"The exponent of {chart.question.symbol} is {signed(planned.exponent)} over the plans"
    kept = fits.samples_law([point for point in chart.points if point.verdict == "kept"])
    if kept is not None:
        words += f", and {signed(kept.exponent)} over the {len(kept.xs)} that were counted as kept"
    if base.population.has_margin and planned.exponent < theorem_exponent(chart, base) - 0.05:
        theorem += " It holds in the limit and up to logarithms, so a fit can be steeper."
    return f"{words}. {theorem}"
