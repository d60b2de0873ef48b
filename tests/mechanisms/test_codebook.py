import numpy as np
import pytest
from scipy import stats

from replhalf_core import InputError
from replhalf_core.mechanisms.codebook import Codebook, directions, nearest
from replhalf_core.mechanisms.projection import unit

DRAWS = 6000
XI = np.zeros(DRAWS, dtype=np.uint64)


def random_directions(k, seed=0):
    return stats.uniform_direction(k).rvs(DRAWS, random_state=seed)


@pytest.mark.parametrize(("b", "count"), [(2, 7), (5, 300), (40, 2500)])
def test_it_picks_the_nearest_signed_direction(b, count):
    points, book = random_directions(b)[:300], directions(b, count).astype(float)
    scores = points @ book.T
    best = np.abs(scores).argmax(axis=1)
    assert np.array_equal(
        nearest(3 * points, count), (best + 1) * np.sign(scores[range(300), best])
    )
    assert np.linalg.norm(book, axis=1) == pytest.approx(1, abs=1e-6)


def test_a_near_tie_is_settled_beyond_what_float32_can_tell():
    book = directions(40, 2).astype(float)
    across = (book[0] - book[1]) / np.sum((book[0] - book[1]) ** 2)
    on_the_wall = book[0] - across * (book[0] @ (book[0] - book[1]))
    assert nearest(on_the_wall + np.outer([1e-12, -1e-12], across), 2).tolist() == [1, 2]


@pytest.mark.parametrize("b", [3, 20])
def test_a_larger_codebook_begins_with_the_smaller(b):
    assert np.array_equal(directions(b, 400)[:10], directions(b, 10))


def test_blocks_of_unequal_length_are_rounded_apart():
    z, codebook = random_directions(7)[:50], Codebook(blocks=2, codebook_size=30)
    vertex, point = codebook.round(XI[:50], z)
    assert np.array_equal(vertex.T, [nearest(z[:, :3], 30), nearest(z[:, 3:], 30)])
    assert np.linalg.norm(point, axis=1) == pytest.approx(1, abs=1e-6)
    assert np.array_equal(codebook.round(XI[:50], point)[0], vertex)


@pytest.mark.parametrize(
    ("k", "blocks", "count"), [(2, 1, 8), (3, 1, 50), (5, 2, 8), (14, 1, 512), (50, 3, 1024)]
)
@pytest.mark.parametrize("walls", [0.1, 0.5])
def test_the_predicted_agreement_is_near_the_count(k, blocks, count, walls):
    codebook, z, other = Codebook(blocks, count), random_directions(k), random_directions(k, 1)
    distance = walls * 1e-4 / (1 - codebook.predicted_agreement(1e-4, k))
    moved = z + distance * unit(other - z * np.sum(other * z, axis=1, keepdims=True))
    counted = np.all(codebook.round(XI, z)[0] == codebook.round(XI, moved)[0], axis=1).mean()
    # Four standard errors, and a twentieth of the disagreement for an approximate formula.
    allowed = 4 * np.sqrt(counted * (1 - counted) / DRAWS) + 0.05 * (1 - counted)
    assert codebook.predicted_agreement(distance, k) == pytest.approx(counted, abs=allowed)


@pytest.mark.parametrize(
    ("codebook", "k", "reason"),
    [(Codebook(3, 8), 5, "3 need k = 6"), (Codebook(1, 2**20), 1000, "at most 16,777")],
)
def test_it_refuses_what_it_cannot_hold(codebook, k, reason):
    with pytest.raises(InputError, match=reason):
        codebook.round(XI[:1], np.ones((1, k)))
