"""One pass of projected SGD on the τ-margin hinge loss, for many batches at once.

The loss max(0, 2 − (2/τ)⟨w, y·x⟩) has gradient −(2/τ)·y·x where the margin is below τ. The usual
step for m steps over the unit ball then moves w by y·x/√m. The answer is the mean of the iterates.
"""

import numpy as np

from replhalf_core.mechanisms.projection import unit
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.jit import kernel


def solve_sgd(batches: Floats, tau: float) -> Floats:
    """One unit vector for each batch of signed points y·x, given as float32 (count, m, d)."""
    last, sums = np.zeros((2, len(batches), batches.shape[2]), dtype=np.float32)
    _descend(np.ascontiguousarray(batches, dtype=np.float32), np.float32(tau), last, sums)
    return unit(sums)


@kernel()
def _descend(batches: Floats, tau: np.float32, w: Floats, sums: Floats) -> None:
    count, m, d = batches.shape
    step = np.float32(1 / np.sqrt(m))
    for batch in range(count):
        for i in range(m):
            margin = np.float32(0)
            for j in range(d):
                margin += batches[batch, i, j] * w[batch, j]
            if margin < tau:
                squares = np.float32(0)
                for j in range(d):
                    w[batch, j] += step * batches[batch, i, j]
                    squares += w[batch, j] * w[batch, j]
                if squares > 1:
                    for j in range(d):
                        w[batch, j] /= np.sqrt(squares)
            for j in range(d):
                sums[batch, j] += w[batch, j]
