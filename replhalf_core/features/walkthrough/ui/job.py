"""The home page's kinds of job."""

from collections.abc import Iterator
from typing import Any

from replhalf_core.data.table import Table
from replhalf_core.features.walkthrough.computing.home_run import home_run
from replhalf_core.measurement.settings import PAIR, PAIRS
from replhalf_core.measurement.sharing import FULL
from replhalf_core.runtime.workers import Tick
from replhalf_core.ui.link import Link


def walkthrough(link: Link) -> tuple[Any, ...]:
    return (
        home_run,
        link.settings,
        link.value(PAIR),
        link.value(FULL, False),
        link.value(PAIRS) or 0,
    )


def rows(link: Link) -> tuple[Any, ...]:
    return _rows_file, link.table


def _rows_file(table: Table | None, *, tick: Tick) -> Iterator[dict[str, str]]:
    from replhalf_core.data.files.writing import rows_csv  # pandas is slow to load.

    yield {"csv": rows_csv(table).decode() if table else ""}
