"""An audit's figure, made to be printed."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

import plotly.graph_objects as go

from replhalf_core.measurement.audit.count import Figures
from replhalf_core.measurement.estimates import Estimate
from replhalf_core.player.charts import two_panel_figure
from replhalf_core.player.two_panels import Series, TwoPanels, log_scale, share_scale

_LINE_LETTERS, _LINE_PIXELS = 100, 17
_MOST_TICKS = 8


def audit_chart(sizes: Sequence[Figures], caveat: str | None) -> go.Figure:
    """Agreement above and error below, since neither means much without the other."""
    rows = [each.rows for each in sizes]
    agreements = [Estimate(at.agreement, at.agreement_low, at.agreement_high) for at in sizes]
    errors = [Estimate(at.error, at.error_low, at.error_high) for at in sizes]
    ticks = {float(each): f"{each:,}" for each in rows[:: -(-len(rows) // _MOST_TICKS)]}
    chart = TwoPanels(
        replace(log_scale("Rows in each lab", rows), ticks=ticks),
        (
            share_scale("Identical models"),
            [Series(rows, agreements, "run1", "Identical models", shape="circle")],
        ),
        (
            share_scale("Error", max(each.high for each in errors)),
            [Series(rows, errors, "run2", "Error", shape="circle")],
        ),
    )
    note = textwrap.wrap(f"{_counted(sizes)} {caveat or ''}", _LINE_LETTERS)
    figure = two_panel_figure(chart, "light").add_annotation(
        text="<br>".join(note),
        font_size=12,
        align="left",
        showarrow=False,
        **{"xref": "paper", "x": 0, "xanchor": "left", "xshift": -60},
        **{"yref": "paper", "y": 0, "yanchor": "top", "yshift": -62},
    )
    margin = {"l": 80, "r": 24, "b": 72 + _LINE_PIXELS * len(note)}
    return figure.update_layout(width=700, height=500, showlegend=False, margin=margin)


def _counted(sizes: Sequence[Figures]) -> str:
    fewest, most = min(each.pairs for each in sizes), max(each.pairs for each in sizes)
    pairs = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return (
        f"Each point counts {pairs} pairs of labs, compared by their {sizes[-1].compared}. "
        "Bars are 95% intervals."
    )
