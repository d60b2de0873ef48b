"""How large a file may be, and the refusals."""

from replhalf_core.runtime.errors import InputError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 300 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
# More than a full text file of MAX_BYTES can hold: it stops only tables that are mostly gaps.
MAX_CELLS = 30_000_000
# Titles and headers are looked for in this many rows, which may come on top of MAX_ROWS.
HEAD_ROWS = 200


def check_bytes(content: bytes) -> bytes:
    if len(content) > MAX_BYTES:
        problem = f"The file is larger than the limit of {MAX_BYTES // 2**20} MB."
        raise InputError(f"{problem} Save fewer rows, columns or decimals.")
    return content


def check_shape(rows: int, columns: int, spare_rows: int = HEAD_ROWS) -> None:
    if rows > MAX_ROWS + spare_rows:
        raise InputError(f"The file has more than the limit of {MAX_ROWS:,} rows. Save a sample.")
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The file has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save fewer columns, with one example to a row."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table spans at least {rows:,} rows by {columns:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells. Delete stray cells far from the data, or save a part of it."
        )


def check_encoded(rows: int, features: int) -> None:
    if features > MAX_COLUMNS or rows * features > MAX_CELLS:
        raise InputError(
            f"With a feature for each word, the table has {rows:,} rows by {features:,} features. "
            f"The limits are {MAX_COLUMNS:,} features and {MAX_CELLS:,} cells. Use fewer columns "
            "of words, or fewer rows."
        )
