"""The drawn cells must be the rounding's own."""

import numpy as np
import pytest

from replhalf_core.mechanisms.codebook import directions
from replhalf_core.player.cells import cells_side_by_side, sphere_walls


def test_two_directions_tie_for_nearest_all_along_every_wall():
    book = directions(3, 20).astype(float)
    vectors = np.concatenate([book, -book])
    walls = sphere_walls(vectors)
    scores = np.sort(walls.reshape(-1, 3) @ vectors.T)
    assert np.allclose(scores[:, -1], scores[:, -2])
    assert len(walls) == 3 * len(vectors) - 6  # Euler's formula: none is missing.


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_codebook_is_as_accurate_with_less_wall(dimensions):
    grid, codebook = cells_side_by_side(dimensions)
    assert 0.8 * grid.turn < codebook.turn <= grid.turn
    assert codebook.wall < grid.wall
