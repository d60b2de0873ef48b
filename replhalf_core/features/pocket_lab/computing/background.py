"""The table of the lab that the app serves. It is planned once, behind everyone else's work."""

import threading
from concurrent.futures import Future

from replhalf_core.features.pocket_lab.computing.plans import PlanTable, plan_table
from replhalf_core.runtime.workers import give_way

_table: Future[PlanTable] = Future()
_never_released = threading.Lock()


def opening_table() -> Future[PlanTable]:
    """The first call starts the planner."""
    if _never_released.acquire(blocking=False):
        threading.Thread(target=_plan, name="replhalf-lab-plans", daemon=True).start()
    return _table


def _plan() -> None:
    give_way()
    try:
        _table.set_result(plan_table())
    except Exception as error:
        _table.set_exception(error)
