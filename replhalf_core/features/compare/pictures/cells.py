"""A rounding's cells in the plane, found by rounding every pixel under one draw of ξ."""

import numpy as np
import plotly.graph_objects as go

from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.player.charts import new_figure, translucent
from replhalf_core.player.palette import PALETTE, Role, Theme

_CELLS, _PIXELS = 3, 240
# Neighbouring vertices differ in the parity of a coordinate, so four tints tell all cells apart.
_TINTS: tuple[Role, ...] = ("run1", "run2", "good", "accent")


def cells_figure(rounding: type[GridRounding], seed: int, theme: Theme) -> go.Figure:
    """Each cell is the set of points that round to one vertex. Lengths are in units of L."""
    colours = PALETTE[theme]
    along = (np.arange(_PIXELS) + 0.5) * _CELLS / _PIXELS
    pixels = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
    vertex, rounded = rounding(1.0).round(np.repeat(shared_randomness(seed), len(pixels)), pixels)
    tints = ((vertex % 2) @ [1, 2]).reshape(_PIXELS, _PIXELS).astype(np.uint8)
    is_border = np.zeros_like(tints, dtype=bool)
    is_border[1:] |= tints[1:] != tints[:-1]
    is_border[:, 1:] |= tints[:, 1:] != tints[:, :-1]
    fills = [*(translucent(colours[role], 0.25) for role in _TINTS), colours["ink"]]
    vertices = rounded[np.unique(vertex @ [1, 100], return_index=True)[1]]

    figure = new_figure(theme, 280)
    figure.add_heatmap(
        z=np.where(is_border, np.uint8(len(_TINTS)), tints),
        x=along,
        y=along,
        zmin=0,
        zmax=len(_TINTS),
        colorscale=[(number / len(_TINTS), fill) for number, fill in enumerate(fills)],
        zsmooth="fast",
        showscale=False,
        hoverinfo="skip",
    )
    dot = {"color": colours["ink"], "size": 12}
    figure.add_scatter(
        x=vertices[:, 0], y=vertices[:, 1], mode="markers", marker=dot, hoverinfo="skip"
    )
    axis = {"range": [0, _CELLS], "visible": False, "constrain": "domain"}
    return figure.update_layout(
        xaxis=axis | {"constraintoward": "left"},
        yaxis=axis | {"scaleanchor": "x"},
        margin={"l": 0, "r": 0, "t": 0, "b": 6},
        dragmode=False,
    )
