"""Charts about a person's own table: its margins, and the size that two labs would need."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from replhalf_core.data.files.wording import shortened
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.own_data.computing.two_labs import Halves
from replhalf_core.player.charts import chart_text, new_figure, translucent
from replhalf_core.player.palette import PALETTE, Role, Theme

CLASS_ROLES: tuple[Role, Role] = ("accent", "good")
_HEIGHT = 310


def margin_chart(population: TablePopulation, theme: Theme) -> go.Figure:
    """Every row's margin under the best halfspace, by class."""
    colours, margins = PALETTE[theme], population.geometry.margins
    low, high = min(-0.15, float(margins.min())), max(population.tau, float(margins.max()))
    width = (high - low) / np.clip(2 * np.sqrt(len(margins)), 20, 50)
    # So that no bar reaches into the margin, or mixes rows that are right with rows that are wrong.
    anchor = population.tau if population.has_margin else 0.0
    steps = np.arange(np.floor((low - anchor) / width), (high - anchor) // width + 2)
    edges = anchor + width * steps
    figure = new_figure(theme, _HEIGHT)
    classes = zip((-1, 1), population.class_names, CLASS_ROLES, ("", "/"), strict=True)
    for sign, name, role, hatching in classes:
        figure.add_bar(
            x=(edges[:-1] + width / 2).tolist(),
            y=np.histogram(margins[population.table.labels == sign], edges)[0].tolist(),
            name=chart_text(shortened(name, 24)),
            marker={"color": colours[role], "pattern": {"shape": hatching, "solidity": 0.7}},
            hovertemplate="%{y} rows near %{x:.2f}",
        )
    wrong = translucent(colours["bad"], 0.1)
    figure.add_vrect(x0=edges[0], x1=0, fillcolor=wrong, line_width=0, layer="below")
    figure.add_vline(population.tau, line={"color": colours["ink"], "dash": "dash"})
    tau = f"{'' if population.has_margin else 'working '}τ = {population.tau:g}"
    above = {"y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
    figure.add_annotation(x=0, text="wrong", xanchor="right", font_color=colours["bad"], **above)
    figure.add_annotation(x=population.tau, text=tau, xanchor="left", **above)
    return figure.update_layout(
        barmode="stack",
        bargap=0.08,
        legend={"y": 1.12, "traceorder": "normal"},
        xaxis={"title": {"text": "margin: distance from the boundary"}},
        yaxis={"title": {"text": "rows"}},
    )


def size_chart(
    predicted: Mapping[int, float], halves: Halves, needed: int, target: float, theme: Theme
) -> go.Figure:
    """Agreement against the rows in each lab: the predicted curve, and the one counted point."""
    colours, figure = PALETTE[theme], new_figure(theme, _HEIGHT)
    figure.add_scatter(
        x=list(predicted),
        y=list(predicted.values()),
        name="predicted",
        mode="lines",
        line={"color": colours["shared"], "width": 3, "dash": "dot"},
    )
    figure.add_scatter(
        x=[halves.rows_each],
        y=[halves.agreement],
        name=f"counted on halves (error {halves.error:.1%})",
        mode="markers",
        marker={"color": colours["accent"], "size": 16},
        cliponaxis=False,
    )
    figure.add_hline(target, line={"color": colours["ink"], "dash": "dash", "width": 1.5})
    figure.add_vline(needed, line={"color": colours["muted"], "width": 1.5})
    plain = {"showarrow": False, "yanchor": "bottom"}
    figure.add_annotation(x=0, xref="paper", y=target, text="target 1 − ρ", **plain)
    figure.add_annotation(x=np.log10(needed), y=0.02, text="rows needed ", xanchor="right", **plain)
    return figure.update_layout(
        xaxis={"type": "log", "dtick": 1, "title": {"text": "rows in each lab"}},
        yaxis={"range": [0, 1.03], "tickformat": ".0%", "title": {"text": "identical models"}},
    )
