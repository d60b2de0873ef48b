"""The drawn cells must be the rounding's own."""

import numpy as np

from replhalf_core.features.lesson.pictures.sphere_cells import cells_side_by_side, sphere_edges
from replhalf_core.mechanisms.codebook import directions


def test_two_directions_tie_for_nearest_all_along_every_edge():
    book = directions(3, 20).astype(float)
    vectors = np.concatenate([book, -book])
    edges = sphere_edges(vectors)
    scores = np.sort(edges.reshape(-1, 3) @ vectors.T)
    assert np.allclose(scores[:, -1], scores[:, -2])
    assert len(edges) == 3 * len(vectors) - 6  # Euler's formula: none is missing.


def test_the_codebook_is_as_accurate_with_shorter_edges():
    grid, codebook = cells_side_by_side()
    assert 0.8 * grid.turn < codebook.turn <= grid.turn
    assert codebook.edge_length < grid.edge_length
