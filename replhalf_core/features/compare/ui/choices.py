"""The budget and the ticked learners. Both last for the visit, and are in the page's link."""

from functools import partial
from typing import Any

import streamlit as st

from replhalf_core.features.compare.computing.entries import ENTRIES
from replhalf_core.features.compare.computing.search import BUDGETS
from replhalf_core.measurement.settings import Setting
from replhalf_core.runtime.formatting import big_number
from replhalf_core.ui import widgets
from replhalf_core.ui.address import page_value, set_page_value

_NONE = "none"


class _Several(Setting):
    """Any of its choices, with commas between."""

    @property
    def allowed(self) -> str:
        return f"any of {', '.join(self.choices or ())}, with commas between"

    def checked(self, value: object) -> Any:
        names, known = set(str(value).split(",")) - {_NONE}, self.choices or {}
        if names - known.keys():
            raise self._refusal(value)
        return tuple(name for name in known if name in names)

    def spell(self, value: Any) -> str:
        return ",".join(value) or _NONE


_BUDGET = Setting(
    "budget",
    str,
    "Budget: samples per lab",
    "The largest size that is counted. A larger budget also allows slower learners, and can take "
    "minutes.",
    choices={str(budget): big_number(budget) for budget in BUDGETS},
)
_LEARNERS = _Several(
    "learners", str, "Learners", "", choices={name: each.title for name, each in ENTRIES.items()}
)


def read_choices() -> tuple[tuple[str, ...], int]:
    return page_value(_LEARNERS, tuple(ENTRIES)), int(page_value(_BUDGET, BUDGETS[0]))


def show_choices(learners: tuple[str, ...], budget: int) -> None:
    def set_ticked(name: str, is_ticked: bool) -> None:
        # Read afresh, because several ticks may arrive in one rerun.
        ticked = {each: each in read_choices()[0] for each in ENTRIES} | {name: is_ticked}
        set_page_value(_LEARNERS, [each for each in ENTRIES if ticked[each]])

    set_budget = partial(set_page_value, _BUDGET)
    st.selectbox(
        _BUDGET.label,
        help=_BUDGET.help,
        width=190,
        **widgets.bound_choice("budget", BUDGETS, budget, set_budget, format_func=big_number),
    )
    with st.popover(f"Learners: {len(learners)} of {len(ENTRIES)}", key="learners"):
        for name, entry in ENTRIES.items():
            binding = widgets.bound(f"tick-{name}", name in learners, partial(set_ticked, name))
            st.checkbox(entry.title, **binding)
