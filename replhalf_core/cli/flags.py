"""The flags for settings, made from the settings table."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from replhalf_core.data.catalogue import BUNDLED, DISTRIBUTIONS, OWN
from replhalf_core.measurement.presets import PRESET, PRESETS
from replhalf_core.measurement.settings import SETTINGS, Setting, Settings
from replhalf_core.runtime.errors import InputError

_NAMED_DATA = (*DISTRIBUTIONS, *BUNDLED)
# By the names of `read_table`'s arguments.
_FILE_FLAGS = {
    "label": ("COLUMN", "The column of classes."),
    "features": ("A,B,...", "The columns to learn from."),
    "drop": ("A,B,...", "Columns to leave out."),
    "sheet": ("NAME", "A workbook's sheet."),
    "encoding": ("NAME", "A text file's encoding, such as utf-8 or cp1250."),
    "separator": ("MARK", "What is between cells: comma, semicolon, tab, pipe or space."),
    "missing": ("A,B,...", "What stands for a missing value, such as -9,9999; or none."),
    "decimal": ("point|comma", "The decimal mark, where 1,234 could be either."),
}


def add_flag(parser: Any, setting: Setting, default: str | None = None) -> None:
    """Add a flag that is kept as text, for `Setting.parse`."""
    allowed = setting.allowed
    if setting.name == "data":
        allowed = f"one of {', '.join(_NAMED_DATA)}, or a CSV, TSV, Excel, ARFF or LIBSVM file"
    words = f"{setting.help} Use {allowed}.".replace("%", "%%")
    parser.add_argument(f"--{setting.name}", default=default, metavar="VALUE", help=words)


def add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    for setting in (PRESET, *SETTINGS.values()):
        add_flag(group, setting)
    group = parser.add_argument_group("for --data FILE", "What is not given is guessed, and said.")
    for name, (metavar, words) in _FILE_FLAGS.items():
        group.add_argument(f"--{name}", metavar=metavar, help=words)


def read_settings(arguments: argparse.Namespace) -> Settings:
    """The preset or the defaults, with each given flag on top."""
    texts = {name: getattr(arguments, each.attribute) for name, each in SETTINGS.items()}
    values: dict[str, Any] = {}
    if texts["data"] is not None and texts["data"].strip().lower() not in _NAMED_DATA:
        values = _own_data(texts.pop("data"), texts.pop("classes"), arguments)
    elif stray := [name for name in _FILE_FLAGS if name != "decimal" and getattr(arguments, name)]:
        raise InputError(f"--{stray[0]} is for a file. Give --data FILE too, or drop it.")
    for name, text in texts.items():
        if text is not None:
            values[SETTINGS[name].attribute] = SETTINGS[name].parse(text)
    preset = PRESETS[PRESET.parse(arguments.preset or "default")]
    settings = replace(preset.settings, **values)
    if settings.data in DISTRIBUTIONS and settings.classes is not None:
        raise InputError(
            f"--classes is for real data, not {settings.data}. Give --data, or drop it."
        )
    if settings.data not in DISTRIBUTIONS and "d" in values:
        print("Note: --d is not used. For real data, d is measured.", file=sys.stderr)
    return settings


def _own_data(name: str, classes: str | None, arguments: argparse.Namespace) -> dict[str, Any]:
    # Imported here: the readers are slow to load, and named data does without them.
    from replhalf_core.data.files.reading import read_table

    if not Path(name).exists():
        raise InputError(
            f"data is {name!r}, which is not a file. Give a file's path, or one of "
            f"{', '.join(_NAMED_DATA)}."
        )
    given = {flag: getattr(arguments, flag) for flag in _FILE_FLAGS}
    table = read_table(Path(name), classes=classes, **given)
    for note in table.notes:
        print(note, file=sys.stderr)
    return {"data": OWN, "table": table}
