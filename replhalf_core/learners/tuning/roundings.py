"""The roundings worth trying in d dimensions, from coarse to fine. They depend on no data."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from replhalf_core.learners.averaging.choice import choice_of
from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.errors import InputError

Item = TypeVar("Item")

# Box rounding agrees as often as Alon–Klartag and errs less, and foams stop at 16 coordinates.
_WORTH_TRYING = ("codebook", "box")
_QUANTILES = (np.arange(48) + 0.5) / 48
# The angles by which a rounding may turn the average. A trial knows what each costs in error.
_LIMITS = np.concatenate([np.geomspace(0.02, 0.3, 16), np.arange(0.33, 1.57, 0.03)])
# The coarsest roundings pass even the last limit for some seeds, and need directions with none.
_TURNS = [np.tan([limit]) for limit in _LIMITS] + [
    np.append(np.tan(_LIMITS[-1]), np.full(unlimited, np.inf)) for unlimited in (1, 2, 3, 5, 7, 10)
]


@dataclass(frozen=True, eq=False)
class Option:
    """A rounding, for an average of length 1."""

    k: int
    rounding: Rounding
    #: Quantiles of the angle by which projecting and rounding turn the average.
    angles: Floats
    #: The chance of disagreement for each radian between two close averages.
    fragility: float


@lru_cache(maxsize=32)
def options(d: int, name: str | None) -> list[Option]:
    """The planner's best rounding for each limit on the angle: of this name, or of any."""
    # The planner's L moves in hundredths. Beside so long an average, those are fine in any d.
    length = math.sqrt(d / 12)
    found = dict.fromkeys(
        choice_of(each).best(turns, length, d)
        for each in ([name] if name else _WORTH_TRYING)
        for turns in _TURNS
    )
    tried = [_option(d, k, rounding.for_length(1 / length)) for k, rounding in filter(None, found)]
    if not tried:
        raise InputError(f"Rounding by {name} loses the model in d = {d:,}. Use another rounding.")
    return undominated(tried, lambda each: each.fragility, lambda each: each.angles.mean())


def _option(d: int, k: int, rounding: Rounding) -> Option:
    cosines = np.quantile(choice_of(rounding.name).cosines(rounding, 1.0, d, k), _QUANTILES)
    fragility = -math.log(rounding.predicted_agreement(1e-7, k)) / 1e-7
    return Option(k, rounding, np.arccos(np.clip(cosines, -1, 1)), fragility)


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
