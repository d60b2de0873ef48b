"""The points of a sweep, all checked before any is counted."""

import csv
import hashlib
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from replhalf_core.data.catalogue import DISTRIBUTIONS, OWN
from replhalf_core.data.table import Table
from replhalf_core.measurement.settings import PAIRS, SETTINGS, Settings
from replhalf_core.runtime.errors import InputError

MAX_POINTS = 10_000


@dataclass(frozen=True)
class GridPoint:
    settings: Settings
    #: None counts until the verdict is decided.
    pairs: int | None

    @property
    def asked(self) -> dict[str, str]:
        """Everything that decides the point's result, as text."""
        asked = self.settings.spelled() | {"pairs": PAIRS.spell(self.pairs)}
        if self.settings.data == OWN and self.settings.table is not None:
            asked["table"] = _digest_of_values(self.settings.table)
        return asked


def parse_axes(texts: Sequence[str]) -> dict[str, list[Any]]:
    """The values of each NAME=V1,V2,... A value with a comma in it goes in quotation marks."""
    axes: dict[str, list[Any]] = {}
    for text in texts:
        name, _, listed = text.partition("=")
        name = name.strip().replace("_", "-")
        if name not in SETTINGS:
            raise InputError(
                f"--vary names {name[:40]!r}, which is not a setting. Write NAME=V1,V2,... with "
                f"one of {', '.join(SETTINGS)}."
            )
        if name in axes:
            raise InputError(f"--vary names {name} twice. List all its values in one --vary.")
        words = next(csv.reader([" ".join(listed.splitlines())], skipinitialspace=True))
        if not words or not all(word.strip() for word in words):
            raise InputError(f"--vary {name} is missing a value. Write {name}=V1,V2,...")
        axes[name] = list(dict.fromkeys(map(SETTINGS[name].parse, words)))
    return axes


def grid_points(
    base: Settings, axes: Mapping[str, Sequence[Any]], pairs: int | None
) -> list[GridPoint]:
    """Every combination of the values. The last axis changes fastest."""
    size = math.prod(map(len, axes.values()))
    if size > MAX_POINTS:
        raise InputError(
            f"This sweep has {size:,} settings, and the most is {MAX_POINTS:,}. Give fewer values."
        )
    attributes = [SETTINGS[name].attribute for name in axes]
    grid = [
        replace(base, **dict(zip(attributes, values, strict=True)))
        for values in itertools.product(*axes.values())
    ]
    is_generated = [settings.data in DISTRIBUTIONS for settings in grid]
    if "d" in axes and not any(is_generated):
        raise InputError("For real data d is measured, so it cannot vary. Drop that --vary.")
    if "classes" in axes and (any(is_generated) or base.data == OWN):
        raise InputError(
            "classes can vary only for a bundled table, such as --data digits. For a file, run "
            "one sweep for each --classes."
        )
    return [GridPoint(settings, pairs) for settings in grid]


@lru_cache(maxsize=1)
def _digest_of_values(table: Table) -> str:
    """Unlike `Table.digest` it leaves out the names, so a renamed file still resumes."""
    digest = hashlib.sha256(np.ascontiguousarray(table.features, dtype="<f8").data)
    digest.update(np.ascontiguousarray(table.labels, dtype=np.int8).data)
    return digest.hexdigest()[:16]
