"""Agreement and error against samples, and seconds against the margin."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import plotly.graph_objects as go

from replhalf_core.features.compare.computing.margins import MARGINS, MarginTimings
from replhalf_core.features.compare.computing.search import Count, Result
from replhalf_core.features.compare.pictures.styles import trace_style
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.charts import TWO_PANELS, new_figure
from replhalf_core.player.palette import PALETTE, Theme
from replhalf_core.runtime.formatting import short_time

HEIGHT = 520
_ERROR_TICKS = (0, 0.05, 0.2, 0.5, 1)
_SAMPLES_AXIS = {"type": "log", "dtick": 1, "tickformat": "~s"}


def counts_figure(
    results: Collection[Result], base: Experiment, budget: int, theme: Theme
) -> go.Figure:
    """Agreement above, and error below on a square-root scale, where 1% and 50% both show."""
    ends, traces = (13, budget * 1.4), []
    for result in results:
        if result.counts:
            traces += _curves(result, ends, theme)
    needed = [each.needed for each in results if each.needed and each.needed.samples]
    ring = {"symbol": "circle-open", "size": 26, "color": PALETTE[theme]["ink"]}
    traces.append(
        {
            "x": [count.samples for count in needed] or [None],
            "y": [count.agreement.value for count in needed] or [None],
            "mode": "markers",
            "marker": ring | {"line": {"width": 2}},
            "name": "promise kept",
            "hoverinfo": "skip",
        }
    )
    figure = new_figure(theme, HEIGHT)
    figure.add_traces(traces)
    errors = [count.error.high for each in results for count in each.counts]
    top = math.sqrt(max(2 * base.error_target, *errors, 0.06)) * 1.1
    figure.update_layout(
        TWO_PANELS,
        xaxis=_SAMPLES_AXIS
        | {"title": "Samples per lab", "range": list(map(math.log10, ends)), "anchor": "y2"},
        yaxis={
            "title": "Labs agree",
            "domain": [0.36, 1],
            "range": [-0.05, 1.05],
            "tickformat": ".0%",
        },
        yaxis2={
            "title": "Mean error",
            "domain": [0, 0.3],
            "range": [-top / 12, top],
            "tickvals": list(map(math.sqrt, _ERROR_TICKS)),
            "ticktext": [f"{each:.0%}" for each in _ERROR_TICKS],
        },
    )
    wanted, allowed = 1 - base.settings.rho, base.error_target
    name = "best + ε" if base.population.best_error else "ε"
    # The curves end all along this line, so no place beside it is free for its name.
    _target(figure, "y", wanted, theme, name=f"1 − ρ = {100 * wanted:.3g}%", showlegend=True)
    _target(figure, "y2", math.sqrt(allowed), theme)
    place = {"xref": "paper", "x": 1, "yref": "y2", "y": math.sqrt(allowed), "yanchor": "bottom"}
    figure.add_annotation(text=f"{name} = {100 * allowed:.3g}%", showarrow=False, **place)
    return figure


def margins_figure(timed: Collection[MarginTimings], theme: Theme) -> go.Figure:
    """The seconds of a run above, and the samples that its plan takes below."""
    traces = []
    for timings in timed:
        name, style = timings.entry.title, trace_style(timings.entry, theme)
        clocked = [run.timing for run in timings.runs]
        seconds = [Estimate(each.median, min(each.seconds), max(each.seconds)) for each in clocked]
        shared = style | {
            "x": [run.tau for run in timings.runs],
            "mode": "lines+markers",
            "name": name,
            "legendgroup": name,
            "hoverinfo": "text",
            "hovertext": [
                f"<b>{name}</b>, τ = {run.tau:g}<br>{run.samples:,} samples planned<br>"
                f"{short_time(run.timing.median)}, the median of {len(run.timing.seconds)} runs"
                for run in timings.runs
            ],
        }
        samples = {"y": [run.samples for run in timings.runs], "yaxis": "y2", "showlegend": False}
        traces += [shared | _with_bars(seconds, style) | {"meta": "timed"}, shared | samples]
    ticks = [10.0**power for power in range(-5, 3)]
    figure = new_figure(theme, HEIGHT)
    figure.add_traces(traces)
    return figure.update_layout(
        TWO_PANELS,
        xaxis={
            "title": "Margin τ, thinner to the right",
            "type": "log",
            "range": [math.log10(MARGINS[0] * 1.05), math.log10(MARGINS[-1] / 1.05)],
            "tickvals": MARGINS,
            "anchor": "y2",
        },
        yaxis={
            "title": "Time to train",
            "type": "log",
            "domain": [0.42, 1],
            "tickvals": ticks,
            "ticktext": list(map(short_time, ticks)),
        },
        yaxis2=_SAMPLES_AXIS | {"title": "Planned samples", "domain": [0, 0.36]},
    )


def _curves(result: Result, ends: tuple[float, float], theme: Theme) -> list[dict[str, Any]]:
    counts, name, style = result.counts, result.entry.title, trace_style(result.entry, theme)
    sizes: Sequence[float] = [count.samples for count in counts]
    if not counts[0].samples:  # It ignores the data, so one count holds at every size.
        counts, sizes = counts * 2, (ends[0] * 1.2, ends[1] / 1.2)
    shared = style | {
        "x": sizes,
        "mode": "lines+markers",
        "name": name,
        "legendgroup": name,
        "hoverinfo": "text",
        "hovertext": [_hover(name, count) for count in counts],
    }
    below = {"yaxis": "y2", "showlegend": False}
    return [
        shared | _with_bars([count.agreement for count in counts], style) | {"meta": "measured"},
        shared | _with_bars([count.error for count in counts], style, math.sqrt) | below,
    ]


def _with_bars(
    estimates: Sequence[Estimate], style: dict[str, Any], scale: Callable[[float], float] = float
) -> dict[str, Any]:
    return {
        "y": [scale(each.value) for each in estimates],
        "error_y": {
            "array": [scale(each.high) - scale(each.value) for each in estimates],
            "arrayminus": [scale(each.value) - scale(each.low) for each in estimates],
            "color": style["line"]["color"],
            "thickness": 1.2,
            "width": 3,
        },
    }


def _target(figure: go.Figure, axis: str, level: float, theme: Theme, **legend: Any) -> None:
    line = {"color": PALETTE[theme]["ink"], "width": 2, "dash": "dot"}
    place = {"xref": "paper", "x0": 0, "x1": 1, "yref": axis, "y0": level, "y1": level}
    figure.add_shape(type="line", line=line, layer="below", **place, **legend)


def _hover(name: str, count: Count) -> str:
    agreement = count.agreement
    return (
        f"<b>{name}</b>, {count.samples:,} samples per lab: {count.verdict}<br>"
        f"agree {agreement.value:.1%} ({agreement.low:.1%} to {agreement.high:.1%}), "
        f"{count.pairs} pairs<br>mean error {count.error.value:.1%}, within ε in "
        f"{count.share_within_eps.value:.1%} of runs"
    )
