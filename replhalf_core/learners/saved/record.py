"""What a saved model holds."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from replhalf_core.data.table import Scaler
from replhalf_core.learners.recipe import Recipe
from replhalf_core.mechanisms.rounding import GRIDS
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.solvers import SOLVERS

ClassName: TypeAlias = str | int | float | bool


@dataclass(frozen=True)
class Columns:
    """Where a lab's table keeps what the model needs. No fingerprint depends on these names."""

    #: None for a model that was fitted to a bare array.
    features: tuple[str, ...] | None
    label: str | None
    #: The names of −1 and +1.
    classes: tuple[ClassName, ClassName]
    #: Whether −1 is every class but the second.
    against_rest: bool = False


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """All that a second lab must copy to have a chance of the same model."""

    recipe: Recipe
    seed: int
    intercept: bool
    scaler: Scaler | None

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], scaler: Scaler | None) -> "ModelSpec":
        """The inverse of `settings`."""
        sizes = (settings["d"], float(settings["tau"]), settings["batch_size"], settings["k"])
        rounding = GRIDS[settings["rounding"]](float(settings["L"]))
        recipe = Recipe(SOLVERS[settings["solver"]], rounding, *sizes)
        return cls(recipe, settings["seed"], settings["fit_intercept"], scaler)

    @property
    def n_features(self) -> int:
        return self.recipe.d - self.intercept

    @property
    def settings(self) -> dict[str, str | int | float | bool]:
        recipe = self.recipe
        return {
            "solver": recipe.solver.name,
            "rounding": recipe.rounding.name,
            "d": recipe.d,
            "tau": recipe.tau,
            "batch_size": recipe.batch_size,
            "k": recipe.k,
            **recipe.rounding.parameters,
            "fit_intercept": self.intercept,
            "seed": self.seed,
        }

    @property
    def scaler_digest(self) -> str | None:
        if self.scaler is None:
            return None
        numbers = np.concatenate([self.scaler.centre, self.scaler.scale]) + 0.0  # No −0.0.
        return hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()

    def fingerprint(self, vertex: Ints) -> str:
        digest, xi = self.scaler_digest, int(shared_randomness(self.seed)[0])
        return self.recipe.fingerprint(vertex, xi, self.intercept, *([digest] if digest else []))


@dataclass(frozen=True, eq=False)
class Record:
    spec: ModelSpec
    columns: Columns
    vertex: Ints
    weights: Floats
    #: How many rows it was fitted to.
    rows: int
    predicted_agreement: float
