"""Charts about a person's own table: its margins, and what agreement costs in error."""

import numpy as np
import plotly.graph_objects as go

from replhalf_core.data.files.wording import shortened
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.tuning.frontier import Frontier
from replhalf_core.player.charts import chart_text, new_figure, translucent
from replhalf_core.player.palette import PALETTE, Role, Theme

_CLASS_ROLES: tuple[Role, Role] = ("negative", "positive")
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
    classes = zip((-1, 1), population.class_names, _CLASS_ROLES, ("", "/"), strict=True)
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
        xaxis={"title": {"text": "distance from the boundary"}},
        yaxis={"title": {"text": "rows"}},
    )


def trade_off_chart(frontier: Frontier, picked: int, svm_error: float, theme: Theme) -> go.Figure:
    """The best predicted agreement at each error, between an ordinary SVM and a constant."""
    colours, figure = PALETTE[theme], new_figure(theme, 380)
    errors = [point.error for point in frontier.points]
    agreements = [point.agreement for point in frontier.points]
    fills = [colours["accent" if point.is_accurate else "paper"] for point in frontier.points]
    figure.add_scatter(
        x=errors,
        y=agreements,
        mode="lines+markers",
        line={"color": colours["accent"], "width": 2},
        marker={"size": 10, "color": fills, "line": {"color": colours["accent"], "width": 2}},
        hovertemplate="identical %{y:.1%}, error %{x:.1%}<extra></extra>",
        cliponaxis=False,
    )
    widest = 1.12 * max(*errors, svm_error, 0.01)
    commonest = frontier.commonest_error
    marks: list[tuple[str, float, float, Role, str]] = [
        ("ordinary SVM", svm_error, 0, "ink", "square"),
        ("your choice", errors[picked], agreements[picked], "accent", "circle"),
    ]
    # Far to the right, it would squeeze the curve that matters.
    if commonest <= 1.5 * widest:
        widest = max(widest, 1.05 * commonest)
        marks.insert(0, ("always the commonest class", commonest, 1, "muted", "diamond"))
    for name, error, agreement, role, symbol in marks:
        marker = {"color": colours[role], "size": 18, "symbol": symbol}
        figure.add_scatter(
            x=[error], y=[agreement], name=name, marker=marker, hoverinfo="name", cliponaxis=False
        )
        is_left = error < 0.7 * widest
        # The curve rises from beside the SVM, so the free room is under it and to its right.
        is_below = name == "ordinary SVM" or (name == "your choice" and agreement > 0.15)
        figure.add_annotation(
            x=error,
            y=agreement,
            text=f"<b>{name}</b>",
            font_color=colours[role],
            showarrow=False,
            xanchor="left" if is_left else "right",
            xshift=12 if is_left else -12,
            yshift=-18 if is_below else 14 * (symbol == "diamond"),
        )
    target = 1 - frontier.rho
    figure.add_hline(target, line={"color": colours["muted"], "dash": "dash", "width": 1.5})
    # On the axis, where no dot can cover it.
    ticks = {each: f"{each:.0%}" for each in (0, 0.25, 0.5, 0.75, 1) if abs(each - target) > 0.07}
    ticks[target] = f"goal {100 * target:.3g}%"
    return figure.update_layout(
        showlegend=False,
        xaxis={
            "range": [0, widest],
            "tickformat": ".2~%",
            "title": {"text": "mean error (predicted)"},
        },
        yaxis={
            "range": [-0.14, 1.1],
            "tickvals": [*ticks],
            "ticktext": [*ticks.values()],
            "title": {"text": "identical models (predicted)"},
        },
    )
