"""The jobs on an upload: reading it, making its table, replicating and predicting."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from sklearn.datasets import load_wine

from replhalf_core.data.files import workbook
from replhalf_core.data.files.guesses import guess_label
from replhalf_core.data.files.selection import Choices, make_table
from replhalf_core.data.files.sheet import Options, Sheet, read_sheet
from replhalf_core.data.files.wording import listed
from replhalf_core.data.table import Table
from replhalf_core.learners.saved import json_format
from replhalf_core.learners.saved.inputs import feature_names_in, sheet_features, sheet_rows
from replhalf_core.learners.saved.model import Comparison, classify, replicate
from replhalf_core.learners.saved.record import ClassName, Record
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.jobs import doing
from replhalf_core.runtime.workers import Tick

EXAMPLE_NAME = "wine.csv"
EXAMPLE_CREDIT = "Wines of three cultivars, measured by M. Forina et al. (UCI; via scikit-learn)."


def example_file() -> bytes:
    wine = load_wine(as_frame=True)
    table = wine.data.assign(cultivar=[f"cultivar {index + 1}" for index in wine.target])
    return str(table.to_csv(index=False, lineterminator="\n")).encode()


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes = field(repr=False)
    file_id: str | None = None

    @property
    def is_workbook(self) -> bool:
        return self.content.startswith(workbook.SIGNATURES)


class Read(NamedTuple):
    #: A workbook's sheets. They come first, so that another can be picked if this one is refused.
    tabs: list[str]
    sheet: Sheet | None = None


class Predictions(NamedTuple):
    classes: list[ClassName | None]
    counts: Counter[ClassName | None]
    notes: list[str]
    #: What may make them wrong.
    warnings: list[str]


def read_upload(upload: Upload, options: Options, *, tick: Tick) -> Iterator[Read]:
    tabs = workbook.sheet_names(upload.content) if upload.is_workbook else []
    yield Read(tabs)
    sheet = read_sheet(upload.content, upload.name, options, tick)
    with suppress(InputError):  # The page asks for a label, and finds the work done.
        guess_label(sheet)
    yield Read(tabs, sheet)


def read_model(upload: Upload, *, tick: Tick) -> Iterator[Record]:
    yield json_format.decode(upload.content)


def chosen_table(sheet: Sheet, choices: Choices, *, tick: Tick) -> Iterator[Table]:
    yield make_table(sheet, choices)


def replication(
    record: Record, sheet: Sheet, choices: Choices, *, tick: Tick
) -> Iterator[tuple[Comparison, Record]]:
    rows = sheet_rows(sheet, record, choices)
    doing("Training on these rows", len(rows.signs))
    yield replicate(record, rows, tick)


def prediction(
    record: Record, sheet: Sheet, choices: Choices, *, tick: Tick
) -> Iterator[Predictions]:
    names, warnings = feature_names_in(sheet, record, choices), list[str]()
    classes = classify(record, sheet_features(sheet, record, warnings, names)).tolist()
    yield Predictions(classes, Counter(classes), [*sheet.notes, f"Used {listed(names)}."], warnings)
