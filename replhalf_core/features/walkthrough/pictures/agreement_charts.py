"""Agreement as pairs are counted, and as a lab is given more samples."""

import math
from collections.abc import Sequence

import plotly.graph_objects as go

from replhalf_core.measurement.count import Measurement
from replhalf_core.player.charts import new_figure, translucent
from replhalf_core.player.palette import PALETTE, Theme
from replhalf_core.runtime.formatting import big_number, percent

_CURVE_POINTS = 60
_SMALL_TYPE = {"size": 13}


def running_estimate(measurement: Measurement, theme: Theme) -> go.Figure:
    """The agreement and its interval, as they stood after each pair."""
    colours, step = PALETTE[theme], -(-measurement.pairs // _CURVE_POINTS)
    counts = list(range(measurement.pairs, 0, -step))[::-1]
    stages = [measurement.first(count) for count in counts]
    lows, highs = zip(*(stage.interval for stage in stages), strict=True)
    target = 1 - measurement.experiment.settings.rho
    band = {"fill": "toself", "fillcolor": translucent(colours["accent"], 0.2), "mode": "none"}
    figure = _figure(theme, 170, "pairs counted", target)
    figure.add_scatter(x=counts + counts[::-1], y=highs + lows[::-1], name="95% interval", **band)
    figure.add_scatter(
        x=counts,
        y=[stage.agreement for stage in stages],
        name="measured",
        mode="lines",
        line={"color": colours["accent"], "width": 3},
    )
    return figure.update_layout(
        showlegend=False,
        xaxis={"dtick": 1 if measurement.pairs < 10 else None},
        yaxis={"range": [max(0.0, min(target, measurement.agreement) - 0.12), 1.005]},
    )


def agreement_by_samples(
    counts: Sequence[Measurement], curve: Sequence[tuple[int, float]], rho: float, theme: Theme
) -> go.Figure:
    """Counted sizes, on the predicted `curve` of samples and agreement, which ends at the plan."""
    colours, (samples, predicted) = PALETTE[theme], zip(*curve, strict=True)
    figure = _figure(theme, 230, "samples in each lab", 1 - rho)
    line = {"color": colours["muted"], "width": 2}
    figure.add_scatter(x=samples, y=predicted, name="predicted", mode="lines", line=line)
    figure.add_scatter(
        x=samples[-1:],
        y=predicted[-1:],
        mode="markers+text",
        text=["full"],
        textposition="bottom center",
        marker={"symbol": "diamond-open", "size": 11, "color": colours["ink"], "line_width": 2},
        showlegend=False,
        cliponaxis=False,
        hovertemplate=f"The plan: {big_number(samples[-1])} samples<extra></extra>",
    )
    figure.add_scatter(
        x=[each.experiment.plan.samples for each in counts],
        y=[each.agreement for each in counts],
        error_y={
            "array": [each.interval[1] - each.agreement for each in counts],
            "arrayminus": [each.agreement - each.interval[0] for each in counts],
            "width": 0,
        },
        text=[f"{each.agreement:.0%} agree<br>error {each.error:.1%}" for each in counts],
        hoverinfo="text",
        name="counted",
        mode="markers",
        marker={"size": 9, "color": colours["accent"]},
        cliponaxis=False,
    )
    low, high = math.log10(samples[0]) - 0.2, math.log10(samples[-1]) + 0.35
    powers = range(math.ceil(low), math.floor(high) + 1)
    ticks = [10**power for power in powers[:: max(1, -(-len(powers) // 3))]]
    named = {"tickvals": ticks, "ticktext": [*map(big_number, ticks)]} if len(ticks) > 1 else {}
    return figure.update_layout(
        xaxis={"type": "log", "range": [low, high], "tickangle": 0, **named},
        yaxis={"range": [-0.06, 1.03]},
    )


def _figure(theme: Theme, height: int, across: str, target: float) -> go.Figure:
    dashed = {"color": PALETTE[theme]["ink"], "dash": "dash", "width": 1.2}
    at_target = {"xref": "paper", "y0": target, "y1": target, "x0": 0, "x1": 1}
    label = {"text": f"target {percent(target)}", "textposition": "start", "yanchor": "top"}
    return new_figure(theme, height).update_layout(
        font=_SMALL_TYPE,
        margin={"t": 6, "b": 40, "l": 0, "r": 4},
        shapes=[{"type": "line", "line": dashed, "label": label, **at_target}],
        xaxis={"title": {"text": across, "standoff": 6, "font": _SMALL_TYPE}, "fixedrange": True},
        yaxis={"tickformat": ".0%", "nticks": 4, "fixedrange": True},
    )
