"""A table of numeric features and two classes, and how its rows reach the unit sphere."""

import hashlib
from collections import deque
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.workers import ordered_map

_CHUNK_NUMBERS = 1 << 17

#: Each column of words, with its words in the order of their features.
Categories: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
#: The category of the rows that have no word.
GAP = ""


def category_name(word: str) -> str:
    return word or "(missing)"


def feature_names_of(columns: tuple[str, ...], categories: Categories) -> tuple[str, ...]:
    """A column of numbers is one feature, and a column of words is one for each word."""
    split = {name: [f"{name} = {category_name(w)}" for w in words] for name, words in categories}
    return tuple(each for name in columns for each in split.get(name, [name]))


@dataclass(frozen=True, eq=False)
class Table:
    features: Floats
    #: −1 or +1 for each row.
    labels: Ints
    feature_names: tuple[str, ...]
    #: The names of −1 and +1.
    class_names: tuple[str, str]
    name: str
    #: What was done to get it, in sentences.
    notes: tuple[str, ...] = ()
    #: Whether the features are in different units, and so each needs its own scale.
    standardise: bool = True
    #: For pictures, the height and width that a row folds into.
    image_shape: tuple[int, int] | None = None
    #: The column that the classes came from, for a file.
    label_name: str | None = None
    #: Whether −1 is every class but the second.
    against_rest: bool = False
    #: For a file: the columns that the features came from, and the words of those that hold words.
    column_names: tuple[str, ...] = ()
    categories: Categories = ()

    @cached_property
    def digest(self) -> str:
        """A hash of everything in the table."""
        words = (self.feature_names, self.class_names, self.name, self.notes, self.standardise)
        digest = hashlib.sha256(repr(words).encode())
        digest.update(np.ascontiguousarray(self.features, dtype=np.float64).data)
        digest.update(np.ascontiguousarray(self.labels, dtype=np.int8).data)
        return digest.hexdigest()

    @property
    def key(self) -> str:
        return self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.digest == other.digest


@dataclass(frozen=True)
class Scaler:
    """Centres and scales features, so that a typical row has length 2.

    That is twice the constant that `signed_on_sphere` appends, which then costs little margin.
    """

    centre: Floats
    scale: Floats

    @classmethod
    def fit(cls, features: Floats, standardise: bool = True) -> "Scaler":
        variances = features.var(axis=0, dtype=np.float64)
        spans = np.ptp(features, axis=0)
        varies = spans > 0
        if standardise:
            squares = np.where(varies, variances * varies.sum(), 1.0)
        else:
            squares = np.full(len(variances), variances.sum() if varies.any() else 1.0)
        # The variance of numbers near 1e-200 is zero in floating point, but their span is not.
        scale = np.where(squares > 1e-300, np.sqrt(squares) / 2, np.maximum(spans, 1e-300))
        return cls(features.mean(axis=0, dtype=np.float64), scale)

    def transform(self, features: Floats) -> Floats:
        scaled: Floats = (features - self.centre) / self.scale
        return scaled


def signed_on_sphere(
    features: Floats, signs: Ints, scaler: Scaler | None, intercept: bool = True
) -> Floats:
    """y·x for each row, as float32: scaled, with a 1 appended for an intercept, and of length 1."""
    count, columns = features.shape
    signed = np.empty((count, columns + intercept), dtype=np.float32)
    step = max(1, _CHUNK_NUMBERS // columns)

    def fill(start: int) -> None:
        part = slice(start, start + step)
        rows: Floats = np.ascontiguousarray(features[part], dtype=np.float64)
        if scaler is not None:
            rows = scaler.transform(rows)
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows) + intercept)
        divisors = (np.where(lengths > 0, lengths, 1) * signs[part])[:, np.newaxis]
        np.divide(rows, divisors, out=signed[part, :columns], casting="same_kind")
        signed[part, columns:] = 1 / divisors

    deque(ordered_map(fill, range(0, count, step)), maxlen=0)
    return signed
