"""Rounding to the nearest of many shared directions: this project's addition, counted, not proved.

Only a wall between two labs can part them. A grid's cells have much wall for their width, and
cells around random directions are far rounder. The idea is known from hashing and quantisation.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy.special import betaincinv, betaln, gammaln

from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.rounding import Parameter, Rounding
from replhalf_core.mechanisms.streams import key_of, normal, numbered
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.jit import kernel

#: The most directions, and the most numbers that one codebook may hold: 64 MB.
MAX_SIZE, MAX_NUMBERS = 1 << 20, 1 << 24
#: The sizes that are planned: half octaves.
SIZES = sorted({round(2 ** (step / 2)) for step in range(2, 41)})
# The most directions N, and multiplications N·k in one rounding: usually, and at a pinch.
_USUAL_LIMITS, _SLOW_LIMITS = (1 << 18, 1 << 22), (1 << 20, 1 << 25)
# In few dimensions, each of the first directions is the loneliest of several candidates.
_SPACED_DIMENSIONS, _SPACED_DIRECTIONS, _CANDIDATES = 8, 256, 32
# Scores are made and searched in tiles that stay in cache.
_TILE_ROWS, _TILE_DIRECTIONS = 128, 1024
QUANTILES = (np.arange(256) + 0.5) / 256


@dataclass(frozen=True)
class Codebook(Rounding):
    """Cuts z into M blocks, and moves each to the ±c with the largest ⟨±c, block⟩.

    The codebook of N unit vectors c is fixed for ever, so A is the only randomness. A block's whole
    number is ±(1 + the index of c). More blocks or more directions give less error, and less
    agreement.

    >>> xi, z = np.zeros(2, dtype=np.uint64), np.array([[0.60, 0.80], [0.62, 0.78]])
    >>> vertex, _ = Codebook(blocks=1, codebook_size=8).round(xi, z)
    >>> bool(vertex[0] == vertex[1])
    True
    """

    blocks: int
    codebook_size: int
    name, label = "codebook", "Codebook (this project's addition)"
    parameter = Parameter("codebook_size", "N", "Shared directions N")
    parts, is_random, is_proved = "blocks", False, False

    def offered(self, k: int) -> list[int]:
        """The quick sizes, unless the planner itself had to go beyond them."""
        sizes = affordable_sizes(k, slow=self.codebook_size > affordable_sizes(k)[-1])
        return [size for size in sizes if size * -(-k // self.blocks) <= MAX_NUMBERS]

    def ladder(self, k: int) -> list[int]:
        # Time grows with the size, and agreement hardly falls.
        return [size for size in super().ladder(k) if size <= max(100, 4 * self.codebook_size)]

    @property
    def in_words(self) -> str:
        what = "it" if self.blocks == 1 else f"each of its {self.blocks} parts"
        return f"Round {what} to the nearest of {self.codebook_size:,} shared directions"

    def block_slices(self, k: int) -> list[slice]:
        """Their lengths differ by at most one."""
        if 2 * self.blocks > k:
            raise InputError(
                f"Each block needs two coordinates, so {self.blocks:,} need k = {2 * self.blocks:,}"
                f", and k is {k:,}. Raise k, or use fewer blocks or another rounding."
            )
        if (longest := -(-k // self.blocks)) * self.codebook_size > MAX_NUMBERS:
            raise InputError(
                f"A codebook of {self.codebook_size:,} directions in {longest:,} coordinates is "
                f"too large. Use at most {MAX_NUMBERS // longest:,}, more blocks or a lower k."
            )
        ends = (k * block // self.blocks for block in range(self.blocks + 1))
        return [slice(*each) for each in pairwise(ends)]

    def round(self, xi: Keys, z: Floats) -> tuple[Ints, Floats]:
        blocks = (z[:, each] for each in self.block_slices(z.shape[1]))
        vertex = np.column_stack([nearest(block, self.codebook_size) for block in blocks])
        return vertex, self.point(xi, vertex, z.shape[1])

    def point(self, xi: Keys, vertex: Ints, k: int) -> Floats:
        chosen = [
            directions(each.stop - each.start, self.codebook_size)[np.abs(names) - 1]
            * np.sign(names)[:, np.newaxis]
            for each, names in zip(self.block_slices(k), vertex.T, strict=True)
        ]
        point: Floats = np.concatenate(chosen, axis=1) / math.sqrt(self.blocks)
        return point

    def cost(self, k: int) -> float:
        return self.codebook_size * (k + 10 * self.blocks) / 50

    def predicted_agreement(self, distance: float, k: int, length: float = 1.0) -> float:
        """From the walls to expect: in many coordinates, M·θ·√(2 ln 2N / π) at an angle θ."""
        walls = distance / max(length, 1e-9) * _walls_a_radian(self, k)
        # Cells are convex, so none is entered again. This term for that is fitted to simulation.
        bend = (0.17 + 0.5 / max(1, k / self.blocks - 1)) / self.blocks
        return math.exp(-walls * (1 + bend * walls * (1 + walls / 2)))


def affordable_sizes(k: int, slow: bool = False) -> list[int]:
    largest, products = _SLOW_LIMITS if slow else _USUAL_LIMITS
    return [size for size in SIZES if size <= largest and size * k <= products]


@cached(megabytes=160)
def directions(b: int, count: int) -> Floats:
    """The first `count` unit vectors of the codebook in b dimensions. It only ever grows."""
    found = normal(numbered(key_of("codebook", b), count), b)
    _scale_rows(found)
    if b <= _SPACED_DIMENSIONS:
        spaced = found[:_SPACED_DIRECTIONS]
        candidates = normal(numbered(key_of("codebook", b, "spaced"), len(spaced) * _CANDIDATES), b)
        _scale_rows(candidates)
        _space_out(candidates.reshape(len(spaced), _CANDIDATES, b), spaced)
    return found


def nearest(points: Floats, count: int) -> Ints:
    """±(1 + the index) of the direction nearest to each row. Of equals, the first.

    BLAS only draws up a shortlist, with room for its rounding errors. The choice among those is
    made in a fixed order of arithmetic, so it depends on no library and no thread count.
    """
    points = np.ascontiguousarray(unit(points), dtype=np.float64)
    book, rough = directions(points.shape[1], count), points.astype(np.float32)
    best, names = np.zeros(len(points)), np.ones(len(points), dtype=np.int64)
    for row in range(0, len(points), _TILE_ROWS):
        rows = slice(row, row + _TILE_ROWS)
        for first in range(0, count, _TILE_DIRECTIONS):
            scores = rough[rows] @ book[first : first + _TILE_DIRECTIONS].T
            _improve(scores, first, book, points[rows], best[rows], names[rows])
    return names


@lru_cache(maxsize=1024)
def nearest_cosines(b: int, count: int) -> Floats:
    """Quantiles of the cosine between a random direction and the nearest in the codebook."""
    if b > _SPACED_DIMENSIONS or count > 2 * _SPACED_DIRECTIONS:
        return _random_cosines(b, count)
    points = unit(normal(numbered(key_of("codebook", "trial"), 8 * len(QUANTILES)), b))
    cosines: Floats = np.quantile(np.abs(points @ directions(b, count).T).max(axis=1), QUANTILES)
    return cosines


def _random_cosines(b: int, count: int) -> Floats:
    """The same for a wholly random codebook, where each squared cosine is Beta(½, (b − 1)/2)."""
    beyond = -np.expm1(np.log(QUANTILES) / count)
    cosines: Floats = np.sqrt(1 - betaincinv((b - 1) / 2, 0.5, beyond))
    return cosines


@lru_cache(maxsize=1024)
def _walls_a_radian(codebook: Codebook, k: int) -> float:
    """A wall is met where a second direction c′ ties with the nearest, and at the rate ‖c − c′‖."""
    count, walls = codebook.codebook_size, 0.0
    for b, blocks in Counter(each.stop - each.start for each in codebook.block_slices(k)).items():
        sines = np.sqrt(np.maximum(1 - _random_cosines(b, count) ** 2, 1e-300))
        density = 2 * sines ** (b - 2) / math.exp(betaln(0.5, (b - 1) / 2))  # Times the sine.
        ties = (count - 1) * float(np.mean(density / QUANTILES ** (1 / count)))
        chord = (b - 2) * math.log(2) + 2 * gammaln((b - 1) / 2) - gammaln(b - 1.5)
        # A short block turns further for the same gap: the mean of 1 / its share of z's length.
        leverage = gammaln((b - 1) / 2) - gammaln(b / 2) + gammaln(k / 2) - gammaln((k - 1) / 2)
        walls += blocks * ties * math.exp(chord + leverage) / math.sqrt(math.pi)
    # Of a unit gap at right angles to z, the mean part that points toward a given wall.
    return walls * math.exp(gammaln((k - 1) / 2) - gammaln(k / 2)) / (2 * math.sqrt(math.pi))


@kernel(exact=True, inner=True)
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for j in range(len(first)):
        total += np.float64(first[j]) * np.float64(second[j])
    return total


@kernel(exact=True)
def _scale_rows(rows: Floats) -> None:
    for row in rows:
        length = math.sqrt(_dot(row, row))
        for j in range(len(row)):
            row[j] /= length


@kernel(exact=True)
def _space_out(candidates: Floats, out: Floats) -> None:
    for index in range(len(out)):
        least = 2.0
        for candidate in candidates[index]:
            closest = 0.0
            for earlier in range(index):
                closest = max(closest, abs(_dot(candidate, out[earlier])))
            if closest < least:
                least = closest
                for j in range(len(candidate)):
                    out[index, j] = candidate[j]


@kernel(exact=True)
def _improve(
    scores: Floats, first: int, book: Floats, points: Floats, best: Floats, names: Ints
) -> None:
    # More than float32 can be off by in a product of unit vectors, in any order of summation.
    slack = (points.shape[1] + 4) * 2.0**-23
    for row in range(len(scores)):
        bar, rivals = np.float32(best[row] - slack), np.int32(0)
        for column in range(scores.shape[1]):  # Most tiles hold none, and this loop vectorises.
            rivals = np.int32(rivals + np.int32(abs(scores[row, column]) >= bar))
        for column in range(scores.shape[1] if rivals else 0):
            if abs(scores[row, column]) >= best[row] - slack:
                score = _dot(book[first + column], points[row])
                if abs(score) > best[row]:
                    best[row] = abs(score)
                    names[row] = first + column + 1 if score > 0 else -(first + column + 1)
