"""The coarsest codebook that keeps the error low.

Accuracy grows with M·ln N, and disagreement with M·√(ln N). So take the fewest blocks M that a
codebook of affordable size allows, and then the fewest directions N.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import gammaincinv

from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.grid_choice import GridChoice
from replhalf_core.learners.averaging.rounding_choice import RoundingChoice
from replhalf_core.learners.averaging.tolerance import TURNS, is_bearable
from replhalf_core.mechanisms.codebook import (
    MAX_NUMBERS,
    QUANTILES,
    Codebook,
    affordable_sizes,
    nearest_cosines,
)
from replhalf_core.mechanisms.rounding import Box
from replhalf_core.mechanisms.streams import key_of, numbered, uniform
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError

# A longer block takes more time, and is hardly more accurate.
_LONGEST_BLOCK = 80
_BLOCKS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 32, 40, 48, 64, 96, 128)
# The estimator's fingerprints rest on these, so they are not the planner's, which may improve.
_AUTO_SIZES = [2**power for power in range(1, 17)]
_AUTO_BLOCKS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
_AUTO_NUMBERS = 1 << 22


def _candidates(d: int, k: int | None, blocks: int | None) -> list[tuple[int, int]]:
    """Each M worth trying, with its k. A value that is given is kept."""
    counts = (
        [blocks] if blocks else [count for count in _BLOCKS if count == 1 or 4 * count <= (k or d)]
    )
    return [(count, k or min(d, _LONGEST_BLOCK * count)) for count in counts]


class CodebookChoice(RoundingChoice[Codebook]):
    # A codebook ignores the length of w̄, so it loses less than a grid by batches that scatter.
    batch_sizes = (5, 8, 12, *RoundingChoice.batch_sizes)
    needs_few_samples = True
    remedy = "Raise ε, or use box rounding, which can be made as fine as is needed."

    def best(
        self,
        turns: Floats,
        length: float,
        d: int,
        k: int | None = None,
        blocks: int | None = None,
        *,
        slow: bool = False,
    ) -> tuple[int, Codebook] | None:
        quick = _coarsest(turns, d, k, blocks, slow=False)
        # Slower rounding is worth it only where the quick kind would need more samples than a box.
        if slow and (quick is None or _box_agrees_more(turns, length, d, *quick)):
            return _coarsest(turns, d, k, blocks, slow=True)
        return quick

    def fallback(
        self, d: int, tau: float, eps: float, k: int | None, blocks: int | None
    ) -> tuple[int, Codebook]:
        """The coarsest of those that are nearly the most accurate."""
        books = [
            (kept, Codebook(count, affordable_sizes(kept)[-1]))
            for count, kept in _candidates(d, k, blocks)
        ]
        cosines = [float(simulated_cosines(book, d, kept).mean()) for kept, book in books]
        return next(
            each for each, c in zip(books, cosines, strict=True) if c >= 0.98 * max(cosines)
        )

    def auto(
        self, d: int, tau: float, eps: float, k: int | None, given: Mapping[str, Any]
    ) -> tuple[int, Codebook]:
        """The coarsest that rows right on the margin can bear, or else the finest.

        Turning w by θ in a random direction moves a row's margin by about tan θ / √(d − 1).
        """
        if d < 2:
            raise InputError("A codebook needs two coordinates. Use fit_intercept, or a grid.")
        blocks, size = given["blocks"], given["codebook_size"]
        k = k or min(d, max(2 * worst_case.safe_components(d, tau, eps), 2 * (blocks or 1)))
        noise = worst_case.bearable_noise(tau, eps)
        wanted = 1 / math.sqrt(1 + (d - 1) * noise**2)
        counts = [blocks] if blocks else [n for n in _AUTO_BLOCKS if n == 1 or 2 * n <= k]
        sizes = [size] if size else [n for n in _AUTO_SIZES if n == 2 or n * k <= _AUTO_NUMBERS]
        cosines = {}
        for book in (Codebook(count, each) for count in counts for each in sizes):
            # Three digits, so that no machine's last bit can change the choice.
            cosines[book] = round(float(simulated_cosines(book, d, k).mean()), 3)
            if cosines[book] >= wanted:
                return k, book
        return k, max(cosines, key=cosines.__getitem__)

    def cosines(self, rounding: Codebook, length: float, d: int, k: int) -> Floats:
        return simulated_cosines(rounding, d, k)

    def has_gone_far_enough(
        self, best: Codebook, latest: Codebook, samples: tuple[int, int]
    ) -> bool:
        return samples[1] > 1.3 * samples[0]


def _coarsest(
    turns: Floats, d: int, k: int | None, blocks: int | None, slow: bool
) -> tuple[int, Codebook] | None:
    for count, kept in _candidates(d, k, blocks):
        books = [Codebook(count, size) for size in affordable_sizes(kept, slow)]
        books = [book for book in books if book.codebook_size * -(-kept // count) <= MAX_NUMBERS]

        def will_do(book: Codebook, kept: int = kept) -> bool:
            return is_bearable(turns, simulated_cosines(book, d, kept))

        if will_do(books[-1]):
            return kept, books[bisect_left(books, True, key=will_do)]
    return None


def _box_agrees_more(turns: Floats, length: float, d: int, k: int, codebook: Codebook) -> bool:
    box = GridChoice(Box).best(turns, length, d) if codebook.blocks > 1 else None
    ours = codebook.predicted_agreement(1e-3, k, length)
    return box is not None and box[1].predicted_agreement(1e-3, box[0]) > ours


@lru_cache(maxsize=1024)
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
