"""The Trade-offs charts. A line is a prediction, and a marker with a bar is a count.

Each has two panels over one axis, so that agreement is never seen without error.
"""

import math
from collections.abc import Sequence

import plotly.graph_objects as go

from replhalf_core.features.tradeoffs.computing import fits
from replhalf_core.features.tradeoffs.computing.findings import VERDICT_WORDS
from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.features.tradeoffs.computing.questions import BATCHES, DIMENSION, UNPROJECTED
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.features.tradeoffs.pictures.panels import (
    LOWER,
    UPPER,
    Panels,
    hover,
    log_axis,
    short,
)
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.estimates import (
    agreement,
    disagreement,
    mean_error,
    share_within_eps,
)
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.charts import translucent
from replhalf_core.player.palette import Role, Theme
from replhalf_core.runtime.formatting import percent

# Agreement and error keep one colour and one shape on every chart.
_AGREEMENT: tuple[Role, str] = ("run1", "circle")
_ERROR: tuple[Role, str] = ("run2", "square")
_VERDICTS: dict[str | None, tuple[Role, str]] = {
    None: ("ink", "circle-open"),
    "undecided": ("muted", "diamond-open"),
    "kept": ("good", "diamond"),
    "missed": ("bad", "x"),
}


def tradeoff_figure(chart: Chart, base: Experiment, theme: Theme) -> go.Figure:
    panels = Panels(chart, theme)
    if chart.question.replans:
        _draw_samples_needed(panels, chart)
        _draw_counts_of_plans(panels, chart.points)
    else:
        (_draw_disagreement if chart.question is BATCHES else _draw_shares)(panels, chart, base)
        _draw_mean_error(panels, chart.points, base)
    return panels.figure()


def _draw_shares(panels: Panels, chart: Chart, base: Experiment) -> None:
    points = chart.points
    agreeing = [(point.x, point.predicted_agreement) for point in points]
    within = [(p.x, p.predicted_error.share_within_eps) for p in points if p.predicted_error]
    counted = [min(m.interval[0], m.within_eps_interval[0]) for p in points if (m := p.measurement)]
    lowest = min(1 - base.settings.rho, *counted, *(share for _, share in agreeing + within))
    axis = {"title": "Share of labs", "range": [lowest - 0.05, 1.02], "tickformat": ".0%"}
    panels.layout["yaxis"] |= axis
    for predicted, estimate, marker, name, target in (
        (agreeing, agreement, _AGREEMENT, "agree", 1 - base.settings.rho),
        (within, share_within_eps, _ERROR, "have error within ε", 1 - DELTA),
    ):
        panels.line(UPPER, predicted, marker[0], f"{name} (target {percent(target)})")
        panels.measured(UPPER, points, estimate, marker)
        panels.target(UPPER, target, marker[0])
    if window := fits.predicted_window(points):
        band = {"type": "rect", "x0": window[0], "x1": window[1], "yref": "paper", "y0": 0, "y1": 1}
        colour = panels.colours["good"]
        fill = {"fillcolor": translucent(colour, 0.18), "line": {"width": 1, "color": colour}}
        # Named in the legend, because the band may be narrower than any words.
        named = {"layer": "below", "name": "both targets predicted", "showlegend": True}
        panels.layout["shapes"].append(band | fill | named)


def _draw_disagreement(panels: Panels, chart: Chart, base: Experiment) -> None:
    predicted = [(point.x, 1 - point.predicted_agreement) for point in chart.points]
    floor = max(1e-4, min(base.settings.rho, *(y for _, y in predicted)) / 2)
    panels.layout["yaxis"] |= log_axis("Labs disagree", floor, 1.1, percent)
    panels.line(UPPER, predicted, "run1", "predicted")
    panels.measured(UPPER, chart.points, disagreement, _AGREEMENT, "measured")
    # A log axis has no place for zero, so such a point shows the top of its interval.
    never = [
        (p, p.measurement) for p in chart.points if p.measurement and p.measurement.agreement == 1
    ]
    places = [(point.x, disagreement(counted).high) for point, counted in never]
    words = [hover(point) for point, _ in never]
    panels.markers(UPPER, places, ("run1", "triangle-down"), "none seen", hovertext=words)
    if law := fits.disagreement_law(chart.points):
        panels.line(UPPER, [(x, law.at(x)) for x in law.xs], "ink", "fit to the counts", "dash")
    # Anchored at the most batches, where the prediction has become straight.
    last_x, last_y = predicted[-1]
    theory = [(x, last_y * math.sqrt(last_x / x)) for x, _ in predicted]
    panels.line(UPPER, theory, "accent", "theory", "dot")
    panels.target(UPPER, base.settings.rho, "muted")
    place = {"xref": "paper", "x": 0, "y": math.log10(base.settings.rho), "yanchor": "top"}
    panels.label(f"ρ = {percent(base.settings.rho)}", "muted", **place)


