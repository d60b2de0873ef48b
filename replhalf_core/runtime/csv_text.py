"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_line(values: Iterable[object]) -> str:
    """One record, always on one line. None is an empty cell."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, values))
    return line.getvalue()


def cells_of(line: bytes) -> list[str]:
    """One line's cells, or none if it is not CSV. Bytes that are not UTF-8 can be written back."""
    try:
        return next(csv.reader([line.decode("utf-8-sig", errors="surrogateescape")]), [])
    except csv.Error:
        return []


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = " ".join("".join(each if each.isprintable() else " " for each in value).split())
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    parts = [
        f"'{part}" if part.lstrip('" ').startswith(_FORMULA_STARTS) else part
        for part in text.split(";")
    ]
    return ";".join(parts)
