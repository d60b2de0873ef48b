"""A widget for any row of the settings table. The visit holds the value; widgets only show it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, count
from typing import Any

import streamlit as st

from replhalf_core.measurement.settings import AUTO, SETTINGS
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui.state import change, visit

OnChange = Callable[[Any], None]
_serial_numbers = count()


@dataclass
class _Widget:
    key: str
    #: The value that the browser has for it, and the texts among which it chose.
    showing: Any
    texts: tuple[str, ...]
    on_change: OnChange

    def report(self) -> None:
        # Streamlit forgets the value of a widget that was replaced, or that a run did not reach.
        value = st.session_state.get(self.key, self.showing)
        if _comparable(value) != _comparable(self.showing):
            self.on_change(value)
            self.showing = value


def _comparable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def open_widgets(page: str) -> None:
    """Begin a run. A widget belongs to one page, so another page starts with none."""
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
    widget = widgets.get(name)
    if not widget or (_comparable(widget.showing), widget.texts) != (_comparable(value), (*texts,)):
        key = f"{name}-{next(_serial_numbers)}"
        widget = widgets[name] = _Widget(key, value, (*texts,), on_change)
    widget.on_change = on_change
    return {"key": widget.key, start: value, "on_change": widget.report}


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
    name: str, labels: Mapping[str, str] | None = None, part: str = "setting"
) -> dict[str, Any]:
    setting, key = SETTINGS[name], f"{part}-{name}"
    value = getattr(visit().settings, setting.attribute)

    def report(new: Any) -> None:
        change(**{setting.attribute: new})

    if labels:
        binding = bound_choice(key, list(labels), value, report, format_func=labels.__getitem__)
    else:
        binding = bound(key, value, report)
    return {"label": setting.label, "help": setting.help, **binding}


def slider(name: str, hint: str, *, stops: Sequence[int] = (), label: str | None = None) -> None:
    """A box to type in over a slider, which moves among `stops` if given."""
    setting = SETTINGS[name]
    low, high = setting.kind(setting.low), setting.kind(setting.high)
    step, written = (1, "%d") if setting.kind is int else (0.01, "%g")
    limits: dict[str, Any] = {"min_value": low, "max_value": high, "step": step}
    labelled: dict[str, Any] = {"label": label or setting.label, "help": None}
    with st.container(key=f"control-{name}", gap=None):
        st.number_input(format=written, **limits, **_arguments(name, part="box") | labelled)
        sliding = _arguments(name) | labelled
        sliding["label_visibility"] = "collapsed"
        if stops:
            stops = sorted({*stops, sliding["value"]})
            st.select_slider(options=stops, **sliding)
        else:
            st.slider(**limits, **sliding)
        st.html(f'<p class="rh-hint" title="{escape(setting.help)}">{escape(hint)}</p>')


def choice(name: str, labels: Mapping[str, str]) -> None:
    st.selectbox(**_arguments(name, labels=labels))


def radio(name: str, labels: Mapping[str, str]) -> None:
    """For labels that a select box would clip."""
    st.radio(**_arguments(name, labels=labels))


def switch(name: str) -> None:
    st.toggle(**_arguments(name))


def whole_number(name: str) -> None:
    """A box for a whole number. Left empty, an optional one follows the plan."""
    setting = SETTINGS[name]
    if not setting.optional:
        st.number_input(min_value=int(setting.low), max_value=int(setting.high), **_arguments(name))
        return

    def report(text: str) -> None:
        try:
            change(**{setting.attribute: setting.parse(text.strip() or AUTO)})
        except InputError as error:
            visit().notices = [str(error)]

    # A number box can be emptied only if it is made empty, and its value can then fail to arrive.
    value = getattr(visit().settings, setting.attribute)
    st.text_input(
        setting.label,
        help=setting.help,
        placeholder="planned",
        **bound(f"setting-{name}", "" if value is None else str(value), report),
    )
