"""A saved model: predict with it, refit its recipe on other rows, and compare."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from replhalf_core.data.files.sheet import read_bytes
from replhalf_core.data.table import Scaler, signed_on_sphere
from replhalf_core.learners.row_fit import fit_rows
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.inputs import features_of, labelled_rows
from replhalf_core.learners.saved.record import Columns, ModelSpec, Record
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.workers import Tick, no_tick


@dataclass(frozen=True)
class Comparison:
    """Whether two models are identical, and if not, why."""

    verdict: Literal["identical", "vertex differs", "settings differ"]
    message: str
    #: The second model.
    model: "ReplicableModel"
    #: After `replicate`: the second model's error on its own rows, and what was dropped.
    error: float | None = None
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "identical"

    def __str__(self) -> str:
        return self.message


class ReplicableModel:
    """A fitted model with its whole recipe, as it goes from one lab to another.

    Get one from `load` or `from_estimator`. Wherever a method takes data, that is the path of a
    CSV, TSV or Excel file, a data frame, or an array for a model fitted to one.
    """

    def __init__(self, record: Record) -> None:
        self._record = record

    @classmethod
    def load(cls, path: str | Path) -> "ReplicableModel":
        """Read a model file, and check it against its own fingerprint."""
        return cls(json_format.decode(read_bytes(path)))

    @classmethod
    def from_estimator(cls, estimator: Any) -> "ReplicableModel":
        """From a fitted classifier, or a pipeline of a `StandardScaler` and the classifier."""
        *before, last = [step for _, step in getattr(estimator, "steps", [("", estimator)])]
        record: Record | None = getattr(last, "_record", None)
        if record is None:
            raise InputError("This is not a fitted ReplicableHalfspaceClassifier. Call fit first.")
        if not before:
            return cls(record)
        spec = replace(record.spec, scaler=_scaler_of(before, record.spec.n_features))
        names = getattr(before[0], "feature_names_in_", None)
        columns = replace(record.columns, features=None if names is None else tuple(names))
        return cls(replace(record, spec=spec, columns=columns))

    def save(self, path: str | Path) -> None:
        """Write the model as JSON. The file holds the scaler and the names, but no rows."""
        Path(path).expanduser().write_text(json_format.encode(self._record), encoding="utf-8")

    @property
    def fingerprint(self) -> str:
        """Covers the vertex, the settings, the seed and the scaler."""
        return self._record.spec.fingerprint(self._record.vertex)

    @property
    def settings(self) -> dict[str, str | int | float | bool]:
        return self._record.spec.settings

    def predict(self, data: Any) -> Any:
        """The class of each row, or None for a row with a missing or infinite value."""
        scores = scores_of(self._record, features_of(data, self._record))
        classes = self._record.columns.classes
        usable = np.isfinite(scores)
        names = np.array(classes if usable.all() else [*classes, None])
        return names[np.where(usable, scores > 0, 2)]

    def replicate(self, data: Any, y: Any = None) -> Comparison:
        """Refit this model's recipe on another lab's rows, and compare the result with it.

        `y` is the labels, or the name of their column if that differs from the model's.
        """
        return replicate(self._record, data, y)[0]

    def compare(self, other: "ReplicableModel") -> Comparison:
        """Say whether the two are identical, or differ in settings, or only in the vertex."""
        return compare(self._record, other._record)

    def __repr__(self) -> str:
        return f"<ReplicableModel {self.fingerprint}>"


def fit_record(
    spec: ModelSpec, columns: Columns, features: Floats, signs: Ints, tick: Tick = no_tick
) -> Record:
    signed = signed_on_sphere(features, signs, spec.scaler, spec.intercept)
    fit = fit_rows(signed, spec.recipe, spec.seed, tick)
    return Record(spec, columns, fit.vertex, fit.weights, len(signs), fit.predicted_agreement)


def scores_of(record: Record, features: Floats) -> Floats:
    """Positive for the second class. Scaling a row to length 1 would not change a sign."""
    spec = record.spec
    with np.errstate(invalid="ignore", over="ignore"):
        scaled = features if spec.scaler is None else spec.scaler.transform(features)
        scores: Floats = scaled @ record.weights[: spec.n_features]
    return scores + record.weights[-1] if spec.intercept else scores


def error_of(record: Record, features: Floats, signs: Ints) -> float:
    return float(np.mean((scores_of(record, features) > 0) != (signs > 0)))


def replicate(
    record: Record, data: Any, y: Any = None, tick: Tick = no_tick
) -> tuple[Comparison, Record]:
    features, signs, notes = labelled_rows(data, y, record)
    refit = fit_record(record.spec, record.columns, features, signs, tick)
    error = error_of(refit, features, signs)
    return replace(compare(record, refit), error=error, notes=notes), refit


def compare(first: Record, second: Record) -> Comparison:
    theirs = ReplicableModel(second)
    differences = [
        f"{name} is {value} against {theirs.settings[name]}"
        for name, value in first.spec.settings.items()
        if value != theirs.settings[name]
    ]
    if first.spec.scaler_digest != second.spec.scaler_digest:
        differences.append("the scalers differ")
    if differences:
        message = (
            f"The settings differ, so these models could not have matched: "
            f"{'; '.join(differences)}. Replicate one model's recipe on the other lab's rows."
        )
        return Comparison("settings differ", message, theirs)
    apart = np.count_nonzero(first.vertex != second.vertex)
    if not apart:
        message = f"The models are identical: both have the fingerprint {theirs.fingerprint}."
        return Comparison("identical", message, theirs)
    message = (
        f"The settings, seed and scaler are the same. Only the vertex differs, in {apart} of "
        f"{len(first.vertex)} coordinates. {_chance(min(first, second, key=lambda r: r.rows))}"
    )
    return Comparison("vertex differs", message, theirs)


def _chance(smaller: Record) -> str:
    if math.isnan(smaller.predicted_agreement):
        return f"{smaller.rows:,} rows make too few batches to expect a match. Collect more."
    return (
        f"Two samples of {smaller.rows:,} rows from one population are predicted to match "
        f"{smaller.predicted_agreement:.0%} of the time, and more rows raise that."
    )


def _scaler_of(steps: list[Any], count: int) -> Scaler:
    # Imported here: scikit-learn takes a second to load, and a model file does not need it.
    from sklearn.preprocessing import StandardScaler

    scaler = getattr(steps[0], "estimator", steps[0])  # Inside a FrozenEstimator.
    if len(steps) > 1 or not isinstance(scaler, StandardScaler):
        raise InputError(
            "A model file can hold one StandardScaler before the classifier, and nothing else. "
            "Apply the other steps yourself, in the same way in both labs."
        )
    centre = scaler.mean_ if scaler.with_mean else np.zeros(count)
    scale = scaler.scale_ if scaler.with_std else np.ones(count)
    return Scaler(np.array(centre, dtype=float), np.array(scale, dtype=float))
