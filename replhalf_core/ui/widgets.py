"""A widget for any row of the settings table. The visit holds the value; widgets only show it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, count
from typing import Any

import numpy as np
import streamlit as st

from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.ui.state import change, visit

OnChange = Callable[[Any], None]
_serial_numbers = count()


@dataclass
class _Widget:
    key: str
    #: The value that the browser has for it, and the texts among which it chose.
    showing: Any
    texts: tuple[str, ...]


def reset_on_new_page(page: str) -> None:
    """A widget belongs to one page, so another page starts with none."""
    if st.session_state.get("page") != page:
        st.session_state["page"], st.session_state["widgets"] = page, {}


def bound(
    name: str, value: Any, on_change: OnChange, start: str = "value", *, texts: Sequence[str] = ()
) -> dict[str, Any]:
    """The arguments that make a widget show `value`, given in `start`, and report a new one.

    A value that the visitor did not put there gets a new widget. Every change in the browser
    reports all widgets, so with the old one, a value already replaced would come back as a choice.
    New `texts` of its options get a new widget too, because the browser reports the text.
    """
    widgets: dict[str, _Widget] = st.session_state["widgets"]
    if name not in widgets or (widgets[name].showing, widgets[name].texts) != (value, (*texts,)):
        widgets[name] = _Widget(f"{name}-{next(_serial_numbers)}", value, (*texts,))
    widget = widgets[name]

    def report() -> None:
        # Streamlit forgets a replaced widget's value, and takes a late echo of it for a change.
        if st.session_state[widget.key] != widget.showing:
            widget.showing = st.session_state[widget.key]
            on_change(widget.showing)

    return {"key": widget.key, start: value, "on_change": report}


def bound_choice(
    name: str,
    options: Sequence[Any],
    value: Any,
    on_change: OnChange,
    *,
    format_func: Callable[[Any], str] | None = None,
) -> dict[str, Any]:
    """`bound`, for a select box or a radio. None chooses nothing.

    Give `format_func` here and not to the widget, so that the choice outlives a change of texts.
    """
    texts = _distinct(map(format_func or str, options))
    binding = bound(name, value, on_change, start="index", texts=texts)
    if format_func:
        binding["format_func"] = dict(zip(options, texts, strict=True)).get
    return binding | {"options": options, "index": None if value is None else options.index(value)}


def _distinct(texts: Iterable[str]) -> list[str]:
    """Two options with one text could not be told apart, so the later one gets a number."""
    found: dict[str, None] = {}
    for text in texts:
        numbered = chain([text], (f"{text} #{number}" for number in count(2)))
        found[next(each for each in numbered if each not in found)] = None
    return list(found)


def _arguments(
    name: str, shown: Any = None, labels: Mapping[str, str] | None = None, part: str = "setting"
) -> dict[str, Any]:
    setting, key = SETTINGS[name], f"{part}-{name}"
    value = getattr(visit().settings, setting.attribute) if shown is None else shown

    def report(new: Any) -> None:
        change(**{setting.attribute: new})

    if labels:
        binding = bound_choice(key, list(labels), value, report, format_func=labels.__getitem__)
    else:
        binding = bound(key, value, report)
    return {"label": setting.label, "help": setting.help, **binding}


def slider(
    name: str,
    hint: str,
    shown: float | None = None,
    *,
    stops: Sequence[int] = (),
    band: tuple[float, float] | None = None,
    band_note: str = "",
    label: str | None = None,
) -> None:
    """A box to type in over a slider, which moves among `stops` if given and may mark a `band`."""
    setting = SETTINGS[name]
    low, high = setting.kind(setting.low), setting.kind(setting.high)
    step, written = (1, "%d") if setting.kind is int else (0.01, "%g")
    limits: dict[str, Any] = {"min_value": low, "max_value": high, "step": step}
    labelled: dict[str, Any] = {"label": label or setting.label, "help": None}
    with st.container(key=f"control-{name}", gap=None):
        st.number_input(format=written, **limits, **_arguments(name, shown, part="box") | labelled)
        sliding = _arguments(name, shown) | labelled
        sliding["label_visibility"] = "collapsed"
        if stops:
            stops = sorted({*stops, sliding["value"]})
            st.select_slider(options=stops, **sliding)
        else:
            st.slider(**limits, **sliding)
        mark = ""
        if band:
            scale = stops or (low, high)
            start, end = np.interp(band, scale, np.linspace(0, 1, len(scale)))
            mark = f'<i class="rh-band"><i style="left:{start:.1%};right:{1 - end:.1%}"></i></i>'
        note = f'<span class="{"rh-good" if band else ""}">{escape(band_note)}</span>'
        st.html(f'<p class="rh-hint" title="{escape(setting.help)}">{mark}{escape(hint)}{note}</p>')


def choice(name: str, labels: Mapping[str, str]) -> None:
    st.selectbox(**_arguments(name, labels=labels))


def radio(name: str, labels: Mapping[str, str]) -> None:
    """For labels that a select box would clip."""
    st.radio(**_arguments(name, labels=labels))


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
