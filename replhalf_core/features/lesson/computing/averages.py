"""How the average of batch solutions settles as there are more of them."""

from dataclasses import dataclass

import numpy as np

from replhalf_core.data.population import Population
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.workers import Tick, no_tick, on_pool
from replhalf_core.solvers import SGD

PAIRS = 200


@dataclass(frozen=True)
class Averages:
    counts: tuple[int, ...]
    #: Every batch's unit solution, (pairs, 2, batches, d).
    solutions: Floats
    #: The mean after each of `counts` batches, (pairs, 2, counts, d).
    means: Floats

    @property
    def gaps(self) -> Floats:
        """For each count, the root mean square distance between a pair's two averages."""
        squares = np.sum((self.means[:, 0] - self.means[:, 1]) ** 2, axis=-1)
        gaps: Floats = np.sqrt(squares.mean(axis=0))
        return gaps

    @property
    def predicted_gaps(self) -> Floats:
        """σ√(2/B), where σ² is the total variance of one solution."""
        variance = self.solutions.var(axis=(0, 1, 2), dtype=np.float64).sum()
        gaps: Floats = np.sqrt(2 * variance / np.array(self.counts))
        return gaps


def average_pairs(
    population: Population, batch_size: int, counts: tuple[int, ...], tick: Tick = no_tick
) -> Averages:
    """Run SGD on the largest of `counts` batches, in both runs of every pair."""
    most = counts[-1]

    def run(number: int) -> Floats:
        batches = population.batches(
            key_of("lesson", "averages", number), most, batch_size, no_tick
        )
        return SGD.solve(batches.draw(0, most), population.tau)

    runs = on_pool(lambda: [run(number) for number in range(2 * PAIRS)], tick)
    solutions = np.reshape(runs, (PAIRS, 2, most, -1))
    means = [solutions[:, :, :count].mean(axis=2, dtype=float) for count in counts]
    return Averages(counts, solutions, np.stack(means, axis=2))
