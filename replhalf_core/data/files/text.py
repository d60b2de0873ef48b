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
from replhalf_core.data.files.wording import listed, quoted
from replhalf_core.runtime.errors import InputError

# A short list, because a table has too few words to tell many encodings apart.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += [f"cp{page}" for page in range(1250, 1258)]
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
_ARFF = re.compile(r"(?im)^[ \t]*@relation\s")
_LIBSVM = re.compile(r"(#.*\n|[-+.\d]*\s*\n)*+[-+.\d]+([ \t]+(qid|\d+):[-+.\deE]+)+\s*(#|\n|$)")


def decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note that names its encoding."""
    encoding = encoding or _encoding_of(content)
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


def _encoding_of(content: bytes) -> str:
    """chardet's answer, unless it has none, or another nearly as likely that reads otherwise."""
    # A lone sign such as ° would pair with the next letter, and pass for Korean.
    could_be_asian = bool(re.search(rb"\x83|[\x80-\xff]{2}", content))
    found = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS + ["cp932", "cp949", "gb18030"] * could_be_asian,
        no_match_encoding=None,
    )
    least = found[0]["confidence"] * 2 / 3
    likely = [name for each in found if (name := each["encoding"]) and each["confidence"] >= least]
    if len({content.decode(name, "replace") for name in likely}) == 1:
        return likely[0].lower()
    doubt = f"could be any of {listed(likely)}" if likely else "is unknown, or it is not a table"
    raise InputError(f"The file's text encoding {doubt}. Name it (--encoding), or save as UTF-8.")


def separator_and_quote(text: str, separator: str | None) -> tuple[str, str]:
    """CleverCSV's answer for some rows past the titles. `separator` is a mark or its name."""
    mark = SEPARATORS.get(separator.lower(), separator) if separator else None
    if mark not in (None, *SEPARATORS.values()):
        raise InputError(f"separator is {separator!r}. Use one of {', '.join(SEPARATORS)}.")
    lines = [line.strip()[:1000] for line in text[: 2**18].splitlines() if line.strip()][:200]
    if not lines:
        raise InputError("The file is empty. Save or export it again.")
    sample = "\n".join(lines[len(lines) // 2 :][:20])
    found = clevercsv.Detector().detect(sample, [mark] if mark else _candidates(sample))
    if not (mark := mark or (found and found.delimiter) or None):
        raise InputError(
            "The file has only one column, or it is unclear what separates its cells. It needs a "
            "label and a feature. If it has them, name the separator (--separator)."
        )
    return mark, "'" if found and found.quotechar == "'" and '"' not in text else '"'


def _candidates(sample: str) -> list[str]:
    """The detector likes many columns, and would cut `1,000,000` in three beside a tab."""
    has_other = any(all(mark in line for line in sample.splitlines()) for mark in "\t;|")
    are_in_numbers = has_other and not re.search(r"(?<!\d),|,(?!\d)", sample)
    return [mark for mark in SEPARATORS.values() if not (mark == "," and are_in_numbers)]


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
