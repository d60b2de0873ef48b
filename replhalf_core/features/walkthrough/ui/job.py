"""The home page's kind of job."""

from typing import Any

from replhalf_core.features.walkthrough.computing.home_run import home_run
from replhalf_core.measurement.settings import PAIR, PAIRS
from replhalf_core.measurement.sharing import FULL
from replhalf_core.ui.link import Link


def walkthrough(link: Link) -> tuple[Any, ...]:
    return (
        home_run,
        link.settings,
        link.value(PAIR),
        link.value(FULL, False),
        link.value(PAIRS) or 0,
    )
