"""The coarsest codebook that keeps the error low.

Accuracy grows with M·ln N, and disagreement with M·√(ln N). So take the fewest blocks M that a
codebook of affordable size allows, and then the fewest directions N.
"""

import math
from bisect import bisect_left
from functools import lru_cache

import numpy as np
from scipy.special import gammaincinv

from replhalf_core.learners.averaging.tolerance import TURNS, is_bearable
from replhalf_core.mechanisms.codebook import MAX_NUMBERS, QUANTILES, Codebook, nearest_cosines
from replhalf_core.mechanisms.streams import key_of, numbered, uniform
from replhalf_core.runtime.arrays import Floats, Ints

#: Half octaves.
SIZES = sorted({round(2 ** (step / 2)) for step in range(2, 41)})
# The most directions N, and multiplications N·k in one rounding: usually, and at a pinch.
_USUAL_LIMITS, _SLOW_LIMITS = (1 << 18, 1 << 22), (1 << 20, 1 << 25)
# A longer block takes more time, and is hardly more accurate.
_LONGEST_BLOCK = 80
_BLOCKS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 40, 48, 64, 96, 128)


def candidates(d: int, k: int | None = None, blocks: int | None = None) -> list[tuple[int, int]]:
    """Each M worth trying, with its k. A value that is given is kept."""
    counts = (
        [blocks] if blocks else [count for count in _BLOCKS if count == 1 or 4 * count <= (k or d)]
    )
    return [(count, k or min(d, _LONGEST_BLOCK * count)) for count in counts]


def affordable_sizes(k: int, slow: bool = False) -> list[int]:
    largest, products = _SLOW_LIMITS if slow else _USUAL_LIMITS
    return [size for size in SIZES if size <= largest and size * k <= products]


def coarsest_codebook(
    turns: Floats, d: int, k: int | None = None, blocks: int | None = None, slow: bool = False
) -> tuple[int, Codebook] | None:
    """With its k, given how far w̄ may turn (`Probe.bearable_turns`). None if none will do."""
    for count, kept in candidates(d, k, blocks):
        books = [Codebook(count, size) for size in affordable_sizes(kept, slow)]
        books = [book for book in books if book.codebook_size * -(-kept // count) <= MAX_NUMBERS]

        def will_do(book: Codebook, kept: int = kept) -> bool:
            return is_bearable(turns, simulated_cosines(book, d, kept))

        if will_do(books[-1]):
            return kept, books[bisect_left(books, True, key=will_do)]
    return None


def finest_codebook(
    d: int, k: int | None = None, blocks: int | None = None
) -> tuple[int, Codebook]:
    """Where none keeps the error low: the coarsest of those that are nearly the most accurate."""
    options = [
        (kept, Codebook(count, affordable_sizes(kept)[-1]))
        for count, kept in candidates(d, k, blocks)
    ]
    cosines = [float(simulated_cosines(book, d, kept).mean()) for kept, book in options]
    return next(each for each, c in zip(options, cosines, strict=True) if c >= 0.98 * max(cosines))


def simulated_cosines(codebook: Codebook, d: int, k: int) -> Floats:
    """The cosine between w̄ and the output, for many draws of A: Σ ‖block‖·its cosine / √M."""
    along, squares = np.zeros(TURNS), _gamma(d - k)[_draws("dropped")] if k < d else np.zeros(TURNS)
    for number, block in enumerate(codebook.block_slices(k)):
        b = block.stop - block.start
        square = _gamma(b)[_draws("length", number)]
        cosine = nearest_cosines(b, codebook.codebook_size)[_draws("cosine", number)]
        along, squares = along + np.sqrt(square) * cosine, squares + square
    cosines: Floats = along / np.sqrt(squares) / math.sqrt(codebook.blocks)
    return cosines


@lru_cache(maxsize=256)
def _gamma(coordinates: int) -> Floats:
    """Quantiles of half the squared length of so many normal numbers."""
    quantiles: Floats = gammaincinv(coordinates / 2, QUANTILES)
    return quantiles


@lru_cache(maxsize=512)
def _draws(*name: str | int) -> Ints:
    draws = uniform(numbered(key_of("pilot", "codebook", *name), 1), TURNS)[0] * len(QUANTILES)
    indices: Ints = draws.astype(np.intp)
    return indices
