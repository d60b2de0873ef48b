import numpy as np
import pytest
from scipy import ndimage

from replhalf_core.features.compare.pictures.cells import cells_image
from replhalf_core.mechanisms.catalogue import ROUNDINGS


@pytest.mark.parametrize("seed", range(3))
def test_a_box_is_drawn_with_its_borders_half_a_cell_from_its_dot(seed):
    is_ink = np.asarray(cells_image(ROUNDINGS["box"], seed))[..., 3] == 255
    cell = len(is_ink) / 3
    dots, count = ndimage.label(ndimage.binary_erosion(is_ink, iterations=3))
    rows, columns = np.transpose(ndimage.center_of_mass(is_ink, dots, range(1, count + 1)))
    for axis, places in ((0, columns), (1, rows)):
        borders = np.flatnonzero(is_ink.all(axis=axis))
        gaps = np.abs(np.subtract.outer(borders, places)).min(axis=1)
        assert len(gaps) >= 2
        assert gaps == pytest.approx(cell / 2, abs=3)
