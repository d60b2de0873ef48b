"""The classes in a label column."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.files.numbers import MISSING
from replhalf_core.data.files.sheet import Column
from replhalf_core.data.files.wording import (
    NUMBER,
    class_key,
    finder,
    listed,
    natural_key,
    quoted,
    tidy,
)
from replhalf_core.runtime.arrays import Ints
from replhalf_core.runtime.errors import InputError

MAX_CLASSES = 1_000
#: Letter case may mean something in a short code, such as the genotypes AA, Aa and AaBb.
is_code = re.compile(r"(?i)(?!(y|no?)$)([a-z]{1,2}|(([a-z])\4)+)").fullmatch


@dataclass(frozen=True)
class Classes:
    column: str
    names: tuple[str, ...]  # in an order that no spelling and no order of rows changes
    counts: tuple[int, ...]
    codes: Ints  # each row's index into names, or −1 where it has no label

    def index(self, name: str) -> int:
        if (place := finder(self.names)(name)) < 0:
            found = f"Its classes are {listed(self.names, 12)}."
            raise InputError(f"Column {quoted(self.column)} has no class {quoted(name)}. {found}")
        return place

    def commonest_two(self) -> tuple[str, ...]:
        ranked = sorted(range(len(self.names)), key=lambda index: -self.counts[index])
        return tuple(self.names[index] for index in sorted(ranked[:2]))


def read_classes(column: Column) -> Classes:
    encoded = column.cells.dictionary_encode()
    if len(encoded.dictionary) > MAX_CLASSES:
        problem = f"Column {quoted(column.name)} has {len(encoded.dictionary):,} different values"
        raise InputError(f"{problem}, too many for a label. Pick the column of classes (--label).")
    written, indices = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    keys = [text if is_code(text) else class_key(text) for text in written]
    # "None" is a grade of many things, and "-" is a class wherever "+" is one.
    absent = MISSING - ({"-"} if "+" in keys else set())
    absent = (absent | column.declared_missing) - {"none"}
    present = {key for key in keys if key.lower() not in absent}
    values = {key: float(key) if NUMBER.fullmatch(key) else np.inf for key in present}
    ranked = sorted(values, key=lambda key: (values[key], natural_key(key), key))
    spellings = {key: Counter[str]() for key in ranked}
    for key, text, count in zip(keys, written, np.bincount(indices).tolist(), strict=True):
        spellings.get(key, Counter())[key if NUMBER.fullmatch(key) else tidy(text)] += count
    order = {key: code for code, key in enumerate(spellings)}
    names = tuple(each.most_common(1)[0][0] for each in spellings.values())
    counts = tuple(each.total() for each in spellings.values())
    return Classes(column.name, names, counts, np.array([order.get(k, -1) for k in keys])[indices])
