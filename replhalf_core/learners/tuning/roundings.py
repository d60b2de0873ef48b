"""The roundings worth trying in d dimensions, from coarse to fine. They depend on no data."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from replhalf_core.learners.averaging import codebook_choice
from replhalf_core.learners.averaging.tolerance import grid_cosines
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import GRIDS, GridRounding, Rounding
from replhalf_core.runtime.arrays import Floats

Item = TypeVar("Item")

# Box rounding agrees as often as Alon–Klartag and errs less, and foams stop at 16 coordinates.
_WORTH_TRYING = ("codebook", "box")
_QUANTILES = (np.arange(48) + 0.5) / 48


@dataclass(frozen=True, eq=False)
class Option:
    """A rounding, for an average of length 1."""

    k: int
    rounding: Rounding
    #: Quantiles of the angle by which projecting and rounding turn the average.
    angles: Floats
    #: The chance of disagreement for each radian between two close averages.
    fragility: float

    def for_length(self, length: float) -> Rounding:
        if not isinstance(self.rounding, GridRounding):
            return self.rounding
        return type(self.rounding)(float(f"{max(self.rounding.L * length, 1e-6):.3g}"))


@lru_cache(maxsize=32)
def options(d: int, name: str | None) -> list[Option]:
    """Of the rounding with this name, or of any: those that no other beats in both respects."""
    tried = [
        Option(
            k,
            rounding,
            np.arccos(np.clip(np.quantile(cosines, _QUANTILES), 0, 1)),
            -math.log(rounding.predicted_agreement(1e-7, k)) / 1e-7,
        )
        for each in ([name] if name else _WORTH_TRYING)
        for k, rounding, cosines in (_grids(d, GRIDS[each]) if each in GRIDS else _codebooks(d))
    ]
    return undominated(tried, lambda each: each.fragility, lambda each: each.angles.mean())


def undominated(
    items: Iterable[Item], first: Callable[[Item], float], second: Callable[[Item], float]
) -> list[Item]:
    """The items that none beats on both costs, by the first cost rising and the second falling.

    >>> undominated([(3, 1), (1, 2), (2, 2)], lambda pair: pair[0], lambda pair: pair[1])
    [(1, 2), (3, 1)]
    """
    kept: list[Item] = []
    for item in sorted(items, key=lambda item: (first(item), second(item))):
        if not kept or second(item) < second(kept[-1]):
            kept.append(item)
    return kept


def _codebooks(d: int) -> Iterator[tuple[int, Rounding, Floats]]:
    for blocks, k in codebook_choice.candidates(d):
        # Fewer blocks with more directions are always better, so only one block goes coarse.
        for size in codebook_choice.affordable_sizes(k)[0 if blocks == 1 else -8 :]:
            book = Codebook(blocks, size)
            yield k, book, codebook_choice.simulated_cosines(book, d, k)


def _grids(d: int, kind: type[GridRounding]) -> Iterator[tuple[int, Rounding, Floats]]:
    most = min(d, kind.max_k or d)
    for k in sorted({math.ceil(most / share) for share in (1, 1.5, 2.5, 4, 8)}):
        for noise in np.geomspace(0.01, 3, 40):
            grid = kind(float(noise / math.sqrt(k * kind.variance)))
            yield k, grid, grid_cosines(grid, 1.0, d, k)
