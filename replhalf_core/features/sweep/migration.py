"""A sweep of an earlier format, in today's. Nothing else knows the earlier ones."""

import csv
import io
import math
from collections.abc import Mapping
from typing import BinaryIO
from urllib.parse import parse_qsl, urlencode

from replhalf_core.features.sweep.rows import COLUMNS, COUNTED, FORMAT, FORMAT_COLUMN, REFUSED
from replhalf_core.learners.protocol import DELTA
from replhalf_core.measurement.interval import rate_interval
from replhalf_core.measurement.verdict import Verdict
from replhalf_core.runtime.csv_text import cells_of

_NEW_IN_3 = {"without": "", "noise": "0.0", "drift": "0.0", "turn": "0.0"}
_NEW_IN_2 = {"blocks": "", "codebook_size": "", "verdict": ""}
#: For each earlier format, the columns that it lacks, with what they would have held.
_LACKING = {"1": _NEW_IN_2 | _NEW_IN_3, "2": _NEW_IN_3}
#: What `asked` left unsaid.
_UNSAID = {"blocks": "auto", "codebook-size": "auto", "tuning": "auto"} | (
    _NEW_IN_3 | {"without": "nothing"}
)
_LONGEST_HEADER = 4096


def migrated(stream: BinaryIO) -> bytes | None:
    """The file in today's format, or None if it is in no earlier one.

    A line that is not a whole row is passed on as it is, for the reader to judge.
    """
    stream.seek(0)
    header = cells_of(stream.readline(_LONGEST_HEADER))
    for format, lacking in _LACKING.items():
        if header == [name for name in COLUMNS if name not in lacking]:
            lines = (_migrated_line(line, header, format) for line in stream)
            return b"".join([_line(dict(zip(COLUMNS, COLUMNS, strict=True))), *lines])
    return None


def _migrated_line(line: bytes, header: list[str], format: str) -> bytes:
    try:
        row = _LACKING[format] | dict(zip(header, cells_of(line), strict=True))
        if row[FORMAT_COLUMN] != format or row["status"] not in (COUNTED, REFUSED):
            return line
        if row["status"] == COUNTED:
            row |= _judged_again(row)
    except (ValueError, ArithmeticError):
        return line
    asked = dict(parse_qsl(row["asked"], keep_blank_values=True))
    asked |= {name: text for name, text in _UNSAID.items() if name not in asked}
    return _line(row | {FORMAT_COLUMN: FORMAT, "asked": urlencode(asked)})


def _judged_again(row: Mapping[str, str]) -> dict[str, str]:
    """Verdicts used to rest on the estimate alone. One stands only if the row's interval agrees."""
    former = "kept" if row["promise_kept"].lower() == "true" else row["verdict"]
    target = 1 - float(row["rho"])
    # The error's interval was not stored. It is no wider than this, with one trial a pair.
    pairs = int(row["pairs"])
    within = min(pairs, math.ceil(float(row["share_within_eps"]) * pairs))
    _, most_within_eps = rate_interval([1] * within + [0] * (pairs - within), 1)
    is_short = float(row["agreement_high"]) < target or most_within_eps < 1 - DELTA
    verdict: Verdict = "undecided"
    if former == "kept" and float(row["agreement_low"]) >= target:
        verdict = "kept"
    elif former in ("missed", "") and is_short:
        verdict = "missed"
    if former in (verdict, ""):
        return {"verdict": verdict}
    said = f"An earlier release said {former}, which the interval does not support."
    return {"verdict": verdict, "promise_kept": "False", "note": f"{row['note']} {said}".strip()}


def _line(row: Mapping[str, str]) -> bytes:
    """Unlike `csv_line` it changes no cell, since each was made safe when it was first written."""
    line = io.StringIO()
    csv.DictWriter(line, COLUMNS, lineterminator="\n").writerow(row)
    return line.getvalue().encode(errors="surrogateescape")
