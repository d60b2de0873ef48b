"""Data frames, and the formats that a library reads into one: ARFF and LIBSVM."""

import html
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa

from replhalf_core.data.files import limits
from replhalf_core.data.files.cells import TextTable
from replhalf_core.data.files.wording import tidy
from replhalf_core.runtime.errors import InputError

_ARFF = re.compile(r"(?i)(\s*%.*\n)*\s*@relation\s")
_LIBSVM = re.compile(r"(#.*\n|[-+.\d]*\s*\n)*+[-+.\d]+([ \t]+(qid|\d+):[-+.\deE]+)+\s*(#|\n|$)")


def frame_cells(frame: pd.DataFrame) -> TextTable:
    """The index is no column, and rows are counted from 1."""
    limits.check_shape(*frame.shape)
    typed = (
        each if each.dtype.kind in "if" else each.astype("string") for _, each in frame.items()
    )
    columns = [pa.table({"": each})[0].cast("string").combine_chunks() for each in typed]
    header = [tidy(str(name)) for name in frame.columns]
    return TextTable([each.fill_null("") for each in columns], np.arange(len(frame)) + 1, header)


def read_frame(text: str) -> pd.DataFrame | None:
    """None if the text is in neither format."""
    is_arff = _ARFF.match(text)
    try:
        return _arff(text) if is_arff else _libsvm(text) if _LIBSVM.match(text) else None
    except InputError:
        raise
    except Exception as error:  # The parsers raise whatever a damaged line leads them to.
        kind = "ARFF with dense rows and no string attribute" if is_arff else "LIBSVM"
        raise InputError(f"The file cannot be read as {kind} ({error}). Save it as CSV.") from None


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
