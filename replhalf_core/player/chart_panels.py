"""A still chart as the player's panels, so that one drawing serves a page, a slide and a PDF.

It reads what our charts use: panels stacked over one x axis, with lines, markers, error bars,
level lines, bands and labels. The figure must be in the light theme, whose colours name the roles.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go

from replhalf_core.player.deck import Axis, Panel, Span
from replhalf_core.player.marks import Anchor, Boxes, Line, Mark, Points, Segments, Shape, Text
from replhalf_core.player.palette import PALETTE, Role

_ROLES: dict[str | None, Role] = {colour: role for role, colour in PALETTE["light"].items()}
_SHAPES: dict[str, Shape] = {
    "circle": "circle",
    "square": "square",
    "diamond": "diamond",
    "triangle": "triangle",
    "star": "star",
    "x": "cross",
}
# Plotly's pixels for a marker and a line of the player's usual size.
_MARKER_PIXELS, _LINE_PIXELS = 8, 2.5


def chart_panels(figure: go.Figure) -> list[Panel]:
    layout, panels = figure.layout, []
    x = _span(layout.xaxis, [value for trace in figure.data for value in trace.x])
    for name, axis, top, height in (("y", layout.yaxis, 0, 0.6), ("y2", layout.yaxis2, 0.6, 0.4)):
        traces = [trace for trace in figure.data if (trace.yaxis or "y") == name]
        y = _span(axis, [value for trace in traces for value in trace.y])
        marks = [
            *(_shape(each, x, y) for each in layout.shapes if each.yref in (name, "paper")),
            *(mark for trace in traces for mark in _trace(trace)),
            *(_label(each, layout.xaxis, axis, x) for each in layout.annotations
              if (each.yref or "y") == name),
        ]  # fmt: skip
        marks = [replace(mark, id=f"{axis.title.text} {at}") for at, mark in enumerate(marks)]
        below = _axis(layout.xaxis, x)
        panels.append(
            Panel(
                f"{layout.xaxis.title.text} {axis.title.text}",
                marks,
                x,
                y,
                x_axis=below if top else replace(below, label="", ticks={}),
                y_axis=_axis(axis, y),
                box=(0, top, 1, height),
            )
        )
    return panels


def _span(axis: Any, values: list[float | None]) -> Span:
    """Without a range of its own, an axis is logarithmic."""
    if axis.range:
        return _value(axis, axis.range[0]), _value(axis, axis.range[1])
    known = [value for value in values if value] or [1.0]
    return min(known) / 2, max(known) * 2


def _value(axis: Any, place: float) -> float:
    """Plotly gives ranges and labels on a log axis as exponents."""
    return float(10**place if axis.type == "log" else place)


def _axis(axis: Any, span: Span) -> Axis:
    ticks = None
    if axis.tickvals:
        words = axis.ticktext or [f"{value:g}" for value in axis.tickvals]
        ticks = dict(zip(axis.tickvals, words, strict=True))
    elif "%" in (axis.tickformat or ""):
        stride = next(each for each in (1, 2, 5, 10, 25, 50) if span[1] - span[0] <= each / 20)
        ticks = {share / 100: f"{share}%" for share in range(0, 101, stride)}
    return Axis(axis.title.text, log=axis.type == "log", ticks=ticks)


def _trace(trace: Any) -> Iterator[Mark]:
    if not trace.x or trace.x[0] is None:
        return
    at = np.column_stack([trace.x, trace.y])
    legend = trace.name if trace.showlegend is not False else ""
    role = _ROLES[trace.marker.color or trace.line.color]
    if bars := trace.error_y.array:
        low, high = at[:, 1] - trace.error_y.arrayminus, at[:, 1] + bars
        ends = (np.column_stack([at[:, 0], end]) for end in (low, high))
        yield Segments("", *ends, role=role, size=0.6)
    if "lines" in trace.mode:
        size, is_dashed = trace.line.width / _LINE_PIXELS, trace.line.dash != "solid"
        named = legend if trace.mode == "lines" else ""
        yield Line("", at, role=role, size=size, dashed=is_dashed, legend=named)
    if "markers" in trace.mode:
        symbol, size = trace.marker.symbol, trace.marker.size / _MARKER_PIXELS
        shape, is_open = _SHAPES[symbol.split("-")[0]], "open" in symbol
        yield Points("", at, role=role, shape=shape, hollow=is_open, size=size, legend=legend)


def _shape(shape: Any, x: Span, y: Span) -> Mark:
    role, legend = _ROLES[shape.line.color], shape.name or ""
    if shape.type == "rect":
        return Boxes("", (shape.x0, y[0]), (shape.x1, y[1]), role=role, legend=legend)
    level = [(x[0], shape.y0), (x[1], shape.y0)]
    return Line("", level, role=role, dashed=True, size=0.6, legend=legend)


def _label(label: Any, x_axis: Any, y_axis: Any, x: Span) -> Mark:
    across = x[int(label.x)] if label.xref == "paper" else _value(x_axis, label.x)
    anchor: Anchor = "above" if label.yanchor == "bottom" else "below"
    words, role = re.sub("<.*?>", "", label.text), _ROLES.get(label.font.color, "ink")
    return Text("", (across, _value(y_axis, label.y)), words, anchor=anchor, role=role, size=0.87)
