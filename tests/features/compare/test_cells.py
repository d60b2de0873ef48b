import base64
import io

import numpy as np
import pytest
from PIL import Image

from replhalf_core.features.compare.pictures.cells import cells_figure
from replhalf_core.mechanisms.catalogue import ROUNDINGS


@pytest.mark.parametrize("seed", range(3))
def test_a_box_is_drawn_with_its_borders_half_a_cell_from_its_dot(seed):
    figure = cells_figure(ROUNDINGS["box"], seed, "light")
    (image,), (dots,) = figure.layout.images, figure.data
    png = base64.b64decode(image.source.partition(",")[2])
    is_border = np.asarray(Image.open(io.BytesIO(png)))[..., 3] == 255
    pixel = image.sizex / len(is_border)
    across = image.x + pixel * np.flatnonzero(is_border.all(axis=0))
    up = image.y - pixel * np.flatnonzero(is_border.all(axis=1))
    for borders, places in ((across, dots.x), (up, dots.y)):
        gaps = np.abs(np.subtract.outer(borders, places)).min(axis=1)
        assert len(gaps) >= 2
        assert gaps == pytest.approx(0.5, abs=2 * pixel)
