"""A table's rows, as a file that the reader reads back exactly."""

import pandas as pd

from replhalf_core.data.table import Table


def rows_csv(table: Table) -> bytes:
    """With neutral names, and exponents, so that no column passes for an identifier."""
    frame = pd.DataFrame(table.features, dtype=float).rename(columns=lambda index: f"x{index + 1}")
    frame = frame.assign(label=table.labels)
    return str(frame.to_csv(index=False, lineterminator="\n", float_format="%.16e")).encode()
