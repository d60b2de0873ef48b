"""Plans that need no pilot, because they assume that every point lies right on the margin."""

import math

from scipy.special import ndtri

from replhalf_core.mechanisms.rounding import GridRounding

#: A smaller batch is little more than a class mean.
MIN_BATCH_SIZE = 20


def safe_batch_size(tau: float, eps: float) -> int:
    """1/(ετ²): enough for one batch alone to have error near ε."""
    return max(MIN_BATCH_SIZE, math.ceil(1 / (eps * tau**2)))


def safe_components(d: int, tau: float, eps: float) -> int:
    """The k at which the projection takes half of the noise that the margin can bear."""
    return min(d, math.ceil(1 / (bearable_noise(tau, eps) ** 2 / 2 + 1 / d)))


def safe_grid_length(d: int, tau: float, eps: float, k: int, rounding: type[GridRounding]) -> float:
    """The L that takes the noise left over by the projection, and at least a quarter of it all."""
    bearable = bearable_noise(tau, eps) ** 2
    left = max(bearable - (1 - k / d) / k, bearable / 4)
    # Three digits, so that no machine's last bit can move the grid.
    return float(f"{math.sqrt(left / rounding.variance):.3g}")


def bearable_noise(tau: float, eps: float) -> float:
    return tau / float(ndtri(1 - eps / 2))
