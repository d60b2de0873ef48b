"""Two panels over one log axis, and the marks that the Trade-offs charts put on them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go

from replhalf_core.features.tradeoffs.computing.findings import VERDICT_WORDS
from replhalf_core.features.tradeoffs.computing.points import Point
from replhalf_core.features.tradeoffs.computing.questions import BATCHES
from replhalf_core.features.tradeoffs.computing.study import Chart
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.measurement.wording import plan_sentence
from replhalf_core.player.charts import TWO_PANELS, new_figure
from replhalf_core.player.palette import PALETTE, Role, Theme

HEIGHT = 460
UPPER, LOWER = "y", "y2"


class Panels:
    """Collects plain dictionaries, because Plotly checks a whole figure faster than its parts."""

    def __init__(self, chart: Chart, theme: Theme) -> None:
        self.theme, self.colours = theme, PALETTE[theme]
        self.traces: list[dict[str, Any]] = []
        xs = [point.x for point in chart.points]
        title = SETTINGS[chart.question.name].label
        if chart.question is BATCHES:
            title += f", of {chart.points[0].experiment.averaging.recipe.batch_size:,} samples each"
        pad = max(1.1, (max(xs) / min(xs)) ** 0.04)
        self.layout: dict[str, Any] = {
            "xaxis": log_axis(title, min(xs) / pad, max(xs) * pad, short) | {"anchor": LOWER},
            "yaxis": {"domain": [0.37, 1]},
            "yaxis2": {"domain": [0, 0.3], "anchor": "x", "nticks": 4},
            "shapes": [],
            "annotations": [],
        }

    def line(
        self,
        panel: str,
        places: Sequence[tuple[float, float]],
        role: Role,
        name: str = "",
        dash: str = "solid",
    ) -> None:
        style = {"color": self.colours[role], "width": 2 if dash == "dot" else 3, "dash": dash}
        self._add(panel, places, name, mode="lines", line=style, hoverinfo="skip")

    def markers(
        self,
        panel: str,
        places: Sequence[tuple[float, float]],
        style: tuple[Role, str],
        name: str = "",
        **more: Any,
    ) -> None:
        colour, symbol = self.colours[style[0]], style[1]
        edge = {"width": 2.5} if "open" in symbol else {"width": 1, "color": self.colours["paper"]}
        size = 15 if symbol in ("diamond", "x") else 11
        marker = {"color": colour, "symbol": symbol, "size": size, "line": edge}
        self._add(panel, places, name, mode="markers", marker=marker, hoverinfo="text", **more)

    def measured(
        self,
        panel: str,
        points: Sequence[Point],
        estimate: Callable[[Measurement], Estimate],
        style: tuple[Role, str],
        name: str = "",
        nudge: float = 1.0,
    ) -> None:
        counted = [(point, estimate(point.measurement)) for point in points if point.measurement]
        bars = {
            "array": [each.high - each.value for _, each in counted],
            "arrayminus": [each.value - each.low for _, each in counted],
            "color": self.colours[style[0]],
            "thickness": 2,
            "width": 4,
        }
        places = [(point.x * nudge, each.value) for point, each in counted]
        words = [hover(point) for point, _ in counted]
        self.markers(panel, places, style, name, error_y=bars, hovertext=words, meta="measured")

    def target(self, panel: str, level: float, role: Role) -> None:
        line = {"color": self.colours[role], "width": 2, "dash": "dot"}
        across = {"xref": "paper", "x0": 0, "x1": 1, "yref": panel, "y0": level, "y1": level}
        self.layout["shapes"].append({"type": "line", "line": line, "layer": "between", **across})

    def label(self, words: str, role: Role, **place: Any) -> None:
        font = {"color": self.colours[role]}
        self.layout["annotations"].append({"text": words, "font": font, "showarrow": False} | place)

    def figure(self) -> go.Figure:
        figure = new_figure(self.theme, HEIGHT)
        figure.add_traces(self.traces)
        figure.update_layout(TWO_PANELS | self.layout)
        return figure

    def _add(
        self, panel: str, places: Sequence[tuple[float, float]], name: str, **trace: Any
    ) -> None:
        if places:
            xs, ys = zip(*places, strict=True)
            named = {"name": name, "showlegend": bool(name)}
            self.traces.append(
                {"type": "scatter", "x": xs, "y": ys, "yaxis": panel} | named | trace
            )


def hover(point: Point) -> str:
    counted = point.measurement
    lines = [
        f"<b>{point.x:,.15g}</b> {point.series}",
        plan_sentence(point.experiment).partition(". ")[0],
        f"predicted agreement {point.predicted_agreement:.1%}",
    ]
    if counted:
        low, high = counted.interval
        lines += [
            f"measured {counted.agreement:.1%} ({low:.1%} to {high:.1%}), {counted.pairs} pairs",
            f"mean error {counted.error:.1%}, within ε in {counted.share_within_eps:.1%}",
            VERDICT_WORDS[counted.verdict],
        ]
    return "<br>".join(lines)


def log_axis(title: str, low: float, high: float, spell: Callable[[float], str]) -> dict[str, Any]:
    """Round ticks with whole labels: Plotly's own would label 0.2 and 20 both as "2"."""
    ends = [math.log10(low), math.log10(high)]
    decades = ends[1] - ends[0]
    leads = (
        (1, 2, 3, 5, 7)
        if decades < 1.35
        else (1, 2, 5)
        if decades < 2.2
        else (1, 3)
        if decades < 3
        else (1,)
    )
    powers = range(math.floor(ends[0]), math.ceil(ends[1]) + 1, 1 if decades < 7 else 2)
    ticks = [lead * 10.0**power for power in powers for lead in leads]
    labels = {"tickvals": ticks, "ticktext": list(map(spell, ticks))}
    return {"title": title, "type": "log", "range": ends, **labels}


def short(value: float) -> str:
    for suffix, scale in (("T", 1e12), ("G", 1e9), ("M", 1e6)):
        if value >= scale:
            return f"{value / scale:g}{suffix}"
    return f"{value / 1e3:g}k" if value >= 1e4 else f"{value:,g}"
