"""Bytes to text, and text to rows: delimited, ARFF or LIBSVM."""

import csv
import html
import io
import re
from collections.abc import Iterator

import chardet
import clevercsv
import pandas as pd

from replhalf_core.data.files import limits
from replhalf_core.data.files.wording import quoted
from replhalf_core.runtime.errors import InputError

# A short list, because a table has too few words to tell many encodings apart.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "cp949", "gb18030"]
_ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256"]
_NUMBER_WITH_COMMA = r"(?<![^\s;|])-?\d+((\.\d{3})*,\d+|(,\d{3})+(\.\d+)?)(?![^\s;|])"
_WITHIN_A_CELL = rf"""\"[^"]*"|{_NUMBER_WITH_COMMA}|(?<=[^\W\d]), (?=[^\W\d])|\b'\b"""
_ARFF = re.compile(r"(?im)^[ \t]*@relation\s")
_LIBSVM = re.compile(r"(#.*\n|[-+.\d]*\s*\n)*+[-+.\d]+([ \t]+(qid|\d+):[-+.\deE]+)+\s*(#|\n|$)")


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note that names its encoding."""
    if not encoding:
        found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
        encoding = (found["encoding"] or "utf-8").lower()
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read()
    except (LookupError, UnicodeError):
        advice = "It is damaged, or not a table, or needs its encoding named (--encoding)."
        raise InputError(f"The file is not {quoted(encoding)} text. {advice}") from None
    if re.match(r'(?i)\s*(\{\s*"|\[\s*[\[{]|<(\?xml|!doctype|html|table)|%PDF)', text):
        raise InputError(
            "The file is JSON, HTML, XML or PDF, not a table. Save it as CSV or .xlsx."
        )
    advice = "" if re.match("utf|ascii", encoding) else " If names look wrong, set it (--encoding)."
    return text.replace("\0", "").strip("\ufeff\x1a"), [f"Read the text as {encoding}.{advice}"]


def separator_and_quote(text: str) -> tuple[str, str]:
    """Judged on rows past the titles, without quoted cells or the marks in numbers and prose."""
    masked = re.sub(_WITHIN_A_CELL, "0", text[: 2**18])
    lines = [line.strip()[:1000] for line in masked.splitlines() if line.strip()][:200]
    sample = "\n".join(lines[len(lines) // 2 :][:20])
    for separators in (",;\t|", " "):  # Spaces occur in files of every kind, so they come last.
        if (found := clevercsv.Detector().detect(sample, list(separators))) and found.delimiter:
            return found.delimiter, "'" if found.quotechar == "'" and '"' not in text else '"'
    return ",", '"'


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


def read_frame(text: str) -> pd.DataFrame | None:
    """None if the text is in neither format."""
    is_arff = _ARFF.search(text, 0, 2**18)
    try:
        return _arff(text) if is_arff else _libsvm(text) if _LIBSVM.match(text) else None
    except Exception as error:  # The parsers raise whatever a damaged line leads them to.
        kind = "ARFF (dense rows, and no string attribute)" if is_arff else "LIBSVM"
        raise InputError(f"The file cannot be read as {kind}: {error}") from None


def _arff(text: str) -> pd.DataFrame:
    from scipy.io.arff import loadarff

    # SciPy keeps classes as ASCII bytes, so other letters pass through it escaped.
    escaped = text.replace("&", "&amp;").encode("ascii", "xmlcharrefreplace").decode()
    frame = pd.DataFrame(loadarff(io.StringIO(escaped))[0])
    for name in frame.select_dtypes(object):
        frame[name] = frame[name].map(lambda value: html.unescape(value.decode()))
    return frame.rename(columns=lambda name: html.unescape(name).strip("'\""))


def _libsvm(text: str) -> pd.DataFrame:
    from sklearn.datasets import load_svmlight_file

    # Named by the file's own indices, whether they start at 0 or 1, so that two labs' files match.
    features, labels = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    first = min(1, features.indices.min())
    limits.check_shape(len(labels), features.shape[1] - first)
    frame = pd.DataFrame(features.toarray()).iloc[:, first:]
    return frame.add_prefix("feature ").assign(label=labels)
