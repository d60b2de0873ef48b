"""Files that the reader reads back exactly: an example to try it on, and a table's rows."""

import pandas as pd
from sklearn.datasets import load_wine

from replhalf_core.data.table import Table

EXAMPLE_NAME = "wine.csv"
EXAMPLE_CREDIT = "Wines of three cultivars, measured by M. Forina et al. (UCI; via scikit-learn)."


def example_file() -> bytes:
    wine = load_wine(as_frame=True)
    table = wine.data.assign(cultivar=[f"cultivar {index + 1}" for index in wine.target])
    return str(table.to_csv(index=False, lineterminator="\n")).encode()


def rows_csv(table: Table) -> bytes:
    """With neutral names, and exponents, so that no column passes for an identifier."""
    frame = pd.DataFrame(table.features, dtype=float).rename(columns=lambda index: f"x{index + 1}")
    frame = frame.assign(label=table.labels)
    return str(frame.to_csv(index=False, lineterminator="\n", float_format="%.16e")).encode()
