"""How rare accurate directions are: the law of a random unit vector's error, from a pilot.

They can be far too rare to find by guessing. But a random unit vector is w* turned by an angle of
known law toward a random direction. So the pilot measures the error along many such turns, and
weighs each angle by its probability. w* is only the centre of this sum, and no learner sees it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from replhalf_core.data.population import Population
from replhalf_core.learners.averaging.tolerance import probe_of
from replhalf_core.mechanisms.projection import unit
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached

_DIRECTIONS = 128
_LEVELS = 56


@dataclass(frozen=True)
class Landscape:
    """Random unit vectors, sorted into narrow bands by their error."""

    #: The typical error of each band, rising.
    errors: Floats
    #: The share of all unit vectors in each band. Those beyond the last are left out.
    shares: Floats

    def share_within(self, error: float) -> float:
        return float(self.shares[self.errors <= error].sum())


@cached(megabytes=4)
def landscape_of(population: Population, eps: float) -> Landscape:
    d, probe = population.d, probe_of(population, eps)
    points, directions, count = probe.points, probe.directions[:_DIRECTIONS], len(probe.points)
    centre = population.w_star.astype(np.float32)
    directions = unit(directions - np.outer(directions @ centre, centre))
    across, along = directions @ points.T, points @ centre
    lowest = int(np.count_nonzero(along <= 0))
    extra = np.unique(np.geomspace(1, 0.6 * (count - lowest) + 1, _LEVELS).astype(int)) - 1
    within = np.zeros(len(extra))
    for side in (1, -1):
        # The angle at which each point turns wrong. One that the centre gets wrong is taken to
        # stay so, which can only understate how many directions are accurate.
        angles = np.sort(np.where(along > 0, np.arctan2(along, -side * across), 0), axis=1)
        reach = angles[:, np.minimum(lowest + extra, count - 1)].astype(np.float64)
        within += betainc((d - 1) / 2, (d - 1) / 2, np.sin(reach / 2) ** 2).mean(axis=0) / 2
    middles = (extra + np.concatenate([[0], extra[:-1] + 1])) / 2
    # No mistake on the pilot does not mean none at all.
    errors = (lowest + np.maximum(middles, 0.25)) / count
    return Landscape(errors, np.diff(within, prepend=0))
