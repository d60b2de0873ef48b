"""What a saved model holds."""

import datetime
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from replhalf_core.data.files.wording import tidy
from replhalf_core.data.table import (
    GAP,
    Categories,
    Scaler,
    Table,
    feature_names_of,
    signed_on_sphere,
)
from replhalf_core.learners.recipe import Recipe
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.solvers import SOLVERS

ClassName: TypeAlias = str | int | float | bool


def class_name(label: Any) -> ClassName:
    """A label as JSON can hold it. A date becomes the text that a CSV file would have."""
    if isinstance(label, np.datetime64 | datetime.date):
        return str(pd.Timestamp(label)).removesuffix(" 00:00:00")
    if isinstance(label, np.generic) and not isinstance(label, np.timedelta64):
        label = label.item()
    return label if isinstance(label, ClassName) else str(label)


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
    #: Those of `features` that hold words, each of which is a feature to the model.
    categories: Categories = ()

    @classmethod
    def of(cls, table: Table) -> "Columns":
        features = table.column_names or table.feature_names
        return cls(
            features, table.label_name, table.class_names, table.against_rest, table.categories
        )

    @property
    def words_held(self) -> str:
        """Every word of the table that a model file holds, for a look before it is sent."""

        def spelled(words: Iterable[object]) -> str:
            return ", ".join(f"“{tidy(str(word))}”" for word in words if word not in (None, GAP))

        kinds: dict[str, Sequence[object]] = {"Columns": [*(self.features or ()), self.label]}
        kinds["Classes"] = self.classes
        kinds |= {f"In “{name}”": words for name, words in self.categories}
        lists = " ".join(f"{kind}: {spelled(words) or 'none'}." for kind, words in kinds.items())
        return f"The file holds no rows, and of your table's words only these. {lists}"

    @property
    def encoded(self) -> tuple[str, ...] | None:
        """A name for each of the model's weights but the intercept."""
        return self.features and feature_names_of(self.features, self.categories)


@dataclass(frozen=True, eq=False)
class ModelSpec:
    """All that a second lab must copy to have a chance of the same model."""

    recipe: Recipe
    seed: int
    intercept: bool
    scaler: Scaler | None
    #: A name for a scaler that the rows had been through, if it was fitted to those very rows.
    own_scaling: str | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any], scaler: Scaler | None) -> "ModelSpec":
        """The inverse of `settings`."""
        sizes = (settings["d"], float(settings["tau"]), settings["batch_size"], settings["k"])
        kind = ROUNDINGS[settings["rounding"]]
        rounding = kind(*(settings[field.name] for field in fields(kind)))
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

    def scaled(self, features: Floats) -> Floats:
        return features if self.scaler is None else self.scaler.transform(features)

    def signed(self, features: Floats, signs: Ints) -> Floats:
        return signed_on_sphere(features, signs, self.scaler, self.intercept)

    def scores(self, weights: Floats, features: Floats) -> Floats:
        """Positive for the second class. Scaling a row to length 1 would not change a sign."""
        with np.errstate(invalid="ignore", over="ignore"):
            scores: Floats = self.scaled(features) @ weights[: self.n_features]
        return scores + weights[-1] if self.intercept else scores

    def error(self, weights: Floats, features: Floats, signs: Ints) -> float:
        return float(np.mean((self.scores(weights, features) > 0) != (signs > 0)))

    @property
    def scaler_digest(self) -> str | None:
        if self.scaler is None:
            return self.own_scaling
        numbers = np.concatenate([self.scaler.centre, self.scaler.scale]) + 0.0  # No −0.0.
        return hashlib.sha256(numbers.astype("<f8").tobytes()).hexdigest()

    def fingerprint(self, vertex: Ints) -> str:
        digest, xi = self.scaler_digest, int(shared_randomness(self.seed)[0])
        return self.recipe.fingerprint(vertex, xi, self.intercept, *([digest] if digest else []))


@dataclass(frozen=True, eq=False)
class Summary:
    """Enough about a lab's rows to tell when another lab's are plainly unlike them."""

    #: Of each feature, after the scaler: the mean, and the mean distance from it.
    mean: Floats
    deviation: Floats
    #: The model's error on these rows.
    error: float
    #: `row_tally` of all the rows, if it is known.
    tally: Ints | None = None
    #: The steps to a deviation that values were rounded to for the tally, or 0 if they were not.
    steps: int = 0


@dataclass(frozen=True, eq=False)
class Record:
    spec: ModelSpec
    columns: Columns
    vertex: Ints
    weights: Floats
    #: How many rows it was fitted to.
    rows: int
    predicted_agreement: float
    summary: Summary | None = None
    #: Whether the lab assumed the recipe's τ as a margin, and its rows had it.
    kept_margin: bool = False

    @property
    def fingerprint(self) -> str:
        return self.spec.fingerprint(self.vertex)
