"""A saved model: predict with it, refit its recipe on other rows, and compare."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from replhalf_core.data.files.numbers import DecimalMark
from replhalf_core.data.files.sheet import Sheet, read_bytes
from replhalf_core.learners.row_checks import broken_margin
from replhalf_core.learners.row_fit import fit_rows
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.comparison import Verdict, doubts_about, verdict_on
from replhalf_core.learners.saved.inputs import Rows, features_of, labelled_rows, opened
from replhalf_core.learners.saved.record import Record
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.workers import Tick, no_tick


@dataclass(frozen=True)
class Comparison:
    """Whether two models are identical, and if not, why."""

    verdict: Verdict
    message: str
    #: The second model.
    model: "ReplicableModel"
    #: After `replicate`: the second model's error on its own rows, and what was dropped.
    error: float | None = None
    notes: tuple[str, ...] = ()
    #: After `replicate`: why even an identical model may be worthless. The message has them too.
    doubts: tuple[str, ...] = ()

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
        """From a fitted classifier: alone, after a `StandardScaler`, or the best of a search."""
        # Imported here: scikit-learn takes a second to load, and a model file does not need it.
        from replhalf_core.learners.saved.fitted import record_of

        return cls(record_of(estimator))

    def save(self, path: str | Path) -> None:
        """Write the model as JSON. The file holds the scaler and the names, but no rows."""
        Path(path).expanduser().write_text(json_format.encode(self._record), encoding="utf-8")

    @property
    def fingerprint(self) -> str:
        """Covers the vertex, the settings, the seed and the scaler. `compare` checks names too."""
        return self._record.spec.fingerprint(self._record.vertex)

    @property
    def settings(self) -> dict[str, str | int | float | bool]:
        return self._record.spec.settings

    def predict(
        self,
        data: Any,
        *,
        sheet: str | None = None,
        encoding: str | None = None,
        decimal: DecimalMark | None = None,
    ) -> Any:
        """The class of each row, or None for a row with a missing or infinite value.

        The options are those of `read_table`. If a sheet had to be guessed, a warning names it.
        """
        data = opened(data, decimal, sheet, encoding)
        for note in data.notes if isinstance(data, Sheet) and sheet is None else ():
            if note.startswith("Read the sheet"):
                warnings.warn(f"{note} Pass sheet= to choose.", stacklevel=2)
        return classify(self._record, features_of(data, self._record))

    def replicate(
        self,
        data: Any,
        y: Any = None,
        *,
        sheet: str | None = None,
        encoding: str | None = None,
        decimal: DecimalMark | None = None,
    ) -> Comparison:
        """Refit this model's recipe on another lab's rows, and compare the result with it.

        `y` is the labels, or the name of their column if that differs from the model's.
        """
        data = opened(data, decimal, sheet, encoding)
        return replicate(self._record, labelled_rows(data, y, self._record))[0]

    def compare(self, other: Any) -> Comparison:
        """Say whether the two are identical, or differ in settings, or only in the vertex.

        `other` is a model, the path of its file, or a fitted estimator.
        """
        if isinstance(other, str | Path):
            other = self.load(other)
        elif not isinstance(other, ReplicableModel):
            other = self.from_estimator(other)
        return Comparison(*verdict_on(self._record, other._record), other)

    def __repr__(self) -> str:
        return f"<ReplicableModel {self.fingerprint}>"


def classify(record: Record, features: Floats) -> Any:
    scores, classes = record.spec.scores(record.weights, features), record.columns.classes
    usable = np.isfinite(scores)
    names = np.array(classes if usable.all() else [*classes, None])
    return names[np.where(usable, scores > 0, 2)]


def replicate(record: Record, rows: Rows, tick: Tick = no_tick) -> tuple[Comparison, Record]:
    features, signs, notes = rows
    fit = fit_rows(record.spec, record.columns, features, signs, tick)
    refit = fit.record
    error = refit.spec.error(refit.weights, features, signs)
    doubts = tuple(doubts_about(record, fit, signs, error))
    verdict, message = verdict_on(record, refit, advise=not doubts)
    sentences = [message, *doubts]
    if breach := broken_margin(record.spec, features, signs):
        sentences.append(f"{breach} So the error is not guaranteed.")
    model = ReplicableModel(refit)
    return Comparison(verdict, " ".join(sentences), model, error, notes, doubts), refit
