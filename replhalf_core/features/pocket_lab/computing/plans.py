"""The plans that a lab carries. The planner runs here, once, and the browser only looks them up."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.pocket_lab.computing.links import FIRST_ROUND
from replhalf_core.learners.averaging.learner import AveragingPlan
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.settings import UNALTERED, Settings, without_overrides
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.jobs import doing, give_way, shared_job
from replhalf_core.runtime.workers import Tick, no_tick

#: Quick on any phone. A room holds many pairs of labs, so ρ is half of the app's default.
OPENING = Settings(d=10, tau=0.5, rho=0.05, seed=FIRST_ROUND)
#: The values that each control offers, beside the lab's own.
STOPS: Mapping[str, Sequence[float]] = {
    "d": (2, 3, 10, 20, 50, 100, 300),
    "tau": (0.2, 0.3, 0.4, 0.5, 0.6, 0.8),
    "eps": (0.02, 0.05, 0.1, 0.2),
    "rho": (0.02, 0.05, 0.1, 0.2, 0.3),
}
#: The browser has only this learner and this rounding.
FIXED = {"learner": "svm", "rounding": "alon-klartag"}
#: A phone's reach: about ten seconds a run on a slow one, and the numbers in one batch.
MOST_WORK, MOST_BATCH_NUMBERS = 40_000_000, 1_000_000
#: A point costs as much as d and this many more numbers.
POINT_OVERHEAD = 16
# A phone asks for its page once, and cannot say that it is still there.
_ROOM_SECONDS = 600


@dataclass(frozen=True)
class PlanTable:
    opening: Settings
    #: Each is a `Plan` of js/page/link.js. Of two for one problem, the first is used.
    plans: Sequence[dict[str, Any]]


def plan_table(opening: Settings = OPENING, tick: Tick = no_tick) -> PlanTable:
    """A plan for every position of the sliders, and for the presets. `tick` is told of each."""
    plans = [*opening_table(opening).plans]
    for settings in problems(opening):
        plans.append(_described(settings, prepare(settings, lambda samples: tick(0)).averaging))
        tick(1)
    return PlanTable(opening, plans)


def opening_table(opening: Settings = OPENING) -> PlanTable:
    """All that Train needs. Other settings borrow its one plan."""
    is_own = opening != without_overrides(opening)
    return PlanTable(opening, [_described(opening, _checked_plan(opening)) | {"isOwn": is_own}])


def planning(*, tick: Tick) -> Iterator[dict[str, Any]]:
    """The table of the lab that the app serves, behind everyone else's work."""
    give_way()
    doing("Planning the download", total=len(problems()))
    yield {"plans": plan_table(tick=tick).plans}


def table_for_room() -> PlanTable:
    """Asking starts the planner. A room is not kept waiting for it: Train needs only one plan."""
    job = shared_job(planning)
    job.keep("room", _ROOM_SECONDS)
    return PlanTable(OPENING, job.result["plans"]) if job.result else opening_table()


def problems(opening: Settings = OPENING) -> list[Settings]:
    free, stops = without_overrides(opening), stops_around(opening)
    positions: list[dict[str, Any]] = [
        dict(zip(stops, values, strict=True)) for values in itertools.product(*stops.values())
    ]
    return [
        *(replace(free, **position) for position in positions),
        *(replace(each, data=data) for each in (free, Settings()) for data in DISTRIBUTIONS),
        *(PRESETS[name].settings for name in ("plane", "projection")),
    ]


def stops_around(opening: Settings) -> dict[str, list[float]]:
    return {name: sorted({*values, getattr(opening, name)}) for name, values in STOPS.items()}


def _described(settings: Settings, plan: AveragingPlan) -> dict[str, Any]:
    problem = {name: getattr(settings, name) for name in ("data", *STOPS)}
    sizes = {"batches": plan.n_batches, "batchSize": plan.recipe.batch_size, "k": plan.recipe.k}
    return problem | sizes | {"L": plan.recipe.grid.L}


def _checked_plan(settings: Settings) -> AveragingPlan:
    if settings.data not in DISTRIBUTIONS:
        raise InputError(
            f"Each phone draws its own data, so the lab has no use for a table. Use one of "
            f"{', '.join(DISTRIBUTIONS)} as the data."
        )
    for name, only in FIXED.items():
        if getattr(settings, name) != only:
            raise InputError(
                f"{name} is {getattr(settings, name)}, and the lab runs only {only}. Leave it out."
            )
    for name, usual in UNALTERED.items():
        if getattr(settings, name) != usual:
            raise InputError(
                f"A room runs the whole algorithm on data that is not altered. Leave --{name} "
                "out: the lab's Explore has a control for it."
            )
    if (settings.batch_size or 0) * settings.d > MOST_BATCH_NUMBERS:
        raise InputError(
            f"A batch of {settings.batch_size:,} points is too large for a phone. Use a "
            f"--batch-size of at most {MOST_BATCH_NUMBERS // settings.d:,}."
        )
    plan = prepare(settings).averaging
    most = MOST_WORK // (settings.d + POINT_OVERHEAD)
    if plan.samples > most:
        raise InputError(
            f"This needs {big_number(plan.samples)} samples a run, and at d = {settings.d} a phone "
            f"manages {big_number(most)}. Raise --tau or --rho, or lower --d."
        )
    return plan
