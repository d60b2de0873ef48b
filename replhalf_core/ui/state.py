"""What one visitor has chosen. It is read from the URL once, and written back on every change."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table import Table
from replhalf_core.measurement.presets import PRESET
from replhalf_core.measurement.settings import (
    PAIR,
    PLAN_VALUES,
    SETTINGS,
    STAGES,
    Setting,
    Settings,
)
from replhalf_core.measurement.sharing import read_link, read_value
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.errors import InputError

PRESENT = Setting("present", bool, "Present", "Only the player and the count, in large type.")
_STAGE = Setting("stage", str, "Stage", "Where the player opens.", choices={s: s for s in STAGES})
# A change to any of these makes another problem, which calls for another plan.
_PROBLEM_VALUES = {"d", "tau", "eps", "rho", "data", "classes", "jitter", "learner", "rounding"}


@dataclass
class Visit:
    settings: Settings
    pair: int = 0
    presenting: bool = False
    #: Whether the settings were chosen, by a link or a control. If not, a page may pick its own.
    chosen: bool = False
    #: The plan's values that the visitor set by hand. Those from a link or a preset are dropped
    #: when the problem changes.
    by_hand: set[str] = field(default_factory=set)
    #: The visitor's table, which is kept while other data is shown.
    table: Table | None = None
    #: Problems to show until the next change.
    notices: list[str] = field(default_factory=list)
    #: What was last put in the URL.
    written: dict[str, str] = field(default_factory=dict)


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _from_url(st.query_params.to_dict())
    current: Visit = st.session_state["visit"]
    return current


def _from_url(parameters: dict[str, str]) -> Visit:
    link = read_link(parameters)
    chosen = any(name in parameters for name in (*SETTINGS, PRESET.name))
    opened = Visit(link.settings, link.pair, chosen=chosen)
    problems = list(link.problems)
    opened.presenting = read_value(PRESENT, parameters, False, problems)
    read_value(_STAGE, parameters, None, problems)  # The player itself opens on a good one.
    opened.notices = [f"A value in this link was not used: {problem}" for problem in problems]
    return opened


def change(**values: Any) -> None:
    """Change some settings, as a control does."""
    current = visit()
    if _PROBLEM_VALUES & values.keys():
        values = {name: None for name in PLAN_VALUES if name not in current.by_hand} | values
        current.pair = 0
    if "data" in values:
        table = current.table if values["data"] == OWN else None
        values = {"classes": None, "table": table} | values
    if values.get("batches") is not None:
        values["samples"] = None
    try:
        current.settings, current.notices = replace(current.settings, **values), []
    except InputError as error:
        current.notices = [str(error)]
        return
    current.chosen = True
    current.by_hand |= values.keys()
    current.by_hand &= {name for name in PLAN_VALUES if getattr(current.settings, name) is not None}


def start_from(settings: Settings) -> None:
    """Replace all the settings, as a preset does."""
    current = visit()
    current.settings, current.pair, current.chosen = settings, 0, True
    current.by_hand, current.notices = set(), []


def use_table(table: Table) -> None:
    """Make every page work on this table. Handing over the same one again changes nothing."""
    current = visit()
    if table != current.table:
        current.table = table
        change(data=OWN)


def present(presenting: bool) -> None:
    visit().presenting = presenting


def write_url() -> None:
    current = visit()
    wanted = current.settings.spelled() | {PAIR.name: str(current.pair)}
    if current.presenting:
        wanted[PRESENT.name] = PRESENT.spell(True)
    present = st.query_params.to_dict()
    others = {name: present[name] for name in present.keys() - {PRESET.name, PRESENT.name}}
    # The browser may have sent `present` before our last write reached it.
    if others | wanted != present or wanted != current.written:
        st.query_params.from_dict(wanted | others | wanted)
        current.written = wanted


def theme() -> Theme:
    return "dark" if st.context.theme.type == "dark" else "light"
