"""What one visitor has chosen. `address.py` keeps it in step with the browser's address."""

from collections import defaultdict
from collections.abc import Mapping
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
    Setting,
    Settings,
)
from replhalf_core.measurement.sharing import FULL, read_link, read_value
from replhalf_core.mechanisms.catalogue import settings_of_other_roundings
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui.visit import visit as own_visit

PRESENT = Setting("present", bool, "Present", "Only the pictures, in large type. Escape leaves.")
#: The URL parameters that every page shares.
SHARED_NAMES = (*SETTINGS, PAIR.name, PRESET.name, PRESENT.name, FULL.name)
# A change to any of these makes another problem, which calls for another plan.
_PROBLEM_VALUES = {"d", "tau", "eps", "rho", "data", "classes", "jitter", "learner", "rounding"}
_SIZE_VALUES = {"batches", "batch_size", "samples"}
_LOST_TABLE = (
    "Your table is no longer loaded: it is never stored, so a reload or another tab starts "
    "without it. Upload it again on the Your data page."
)


@dataclass
class Visit:
    settings: Settings = field(default_factory=Settings)
    pair: int = 0
    #: False while a preset is still to open on a pair that shows its lesson.
    has_pair: bool = False
    presenting: bool = False
    #: Whether to run a plan that is too long to be run unasked.
    in_full: bool = False
    #: Whether the settings were chosen, by a link or a control. If not, a page may pick its own.
    chosen: bool = False
    #: The plan's values that the visitor set by hand. Those from a link or a preset are dropped
    #: when the problem changes.
    by_hand: set[str] = field(default_factory=set)
    #: The visitor's table, which is kept while other data is shown.
    table: Table | None = None
    #: Problems to show until the next change.
    notices: list[str] = field(default_factory=list)
    #: The page that is showing, and each page's own choices as its link spells them.
    page: str | None = None
    page_values: dict[str | None, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    #: The parameters of the link that opened this page, which a page may yet claim as its own.
    unclaimed: dict[str, str] = field(default_factory=dict)

    def follow(self, parameters: Mapping[str, str]) -> None:
        """Become what a link says."""
        is_lost = parameters.get("data") == OWN and self.table is None
        usable = {name: text for name, text in parameters.items() if not is_lost or name != "data"}
        link = read_link(usable, table=self.table)
        problems = list(link.problems)
        self.settings, self.pair, self.has_pair = link.settings, link.pair, PAIR.name in parameters
        self.chosen = any(name in parameters for name in (*SETTINGS, PRESET.name, PAIR.name))
        self.presenting = read_value(PRESENT, parameters, False, problems)
        self.in_full = read_value(FULL, parameters, False, problems)
        self.by_hand, self.unclaimed, self.page_values[self.page] = set(), dict(parameters), {}
        self.notices = [_LOST_TABLE] * is_lost + [unused_in_link(each) for each in problems]

    def spelled(self) -> dict[str, str]:
        """The inverse of `follow`. Settings that nobody chose are left out."""
        parameters = {}
        if self.chosen:
            parameters = self.settings.spelled()
        if self.chosen and self.has_pair:
            parameters[PAIR.name] = str(self.pair)
        switches = ((FULL, self.in_full), (PRESENT, self.presenting))
        parameters |= {switch.name: switch.spell(True) for switch, is_on in switches if is_on}
        return parameters | self.page_values[self.page]


def visit() -> Visit:
    current: Visit = st.session_state.setdefault("visit", Visit())
    return current


def unused_in_link(problem: object) -> str:
    return f"A value in this link was not used: {problem}"


def change(**values: Any) -> None:
    """Change some settings, as a control does."""
    current = visit()
    if (_PROBLEM_VALUES | _SIZE_VALUES) & values.keys():
        current.in_full = False
    if _PROBLEM_VALUES & values.keys():
        values = {name: None for name in PLAN_VALUES if name not in current.by_hand} | values
        current.pair = 0
    if "rounding" in values:  # A grid has no blocks, and a codebook no L.
        values |= dict.fromkeys(settings_of_other_roundings(values["rounding"]))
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
    current.chosen = current.has_pair = True
    current.by_hand |= values.keys()
    current.by_hand &= {name for name in PLAN_VALUES if getattr(current.settings, name) is not None}


def start_from(settings: Settings) -> None:
    """Replace all the settings, as a preset does."""
    current = visit()
    current.settings, current.chosen, current.in_full = settings, True, False
    current.pair, current.has_pair, current.by_hand, current.notices = 0, False, set(), []


def use_table(table: Table) -> None:
    """Make every page work on this table. Handing over the same one again changes nothing."""
    current = visit()
    if table != current.table:
        current.table = own_visit().table = table
        change(data=OWN)


def drop_table() -> None:
    """Forget the visitor's table. A page that was showing it goes back to the usual data."""
    current = visit()
    current.table = own_visit().table = None
    if current.settings.data == OWN:
        change(data=Settings().data)


def present(presenting: bool) -> None:
    visit().presenting = presenting


def theme() -> Theme:
    return "dark" if st.context.theme.type == "dark" else "light"
