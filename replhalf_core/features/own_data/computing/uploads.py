"""An uploaded file, and what is done with it: reading, replicating and predicting."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from sklearn.datasets import load_wine

from replhalf_core.data.files.selection import Choices
from replhalf_core.data.files.sheet import Sheet
from replhalf_core.data.files.wording import listed
from replhalf_core.learners.saved.inputs import feature_names_in, sheet_features, sheet_rows
from replhalf_core.learners.saved.model import Comparison, classify, replicate
from replhalf_core.learners.saved.record import ClassName, Record
from replhalf_core.runtime.csv_text import csv_line
from replhalf_core.runtime.workers import Tick

EXAMPLE_CREDIT = "Wines of three cultivars, measured by M. Forina et al. (UCI; via scikit-learn)."


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)
    #: Different for each time that a file is uploaded.
    key: str


class Predictions(NamedTuple):
    csv: bytes
    counts: Counter[ClassName | None]
    notes: list[str]
    #: What may make them wrong.
    warnings: list[str]


@cache
def example() -> Upload:
    wine = load_wine(as_frame=True)
    table = wine.data.assign(cultivar=[f"cultivar {index + 1}" for index in wine.target])
    return Upload("wine.csv", table.to_csv(index=False, lineterminator="\n").encode(), "example")


def replication(
    record: Record, sheet: Sheet, choices: Choices, tick: Tick
) -> tuple[Comparison, Record]:
    return replicate(record, sheet_rows(sheet, record, choices), tick)


def prediction(record: Record, sheet: Sheet, choices: Choices) -> Predictions:
    names, warnings = feature_names_in(sheet, record, choices), list[str]()
    classes = classify(record, sheet_features(sheet, record, warnings, names)).tolist()
    # A class such as -1 is a number, and needs no guard against being run as a formula.
    endings = {
        name: f",{name}\n" if re.fullmatch(r"-[0-9.]+", str(name)) else csv_line([None, name])
        for name in set(classes)
    }
    rows = zip(sheet.row_numbers.tolist(), classes, strict=True)
    lines = "".join(f"{number}{endings[name]}" for number, name in rows)
    csv = f"row,prediction\n{lines}".encode("utf-8-sig")  # The mark is for Excel.
    return Predictions(csv, Counter(classes), [*sheet.notes, f"Used {listed(names)}."], warnings)
