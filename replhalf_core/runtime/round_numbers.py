"""Round numbers over many powers of ten, for the stops of a slider or the cells of a map."""

import math
from collections.abc import Sequence

FINE, COARSE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), (1, 2, 5)


def round_numbers(
    low: float, high: float, leading: Sequence[float], step: float = 1
) -> list[float]:
    """Those with these leading digits that are whole multiples of `step`.

    >>> round_numbers(1, 25, FINE)
    [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0, 25.0]
    """
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    numbers = (float(f"{digits}e{power}") for power in powers for digits in leading)
    return [each for each in numbers if low <= each <= high and round(each / step, 6) % 1 == 0]


def round_numbers_around(centre: float, low: float, high: float, step: float = 1) -> list[float]:
    """Ten to each power of ten within a factor of four of `centre`, and three further out."""
    near = round_numbers(max(low, centre / 4), min(high, centre * 4), FINE, step)
    return sorted({*near, *round_numbers(low, high, COARSE, step)})
