"""A population that has been turned, or whose labels are noisy."""

import math
from collections.abc import Hashable

import numpy as np

from replhalf_core.data.population import Population, Sample
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import named, uniform
from replhalf_core.runtime.arrays import Floats, Ints, Keys


def turning_plane(population: Population) -> Floats:
    """Two orthonormal rows: w*, and what is left of the axis that has least to do with it."""
    w_star = population.w_star
    axis = np.eye(1, population.d, int(np.abs(w_star).argmin()))[0]
    return np.array([w_star, unit(axis - (axis @ w_star) * w_star)])


def turned(vectors: Floats, population: Population, degrees: float) -> Floats:
    """Rotated in `turning_plane`, from its first row towards its second."""
    if not degrees:
        return vectors
    first, second = turning_plane(population)
    # Summed row by row, so that a vector's last bits do not depend on its neighbours.
    along, across = ((vectors * row).sum(axis=-1, keepdims=True) for row in (first, second))
    shrink, sine = math.cos(math.radians(degrees)) - 1, math.sin(math.radians(degrees))
    moved = (shrink * along - sine * across) * first + (sine * along + shrink * across) * second
    result: Floats = (vectors + moved).astype(vectors.dtype)
    return result


class Altered(Population):
    """The points of `original`, turned by `degrees`, with a share `noise` of labels flipped."""

    def __init__(self, original: Population, degrees: float, noise: float) -> None:
        self.original, self.degrees, self.noise = original, degrees, noise
        self.d, self.tau, self.has_margin = original.d, original.tau, original.has_margin
        self.best_error, self.class_names = original.best_error, original.class_names
        self.w_star = turned(original.w_star, original, degrees)

    @property
    def key(self) -> Hashable:
        return (self.original.key, self.degrees, self.noise)

    def flips(self, keys: Keys, m: int) -> Ints:
        """−1 for each point whose label is flipped, and 1 for the others: (len(keys), m)."""
        return np.where(uniform(named(keys, "noise"), m) < self.noise, -1, 1).astype(np.int8)

    def draw(self, keys: Keys, m: int) -> Floats:
        points = turned(self.original.draw(keys, m), self.original, self.degrees)
        return points * self.flips(keys, m)[:, :, np.newaxis]

    def labelled(self, keys: Keys, m: int) -> Sample:
        sample = self.original.labelled(keys, m)
        points = turned(sample.points, self.original, self.degrees)
        return Sample(points, sample.labels * self.flips(keys, m).ravel(), sample.rows)

    def errors(self, weights: Floats, key: int, count: int) -> Floats:
        """Against the true labels."""
        return self.original.errors(turned(weights, self.original, -self.degrees), key, count)


def altered(population: Population, degrees: float, noise: float) -> Population:
    return Altered(population, degrees, noise) if degrees or noise else population