def _draw_mean_error(panels: Panels, points: Sequence[Point], base: Experiment) -> None:
    predicted = [(point.x, point.predicted_error.mean) for point in points if point.predicted_error]
    measured = [point.measurement.error for point in points if point.measurement]
    top = 1.15 * max(1.5 * base.error_target, *measured, *(y for _, y in predicted))
    panels.layout["yaxis2"] |= {
        "title": "Mean error",
        "range": [-top / 15, top],
        "tickformat": "~%",
    }
    panels.line(LOWER, predicted, "ink")
    panels.measured(LOWER, points, mean_error, ("ink", "diamond"))
    panels.target(LOWER, base.error_target, "muted")
    name = "best + ε" if base.population.best_error else "ε"
    side = int(predicted[0][1] > predicted[-1][1])
    place = {
        "xref": "paper",
        "x": side,
        "yref": LOWER,
        "y": base.error_target,
        "yanchor": "bottom",
    }
    panels.label(f"{name} = {percent(base.error_target)}", "muted", **place)


def _draw_samples_needed(panels: Panels, chart: Chart) -> None:
    points = chart.points
    samples = [point.experiment.plan.samples for point in points]
    headroom = 2 if chart.question is DIMENSION else 30
    panels.layout["yaxis"] |= log_axis(
        "Samples per lab", min(samples) / 2, max(samples) * headroom, short
    )
    for series in dict.fromkeys(point.series for point in points):
        places = [(p.x, p.experiment.plan.samples) for p in points if p.series == series]
        name = series or "planned"
        if series == UNPROJECTED:
            panels.line(UPPER, places, "accent", name, "dash")
        else:
            panels.line(UPPER, places, "ink", name)
    if chart.question is not DIMENSION:
        bound = [(point.x, point.experiment.theorem_samples or 0.0) for point in points]
        panels.line(UPPER, bound, "accent", "the theorem's bound", "dot")
    for verdict, style in _VERDICTS.items():
        judged = [point for point in points if point.verdict == verdict]
        places = [(point.x, point.experiment.plan.samples) for point in judged]
        words = list(map(hover, judged))
        panels.markers(UPPER, places, style, VERDICT_WORDS[verdict], hovertext=words)


def _draw_counts_of_plans(panels: Panels, points: Sequence[Point]) -> None:
    wanted = {point.x: 1 - point.experiment.settings.rho for point in points}
    counted = [point.measurement for point in points if point.measurement]
    lowest = min([*wanted.values(), *(min(m.agreement, m.share_within_eps) for m in counted)])
    axis = {"title": "Counted", "range": [lowest - 0.04, 1.02], "tickformat": ".0%"}
    panels.layout["yaxis2"] |= axis
    panels.line(LOWER, list(wanted.items()), "run1", dash="dot")
    panels.target(LOWER, 1 - DELTA, "run2")
    for order, series in enumerate(dict.fromkeys(point.series for point in points)):
        own = [point for point in points if point.series == series]
        # A second series stands just to the right of the first, hollow.
        for estimate, (role, symbol), name in (
            (agreement, _AGREEMENT, "labs agree"),
            (share_within_eps, _ERROR, "error within ε"),
        ):
            style = (role, f"{symbol}-open" if order else symbol)
            panels.measured(LOWER, own, estimate, style, "" if order else name, 1.12**order)
