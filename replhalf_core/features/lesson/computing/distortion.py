"""What a random projection does to the scores ⟨w, x⟩."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.mechanisms.projection import project
from replhalf_core.mechanisms.streams import key_of, numbered, shared_randomness
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

PROJECTIONS = 150
_POINTS_EACH = 2


@dataclass(frozen=True)
class Distortion:
    """Scores under w*, before and after. Each projection has a few fresh points of its own."""

    before: Floats
    after: Floats

    @property
    def flipped(self) -> int:
        """How many points change sides."""
        return int(np.sum(self.before * self.after <= 0))

    @property
    def typical_change(self) -> float:
        """The root mean square."""
        return float(np.sqrt(np.mean((self.after - self.before) ** 2)))


def distort(population: Population, ks: tuple[int, ...], tick: Tick = no_tick) -> list[Distortion]:
    """One result for each k."""
    xi = shared_randomness(0, draws=PROJECTIONS)

    def scores(draw: int) -> Floats:
        keys = numbered(key_of("lesson", "distortion"), 1, draw)
        points = population.labelled(keys, _POINTS_EACH).points
        vectors = np.vstack([population.w_star, points])
        images = [vectors, *(project(xi[draw : draw + 1], vectors, k)[0] for k in ks)]
        return np.array([image[1:] @ image[0] for image in images])

    before, *afters = np.hstack(list(ordered_map(scores, range(PROJECTIONS), tick)))
    return [Distortion(before, after) for after in afters]
