"""A widget for any row of the settings table. The visit holds the value; widgets only show it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import streamlit as st

from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.ui.state import change, visit

OnChange = Callable[[Any], None]
_serial_numbers = count()


@dataclass
class _Widget:
    key: str
    #: The value that the browser has for it.
    showing: Any


def turn_to(page: str) -> None:
    """A widget belongs to one page, so another page starts with none."""
    if st.session_state.get("page") != page:
        st.session_state["page"], st.session_state["widgets"] = page, {}


def bound(name: str, value: Any, on_change: OnChange, start: str = "value") -> dict[str, Any]:
    """The arguments that make a widget show `value`, given in `start`, and report a new one.

    A value that the visitor did not put there gets a new widget. Every change in the browser
    reports all widgets, so with the old one, a value already replaced would come back as a choice.
    """
    widgets: dict[str, _Widget] = st.session_state["widgets"]
    if name not in widgets or widgets[name].showing != value:
        widgets[name] = _Widget(f"{name}-{next(_serial_numbers)}", value)
    widget = widgets[name]

    def report() -> None:
        widget.showing = st.session_state[widget.key]
        on_change(widget.showing)

    return {"key": widget.key, start: value, "on_change": report}


def bound_choice(
    name: str, options: Sequence[Any], value: Any, on_change: OnChange
) -> dict[str, Any]:
    """`bound`, for a select box or a radio. None chooses nothing."""
    index = None if value is None else options.index(value)
    return bound(name, value, on_change, start="index") | {"options": options, "index": index}


def _arguments(name: str, shown: Any = None, among: Sequence[str] = ()) -> dict[str, Any]:
    setting, key = SETTINGS[name], f"setting-{name}"
    value = getattr(visit().settings, setting.attribute) if shown is None else shown

    def report(new: Any) -> None:
        change(**{setting.attribute: new})

    binding = bound_choice(key, among, value, report) if among else bound(key, value, report)
    return {"label": setting.label, "help": setting.help, **binding}


def slider(name: str, shown: float | None = None, **options: Any) -> None:
    setting = SETTINGS[name]
    low, high = setting.kind(setting.low), setting.kind(setting.high)
    step = 1 if setting.kind is int else 0.01
    st.slider(min_value=low, max_value=high, step=step, **_arguments(name, shown) | options)


def choice(name: str, labels: Mapping[str, str]) -> None:
    st.selectbox(format_func=labels.__getitem__, **_arguments(name, among=list(labels)))


def switch(name: str) -> None:
    st.toggle(**_arguments(name))


def whole_number(name: str, planned: int | None = None) -> None:
    """A box for a whole number. Left empty, an optional one follows the plan."""
    setting, arguments = SETTINGS[name], _arguments(name)
    if setting.optional:  # Only a box whose default is None can be emptied.
        st.session_state.setdefault(arguments["key"], arguments["value"])
        arguments["value"] = None
    st.number_input(
        min_value=int(setting.low),
        max_value=int(setting.high),
        placeholder=None if planned is None else f"planned: {planned:,}",
        **arguments,
    )
