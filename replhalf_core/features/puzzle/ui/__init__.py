"""The opening's kind of job."""

from typing import Any

from replhalf_core.features.puzzle.pictures import puzzle_job
from replhalf_core.ui.link import Link


def puzzle(link: Link) -> tuple[Any, ...]:
    return (puzzle_job,)
