"""Two classes on a line, and the best boundary that a grid has to offer."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.streams import key_of, numbered, uniform
from replhalf_core.runtime.arrays import Bools, Floats

POINTS = 300
#: With no margin, a point is as likely to lie within any of so many powers of ten of the boundary.
_POWERS_OF_TEN = 9
_KEY = numbered(key_of("lesson", "crowding"), 1)


@dataclass(frozen=True)
class Rounded:
    """The true boundary is at 0, so a point's label is its sign."""

    points: Floats
    cell_width: float

    @property
    def boundary(self) -> float:
        """The nearest grid line: a random shift leaves it a quarter of a cell away, on average."""
        return self.cell_width / 4

    @property
    def wrong(self) -> Bools:
        wrong: Bools = (self.points > self.boundary) != (self.points > 0)
        return wrong


def line_points(tau: float) -> Floats:
    """Points in [−1, 1] that keep τ from the boundary or, for τ = 0, crowd ever closer to it."""
    depths = uniform(_KEY, POINTS)[0].astype(float)
    distances = tau + (1 - tau) * depths if tau else 10 ** (-_POWERS_OF_TEN * depths)
    points: Floats = distances * (-1) ** np.arange(POINTS)
    return points
