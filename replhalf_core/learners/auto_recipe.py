"""What "auto" means in the estimator. It never sees the sample, so two labs get the same values."""

import math

from scipy.special import ndtri

from replhalf_core.learners.averaging import worst_case
from replhalf_core.learners.averaging.codebook_choice import simulated_cosines
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import GRIDS, GridRounding
from replhalf_core.runtime.errors import InputError

# Fingerprints rest on these, so they are not the planner's, which may improve.
_SIZES = [2**power for power in range(1, 17)]
_BLOCKS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
_MOST_NUMBERS = 1 << 22


def auto_grid(
    name: str, d: int, tau: float, eps: float, k: int | None, length: float | None
) -> tuple[int, GridRounding]:
    """k and the grid. A value that is given is kept."""
    kind, k = GRIDS[name], k or worst_case.safe_components(d, tau, eps)
    kind.check(k)
    return k, kind(float(length or worst_case.safe_grid_length(d, tau, eps, k, kind)))


def auto_codebook(
    d: int, tau: float, eps: float, k: int | None, blocks: int | None, size: int | None
) -> tuple[int, Codebook]:
    """k and the coarsest codebook that rows right on the margin can bear, or else the finest.

    Turning w by θ in a random direction moves a row's margin by about tan θ / √(d − 1).
    """
    if d < 2:
        raise InputError("A codebook needs two coordinates. Use fit_intercept, or a grid.")
    k = k or min(d, max(2 * worst_case.safe_components(d, tau, eps), 2 * (blocks or 1)))
    noise = tau / float(ndtri(1 - eps / 2))
    wanted = 1 / math.sqrt(1 + (d - 1) * noise**2)
    counts = [blocks] if blocks else [count for count in _BLOCKS if count == 1 or 2 * count <= k]
    sizes = [size] if size else [each for each in _SIZES if each == 2 or each * k <= _MOST_NUMBERS]
    cosines = {}
    for book in (Codebook(count, each) for count in counts for each in sizes):
        # Three digits, so that no machine's last bit can change the choice.
        cosines[book] = round(float(simulated_cosines(book, d, k).mean()), 3)
        if cosines[book] >= wanted:
            return k, book
    return k, max(cosines, key=cosines.__getitem__)
