"""The table of the lab that the app serves. It is planned once, behind everyone else's work."""

from collections.abc import Iterator
from typing import Any

from replhalf_core.features.pocket_lab.computing.plans import (
    OPENING,
    PlanTable,
    opening_table,
    plan_table,
    problems,
)
from replhalf_core.runtime.jobs import doing, give_way, shared_job
from replhalf_core.runtime.workers import Tick

# A phone asks for its page once, and cannot say that it is still there.
_ROOM_SECONDS = 600


def planning(*, tick: Tick) -> Iterator[dict[str, Any]]:
    give_way()
    doing("Planning the download", total=len(problems()))
    yield {"plans": plan_table(tick=tick).plans}


def table_for_room() -> PlanTable:
    """Asking starts the planner. A room is not kept waiting for it: Train needs only one plan."""
    job = shared_job(planning)
    job.keep("room", _ROOM_SECONDS)
    return PlanTable(OPENING, job.result["plans"]) if job.result else opening_table()
