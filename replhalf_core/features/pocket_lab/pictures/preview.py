"""The picture that stands for the web page where it is linked: the puzzle, from its own run."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from replhalf_core.player.palette import PALETTE

_SIZE, _MARGIN, _TILE, _PITCH = (1200, 630), 50, 126, 139


def preview_png(puzzle: Mapping[str, Any]) -> bytes:
    colours = PALETTE["light"]
    image = Image.new("RGB", _SIZE, colours["paper"])
    pen = ImageDraw.Draw(image)
    pen.text((_MARGIN, 45), puzzle["title"], colours["ink"], font_size=44, stroke_width=0.6)
    for top, row in zip((205, 440), puzzle["rows"], strict=True):
        words = f"{row['name']}: {row['claim']}"
        pen.text((_MARGIN, top - 50), words, colours["ink"], font_size=28)
        for lab, digits in enumerate(row["tiles"]):
            shades = np.array([*digits], np.uint8).reshape(round(len(digits) ** 0.5), -1) * 28
            tile = ImageOps.colorize(Image.fromarray(shades), colours["paper"], colours["accent"])
            tile = tile.resize((_TILE, _TILE), Image.Resampling.NEAREST)
            left = _MARGIN + lab * _PITCH
            image.paste(ImageOps.expand(tile, 1, colours["muted"]), (left, top))
            if row["matches"][lab]:
                middle = (left + _TILE / 2, top + _TILE / 2)
                pen.text(middle, "identical", colours["muted"], anchor="mm", font_size=24)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
