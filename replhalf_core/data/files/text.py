"""Bytes to text, and delimited text to rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import chardet
import clevercsv

from replhalf_core.data.files.wording import quoted
from replhalf_core.runtime.errors import InputError

# A short list, because a table has too few words to tell many encodings apart.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "cp949", "gb18030"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256"]
_NUMBER_WITH_COMMA = r"(?<![^\s;|])-?\d+((\.\d{3})*,\d+|(,\d{3})+(\.\d+)?)(?![^\s;|])"
_SAVE_AS = "Save the table as CSV, TSV or an Excel workbook."


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note that names its encoding."""
    if not encoding:
        found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
        encoding = (found["encoding"] or "utf-8").lower()
    try:
        text = content.decode(encoding).replace("\0", "").strip("\ufeff\x1a")
    except (LookupError, UnicodeError):
        raise InputError(
            f"The file cannot be read as {quoted(encoding)} text. Name its encoding (--encoding), "
            f"such as cp1252 or utf-16-le. Or it is damaged, or not a table. {_SAVE_AS}"
        ) from None
    if re.match(r'(?i)\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table)|%PDF)', text):
        raise InputError(f"The file is JSON, HTML, XML or PDF, not a table. {_SAVE_AS}")
    advice = (
        ""
        if encoding.startswith(("utf", "ascii"))
        else " If names look wrong, name another (--encoding)."
    )
    return text, [f"Read the text as {encoding}.{advice}"]


def separator_and_quote(text: str) -> tuple[str, str]:
    head = list(islice(filter(None, map(str.strip, text[: 2**20].splitlines())), 200))
    # Rows from past the titles, without the commas that belong to a number.
    sample = "\n".join(line[:1000] for line in head[len(head) // 2 :][:20])
    sample = re.sub(_NUMBER_WITH_COMMA, "0", sample)
    found = clevercsv.Detector().detect(sample, delimiters=list(",;\t| "))
    return (found and found.delimiter) or ",", "'" if found and found.quotechar == "'" else '"'


def delimited_rows(text: str, separator: str, quote: str) -> Iterator[list[str]]:
    # Through bytes, because StringIO would take four bytes a character.
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8")
    lines = map(str.strip, stream) if separator == " " else stream
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    line = width = 0
    try:
        for row in reader:
            # A cell may hold a line break, but not whole rows of the table.
            broken = [cell for cell in row if "\n" in cell] if reader.line_num > line + 1 else ()
            if broken and any(cell.count(separator) >= max(2, width - 1) for cell in broken):
                raise csv.Error
            line, width = reader.line_num, len(row) or width
            yield [] if len(row) == 1 and row[0].startswith("```") else row
    except csv.Error:
        raise InputError(
            f"A cell on line {line + 1:,} never ends: a quotation mark ({quote}) is not closed, or "
            "the file is damaged. Remove the mark, or save the file again."
        ) from None
