"""Columns of a few repeated words, as one feature of zeros and ones for each common word."""

import numpy as np

from replhalf_core.data.files.labels import read_classes
from replhalf_core.data.files.numbers import MISSING, contains
from replhalf_core.data.files.sheet import Column, once_a_column
from replhalf_core.data.files.wording import class_key, finder, listed, quoted
from replhalf_core.data.table import GAP, category_name
from replhalf_core.runtime.arrays import Bools, Floats
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted

MAX_CATEGORIES = 100


@once_a_column
def says_yes_or_no(column: Column) -> bool:
    return contains(column.cells, "(?i)^(yes|no|true|false)$")


@once_a_column
def holds_words(column: Column) -> bool:
    """Yes and no alone are the numbers 1 and 0. With a gap or a third answer, they are words."""
    is_number = ~np.isnan(column.values)
    if is_number.all() or column.missing.all():
        return False
    words = int(np.count_nonzero(~is_number & ~column.missing))
    if words >= np.count_nonzero(is_number):
        return True
    if np.isin(column.values[is_number], (0, 1)).all() and says_yes_or_no(column):
        return True
    # A short scale with a word on it, such as 0, 1, 2 and "3+".
    return words >= max(2, len(is_number) / 20) and len(column.cells.unique()) <= 10


def categories_in(column: Column, rows: Bools) -> tuple[str, ...]:
    """The common words, and a gap last. A rare word could be private, and models are shared."""
    if (count := len(column.cells.unique())) > MAX_CATEGORIES:
        raise InputError(
            f"Column {quoted(column.name)} holds {count:,} different words, and a feature may have "
            f"{MAX_CATEGORIES}. Group the rare ones, or leave the column out (--drop)."
        )
    classes = read_classes(column)
    codes = classes.codes[rows]
    counts = np.bincount(codes[codes >= 0])
    common = np.flatnonzero(counts >= np.clip(len(codes) / 4, 3, max(5, len(codes) / 200)))
    return (*(classes.names[code] for code in common), *[GAP] * bool((codes < 0).any()))


def one_hot(column: Column, rows: Bools, known: tuple[str, ...], unseen: list[str]) -> Floats:
    """Words that are not `known` are pooled as zeros throughout, with a sentence in `unseen`."""
    encoded, find = column.cells.filter(rows).dictionary_encode(), finder(known)
    gaps = (MISSING | column.declared_missing) - set(map(class_key, known)) - {"none"}
    words = [GAP if class_key(word) in gaps else word for word in encoded.dictionary.to_pylist()]
    found = np.array([find(word) for word in words], dtype=int)
    codes = found[encoded.indices.to_numpy(), np.newaxis]
    if count := int(np.count_nonzero(codes < 0)):
        new = {category_name(word): None for word, at in zip(words, found, strict=True) if at < 0}
        unseen.append(
            f"Column {quoted(column.name)} has {listed(list(new))} in {counted(count, 'row')}. "
            "Such rare or new words count as none of the model's categories."
        )
    return np.asarray(codes == np.arange(len(known)), dtype=float)
