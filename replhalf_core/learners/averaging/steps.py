"""Steps 3 to 5 for many averages at once, and with one step of the algorithm left out."""

from dataclasses import dataclass, replace

import numpy as np

from replhalf_core.algorithm import Decision
from replhalf_core.learners.recipe import Recipe
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.mechanisms.projection import lift, project, unit
from replhalf_core.mechanisms.rounding import Box
from replhalf_core.runtime.arrays import Floats, Ints, Keys

#: Each step that can be left out, and what runs in its place.
WITHOUT = {
    "batches": "One fit on the whole sample",
    "projection": "All d coordinates are rounded",
    "rounding": "The projected average is the model",
    "sharing": "Each lab draws its own matrix and grid",
    "randomness": "No matrix, a fixed grid and the nearest corner",
}
#: These leave no matrix.
UNPROJECTED = ("projection", "randomness")


@dataclass(frozen=True)
class Steps:
    """What a lab does with its average. Batches and sharing change only what it is given."""

    recipe: Recipe
    without: str | None = None

    @property
    def has_matrix(self) -> bool:
        return self.without not in UNPROJECTED

    @property
    def k(self) -> int:
        """How many coordinates are rounded."""
        return self.recipe.k if self.has_matrix else self.recipe.d

    @property
    def _is_whole(self) -> bool:
        return self.has_matrix and self.without != "rounding"

    def decide(self, average: Floats, xi: Keys) -> Decision:
        if self._is_whole:
            return self.recipe.decide(average, xi)
        done = self.finish(self.project(average[np.newaxis], xi), xi)
        return Decision(
            done.projected[:, 0], done.vertex[:, 0], done.rounded[:, 0], done.weights[:, 0]
        )

    def project(self, averages: Floats, xi: Keys) -> Floats:
        """(n, d) to (draws, n, k)."""
        return (
            project(xi, averages, self.k) if self.has_matrix else np.tile(averages, (len(xi), 1, 1))
        )

    def finish(self, projected: Floats, xi: Keys) -> Decision:
        """Round and lift. Every array is (draws, n, any)."""
        rows = np.ascontiguousarray(projected).reshape(-1, self.k)
        vertex, rounded = self._round(np.repeat(xi, projected.shape[1]), rows)
        rounded = rounded.reshape(projected.shape)
        weights = unit(lift(xi, rounded, self.recipe.d) if self.has_matrix else rounded)
        return Decision(projected, vertex.reshape(*projected.shape[:2], -1), rounded, weights)

    def _round(self, xi: Keys, z: Floats) -> tuple[Ints, Floats]:
        if self.without == "rounding":  # The point's own bits are all that names it.
            return z.view(np.int64), z
        if self.without == "randomness":
            length = self.recipe.grid.L
            vertex = Box(length).vertex(xi, z / length)
            return vertex, length * vertex
        return self.recipe.rounding.round(xi, z)

    @property
    def terms(self) -> tuple[int | float | str, ...]:
        """What a fingerprint hashes after ξ."""
        recipe = replace(self.recipe, k=self.k)
        if self._is_whole:
            return recipe.terms
        if self.without == "rounding":
            return (recipe.solver.name, recipe.d, recipe.k, "without rounding")
        return (*recipe.terms, f"without {self.without}")

    def fingerprint(self, vertex: Ints, xi: int) -> str:
        return fingerprint(vertex, xi, *self.terms)
