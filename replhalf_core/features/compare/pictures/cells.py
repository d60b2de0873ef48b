"""A rounding's cells in the plane, found by rounding every pixel under one draw of ξ."""

import math

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.projection import lift, project
from replhalf_core.mechanisms.rounding import GridRounding, Rounding
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.player.palette import PALETTE, Role
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.cache import cached

_CELLS, _PIXELS, _DOT = 3, 240, 6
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


@cached(megabytes=2)
def cells_image(rounding: type[Rounding], seed: int) -> Image.Image | None:
    """Each cell is the set of points that round to one vertex, which is drawn as a dot.

    None for a rounding that is neither a grid nor the codebook.
    """
    xi, along = shared_randomness(seed), (np.arange(_PIXELS) + 0.5) * _CELLS / _PIXELS
    pixels = np.stack(np.meshgrid(along, along), axis=-1).reshape(-1, 2)
    if issubclass(rounding, GridRounding):
        names, rounded = _round_on_grid(rounding(1.0), xi, pixels)
    elif rounding is Codebook:
        names, rounded = _round_on_sphere(xi, pixels)
    else:
        return None
    cells, colours = names.reshape(_PIXELS, _PIXELS), PALETTE["light"]
    is_border = np.zeros_like(cells, dtype=bool)
    is_border[1:] |= cells[1:] != cells[:-1]
    is_border[:, 1:] |= cells[:, 1:] != cells[:, :-1]
    fills = [*(f"{colours[role]}40" for role in _TINTS), colours["ink"]]
    rgba = np.array([ImageColor.getcolor(fill, "RGBA") for fill in fills], dtype=np.uint8)
    picture = Image.fromarray(rgba[np.where(is_border, len(_TINTS), cells % len(_TINTS))[::-1]])
    for x, y in rounded[np.unique(names, return_index=True)[1]] * _PIXELS / _CELLS:
        dot = (x - _DOT, _PIXELS - y - _DOT, x + _DOT, _PIXELS - y + _DOT)
        ImageDraw.Draw(picture).ellipse(dot, fill=colours["ink"])
    return picture
