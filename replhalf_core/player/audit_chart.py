"""An audit's figure, made to be printed."""

import textwrap
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from replhalf_core.measurement.audit.count import Figures
from replhalf_core.player.charts import new_figure
from replhalf_core.player.palette import PALETTE

_COLOURS = PALETTE["light"]
_MOST_TICKS = 8
_LINE_LETTERS, _LINE_PIXELS = 100, 17


def audit_chart(sizes: Sequence[Figures], caveat: str | None) -> go.Figure:
    """Agreement above and error below, since neither means much without the other."""
    rows = [each.rows for each in sizes]
    figure = new_figure("light")
    for name, words, axis, colour in (
        ("agreement", "Identical models", "y", _COLOURS["run1"]),
        ("error", "Error", "y2", _COLOURS["run2"]),
    ):
        value, low, high = (
            np.array([getattr(each, name + end) for each in sizes]) for end in ("", "_low", "_high")
        )
        figure.add_scatter(
            x=rows,
            y=value.tolist(),
            yaxis=axis,
            name=words,
            mode="lines+markers",
            line_color=colour,
            marker_size=8,
            cliponaxis=False,
            error_y={"array": (high - value).tolist(), "arrayminus": (value - low).tolist()},
            hovertemplate="%{y:.2%} with %{x:,} rows",
        )
    note = textwrap.wrap(f"{_counted(sizes)} {caveat or ''}", _LINE_LETTERS)
    figure.add_annotation(
        text="<br>".join(note),
        font={"size": 12, "color": _COLOURS["muted"]},
        align="left",
        showarrow=False,
        **{"xref": "paper", "x": 0, "xanchor": "left", "xshift": -60},
        **{"yref": "paper", "y": 0, "yanchor": "top", "yshift": -62},
    )
    frame = {"showline": True, "ticks": "outside"}
    ticks = rows[:: -(-len(rows) // _MOST_TICKS)]
    figure.update_layout(
        width=700,
        height=500,
        showlegend=False,
        margin={"l": 80, "r": 24, "t": 16, "b": 72 + _LINE_PIXELS * len(note)},
        xaxis=frame
        | {"title": "Rows in each lab", "type": "log", "anchor": "y2"}
        | {"tickvals": ticks, "ticktext": [f"{each:,}" for each in ticks]},
        yaxis=frame
        | {"title": "Identical models", "domain": (0.42, 1), "range": (0, 1), "tickformat": ".0%"},
        yaxis2=frame
        | {"title": "Error", "domain": (0, 0.34), "rangemode": "tozero", "tickformat": "~%"},
    )
    return figure


def _counted(sizes: Sequence[Figures]) -> str:
    fewest, most = min(each.pairs for each in sizes), max(each.pairs for each in sizes)
    pairs = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return (
        f"Each point counts {pairs} pairs of labs, compared by their {sizes[-1].compared}. "
        "Bars are 95% intervals."
    )
