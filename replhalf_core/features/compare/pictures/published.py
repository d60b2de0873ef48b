"""The published bounds: as a table, and evaluated on a log scale."""

import math

import plotly.graph_objects as go

from replhalf_core.features.compare.computing.entries import ENTRIES
from replhalf_core.features.compare.computing.findings import bound_at
from replhalf_core.features.compare.pictures.styles import ROLES
from replhalf_core.learners.bounds import OPTIMUM, PUBLISHED, Published
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.charts import new_figure
from replhalf_core.player.palette import PALETTE, Role, Theme
from replhalf_core.runtime.formatting import big_number

ROWS = (*PUBLISHED, OPTIMUM)
_PROPER = {True: "yes", False: "no", None: "–"}


def role_of(row: Published) -> Role:
    return ROLES[ENTRIES[row.learner].group]


def published_table() -> str:
    """Markdown with LaTeX."""
    lines = ["| Learner | From | Samples | Time | Proper |", "|---|---|---|---|---|"]
    lines += [
        f"| {row.title} | {row.source} | ${row.bound.latex}$ | {row.time} | {_PROPER[row.proper]} |"
        for row in ROWS
    ]
    return "\n".join(lines)


def bounds_figure(base: Experiment, theme: Theme) -> go.Figure:
    values = [bound_at(row, base) for row in ROWS]
    decades = math.log10(max(values)) * 1.03
    figure = new_figure(theme, 440)
    figure.add_bar(
        x=values,
        y=list(range(len(ROWS))),
        orientation="h",
        width=0.32,
        marker_color=[PALETTE[theme][role_of(row)] for row in ROWS],
        hoverinfo="skip",
    )
    # Names stand over their bars, so that a narrow screen leaves the bars their room.
    place = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    labels = [
        {"text": f"{row.title}: <b>{big_number(value)}</b>", "y": number - 0.16} | place
        for number, (row, value) in enumerate(zip(ROWS, values, strict=True))
    ]
    return figure.update_layout(
        annotations=labels,
        dragmode=False,
        xaxis={
            "title": "Samples (constants and<br>logarithms dropped)",
            "type": "log",
            "range": [0, decades],
            "dtick": math.ceil(decades / 6),
            "exponentformat": "power",
        },
        yaxis={"visible": False, "range": [len(ROWS) - 0.6, -0.75]},
    )
