"""The two losses of one batch."""

import numpy as np

from replhalf_core.runtime.arrays import Floats


def margin_loss(margins: Floats, tau: float) -> Floats:
    """1 for a margin below τ/2, and 0 otherwise."""
    return (margins < tau / 2).astype(float)


def hinge_loss(margins: Floats, tau: float) -> Floats:
    """Convex, never below `margin_loss`, and 0 from a margin of τ on."""
    losses: Floats = np.maximum(0, 2 - 2 * margins / tau)
    return losses
