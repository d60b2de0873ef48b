"""The two boxes that set one class against another, or against the rest."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from replhalf_core.ui.widgets import bound_choice

_THE_REST = ""


def class_boxes(
    purpose: str,
    names: Sequence[str],
    picked: tuple[str, ...],
    describe: Callable[[str], str],
    on_pick: Callable[[tuple[str, ...]], None],
) -> None:
    """A pick is two names, or one against the rest. `describe` gets "" for the rest."""
    first, second = (*picked, _THE_REST)[:2]

    def pick(*chosen: str) -> None:
        on_pick(tuple(name for name in chosen if name != _THE_REST))

    def pick_first(name: str) -> None:
        pick(name, first if name == second else second)

    binding = bound_choice(f"{purpose}-class", names, first, pick_first, format_func=describe)
    st.selectbox("Class", **binding)
    others = [*(name for name in names if name != first), _THE_REST]
    binding = bound_choice(
        f"{purpose}-against", others, second, partial(pick, first), format_func=describe
    )
    st.selectbox("Against", **binding)
