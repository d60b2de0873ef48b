"""A saved model: predict with it, refit its recipe on other rows, and compare."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from replhalf_core.data.files.numbers import DecimalMark
from replhalf_core.data.files.reading import Listed, names_in
from replhalf_core.data.files.sheet import Options, Sheet, read_bytes
from replhalf_core.learners.own_scaling import own_scaling
from replhalf_core.learners.row_checks import broken_margin
from replhalf_core.learners.row_fit import fit_rows
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.comparison import Verdict, doubts_about, shared_rows, verdict_on
from replhalf_core.learners.saved.inputs import Rows, features_of, labelled_rows, opened
from replhalf_core.learners.saved.record import Record
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.files import refuse_overwriting, write_atomically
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
    #: After `replicate`: the first model's error on the second lab's rows.
    original_error: float | None = None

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
        #: The table that it was fitted to, which `save` must not replace.
        self._source: Path | None = None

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
        """Write the model as JSON, with the names of columns, classes and common categories."""
        refuse_overwriting([path], [self._source])
        write_atomically(path, json_format.encode(self._record))

    @property
    def fingerprint(self) -> str:
        """Covers the vertex, the settings, the seed and the scaler. `compare` checks names too."""
        return self._record.fingerprint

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
        separator: str | None = None,
        missing: Listed = None,
    ) -> Any:
        """The class of each row, or None for a row with a missing or infinite value.

        The options are those of `read_table`. A warning names a sheet or a missing-value code
        that had to be guessed, and any category that the model has never seen.
        """
        data = opened(data, Options(decimal, sheet, encoding, separator, names_in(missing)))
        notes = data.notes if isinstance(data, Sheet) and sheet is None else ()
        said = [f"{each} Pass sheet= to choose." for each in notes if "Read the sheet" in each]
        features = features_of(data, self._record, said)
        for note in said:
            warnings.warn(note, stacklevel=2)
        return classify(self._record, features)

    def replicate(
        self,
        data: Any,
        y: Any = None,
        *,
        sheet: str | None = None,
        encoding: str | None = None,
        decimal: DecimalMark | None = None,
        separator: str | None = None,
        missing: Listed = None,
    ) -> Comparison:
        """Refit this model's recipe on another lab's rows, and compare the result with it.

        `y` is the labels, or the name of their column if that differs from the model's.
        """
        rows = opened(data, Options(decimal, sheet, encoding, separator, names_in(missing)))
        result, _ = replicate(self._record, labelled_rows(rows, y, self._record))
        if isinstance(data, str | Path):
            result.model._source = Path(data).expanduser().absolute()
        return result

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
    spec, features, signs = record.spec, rows.features, rows.signs
    # Rows that show no scaler of their own are taken to have been through the first lab's.
    spec = replace(spec, own_scaling=own_scaling(features) or spec.own_scaling)
    fit = fit_rows(spec, record.columns, features, signs, tick)
    breach = broken_margin(spec, features, signs) if record.kept_margin else None
    refit = replace(fit.record, kept_margin=record.kept_margin and not breach)
    error, original_error = (spec.error(each.weights, features, signs) for each in (refit, record))
    doubts = tuple(doubts_about(record, fit, signs, error, original_error))
    verdict, message = verdict_on(record, refit, advise=not doubts)
    sentences = [message]
    overlap, is_doubt = shared_rows(record, refit, features)
    if is_doubt and verdict == "identical":
        doubts += (overlap,)
    elif verdict == "identical":
        sentences.append(overlap)
    else:
        sentences.append(f"The first lab's model gets {original_error:.1%} of these rows wrong.")
    sentences += [*doubts, *rows.unseen]
    if breach:
        sentences.append(f"{breach} The first lab's rows had it, so the error may be higher here.")
    message, model = " ".join(sentences), ReplicableModel(refit)
    return Comparison(verdict, message, model, error, rows.notes, doubts, original_error), refit
