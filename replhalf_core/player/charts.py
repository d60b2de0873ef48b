"""The look that all still charts share."""

import html
import math
from typing import Any

import plotly.graph_objects as go

from replhalf_core.player.palette import PALETTE, TYPEFACE, Theme
from replhalf_core.player.two_panels import UPPER_SHARE, Scale, Series, TwoPanels

_TYPE_SIZE = 16
# The player's shapes that Plotly knows by another name.
_SYMBOLS = {"triangle": "triangle-up", "cross": "x", "plus": "cross"}


def new_figure(theme: Theme, height: int = 420) -> go.Figure:
    """An empty figure, with type that reads from the back of a hall."""
    # Plotly uses pandas if it finds it loaded, even half way by another visitor's thread.
    import pandas  # noqa: F401

    colours = PALETTE[theme]
    axis = {
        "gridcolor": colours["faint"],
        "linecolor": colours["muted"],
        "zeroline": False,
        "automargin": True,
        "title": {"standoff": 8},
    }
    # A template of our own: every subplot inherits it, and Plotly's default is slow to copy.
    template = {"layout": {"xaxis": axis, "yaxis": axis}}
    return go.Figure(
        layout={
            "template": template,
            "height": height,
            "font": {"family": TYPEFACE, "size": _TYPE_SIZE, "color": colours["ink"]},
            "paper_bgcolor": colours["paper"],
            "plot_bgcolor": colours["paper"],
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        }
    )


def two_panel_figure(chart: TwoPanels, theme: Theme) -> go.Figure:
    figure, named = new_figure(theme), {""}
    traces = []
    for axis, (_, every) in (("y", chart.upper), ("y2", chart.lower)):
        for series in every:
            traces.append(
                _trace(series, theme) | {"yaxis": axis, "showlegend": series.name not in named}
            )
            named.add(series.name)
    figure.add_traces(traces)
    if chart.band:
        (start, end), name = chart.band
        fill = {"fillcolor": translucent(PALETTE[theme]["good"], 0.18), "line_width": 0}
        place = {"x0": start, "x1": end, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
        figure.add_shape(type="rect", name=name, showlegend=True, **fill, **place)
    return figure.update_layout(
        xaxis=_axis(chart.x) | {"anchor": "y2"},
        yaxis=_axis(chart.upper[0]) | {"domain": [1 - UPPER_SHARE, 1]},
        yaxis2=_axis(chart.lower[0]) | {"domain": [0, 0.94 - UPPER_SHARE]},
        dragmode=False,
        # On a phone, the legend takes a line for every name or two.
        height=440 + 24 * max(0, len(named) - 6),
        legend_font_size=14,
        showlegend=True,
        # The legend starts from the very edge, which on a phone makes room for two columns.
        legend={"xref": "container", "yref": "container", "y": 1, "yanchor": "top"},
    )


def _axis(scale: Scale) -> dict[str, Any]:
    return {
        "title": scale.title,
        "type": "log" if scale.log else "linear",
        "range": [math.log10(end) if scale.log else end for end in scale.span],
        "tickvals": list(scale.ticks),
        "ticktext": list(scale.ticks.values()),
    }


def _trace(series: Series, theme: Theme) -> dict[str, Any]:
    colour, size, bars = PALETTE[theme][series.role], series.size, series.bars
    shape = series.shape or "circle"
    symbol = _SYMBOLS.get(shape, shape) + "-open" * series.hollow
    edge = {"color": colour, "width": 2 * series.hollow}
    return {
        "x": list(series.xs),
        "y": series.values,
        "name": series.name,
        "legendgroup": series.name,
        "mode": "+".join(["lines"] * series.joined + ["markers"] * bool(series.shape)),
        "line": {"color": colour, "width": 3 * size, "dash": "dash" if series.dashed else "solid"},
        "marker": {"color": colour, "symbol": symbol, "size": 11 * size, "line": edge},
        "error_y": {
            "visible": bool(bars),
            "array": [each.high - each.value for each in bars],
            "arrayminus": [each.value - each.low for each in bars],
            "color": colour,
            "thickness": 1.5,
        },
        "hoverinfo": "text" if series.hover else "x+y+name" if series.shape else "skip",
        "hovertext": list(series.hover),
    }


def chart_text(text: str) -> str:
    """A user's words, safe from the tags and templates that Plotly reads in labels."""
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def translucent(colour: str, opacity: float) -> str:
    """A #rrggbb colour, for bands and shaded windows."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
