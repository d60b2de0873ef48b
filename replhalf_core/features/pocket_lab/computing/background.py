"""The table of the lab that the app serves. It is planned once, behind everyone else's work."""

from collections.abc import Iterator

from replhalf_core.features.pocket_lab.computing.plans import PlanTable, plan_table
from replhalf_core.runtime.jobs import give_way, shared_job
from replhalf_core.runtime.workers import Tick

# A phone asks for its page once, and cannot say that it is still there.
_ROOM_SECONDS = 600


def planning(*, tick: Tick) -> Iterator[PlanTable]:
    give_way()
    yield plan_table(tick=tick)


def table_for_room() -> PlanTable | None:
    """None until it is planned. Asking starts the planner."""
    job = shared_job(planning)
    job.keep("room", _ROOM_SECONDS)
    return job.result
