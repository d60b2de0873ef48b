"""A rounding's cells in the plane, found by rounding every pixel under one draw of ξ."""

import math

import numpy as np
import plotly.graph_objects as go
from PIL import Image, ImageColor

from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.projection import lift, project
from replhalf_core.mechanisms.rounding import GridRounding, Rounding
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.player.charts import new_figure
from replhalf_core.player.palette import PALETTE, Role, Theme
from replhalf_core.runtime.arrays import Floats, Ints, Keys

_CELLS, _PIXELS = 3, 240
# A grid's neighbours differ in the parity of a coordinate, so four tints tell its cells apart.
_TINTS: tuple[Role, ...] = ("run1", "run2", "good", "accent")
_CODEBOOK = Codebook(blocks=1, codebook_size=128)
# The radius at which each of its cells on the sphere has area 1, as a grid's has.
_RADIUS = math.sqrt(2 * _CODEBOOK.codebook_size / (4 * math.pi))


def _round_on_sphere(xi: Keys, pixels: Floats) -> tuple[Ints, Floats]:
    """The plane touches the sphere at its middle, and a pixel stands for its direction."""
    arrows = np.column_stack([pixels - _CELLS / 2, np.full(len(pixels), _RADIUS)])
    vertex, rounded = _CODEBOOK.round(xi, project(xi, arrows, 3)[0])
    lifted = lift(xi, rounded[np.newaxis], 3)[0]
    return vertex[:, 0], _RADIUS * lifted[:, :2] / lifted[:, 2:] + _CELLS / 2


def _round_on_grid(grid: GridRounding, xi: Keys, pixels: Floats) -> tuple[Ints, Floats]:
    vertex, rounded = grid.round(np.repeat(xi, len(pixels)), pixels)
    names: Ints = np.sum((vertex % 2) * [1, 2] + vertex * [4, 400], axis=1)
    return names, rounded


def cells_figure(rounding: type[Rounding], seed: int, theme: Theme) -> go.Figure:
    """Each cell is the set of points that round to one vertex. Lengths are in units of L."""
    colours, xi = PALETTE[theme], shared_randomness(seed)
    along = (np.arange(_PIXELS) + 0.5) * _CELLS / _PIXELS
    pixels = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
    if issubclass(rounding, GridRounding):
        names, rounded = _round_on_grid(rounding(1.0), xi, pixels)
    else:
        names, rounded = _round_on_sphere(xi, pixels)
    cells = names.reshape(_PIXELS, _PIXELS)
    tints = cells % len(_TINTS)
    is_border = np.zeros_like(cells, dtype=bool)
    is_border[1:] |= cells[1:] != cells[:-1]
    is_border[:, 1:] |= cells[:, 1:] != cells[:, :-1]
    fills = [*(f"{colours[role]}40" for role in _TINTS), colours["ink"]]
    rgba = np.array([ImageColor.getcolor(fill, "RGBA") for fill in fills], dtype=np.uint8)
    picture = Image.fromarray(rgba[np.where(is_border, len(_TINTS), tints)[::-1]])
    vertices = rounded[np.unique(names, return_index=True)[1]]

    figure = new_figure(theme, 230)
    place = {"xref": "x", "yref": "y", "x": 0, "y": _CELLS, "sizex": _CELLS, "sizey": _CELLS}
    figure.add_layout_image(source=picture, layer="below", **place)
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
