"""The lesson: eight short chapters, each a few steps in the player."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import streamlit as st

from replhalf_core.features.lesson.pictures import CHAPTER, CHAPTERS, chapter_stage
from replhalf_core.player.deck import Deck, Stage
from replhalf_core.runtime.workers import Tick
from replhalf_core.ui import state
from replhalf_core.ui.address import page_value, set_page_value
from replhalf_core.ui.jobs import outcome, watch
from replhalf_core.ui.player import show_player
from replhalf_core.ui.presenter import PRESENTER_HEIGHT, present_button
from replhalf_core.ui.text import show_warnings

LAST = len(CHAPTERS)
HOW_TO_READ = (
    "A quarter of an hour in all. To go on, press the → key or the player's Next step button "
    ":material/skip_next:."
)


def chapter_job(number: int, *, tick: Tick) -> Iterator[Stage]:
    yield chapter_stage(number, tick)


def open_chapter(number: int, at_end: bool = False) -> None:
    set_page_value(CHAPTER, number)
    st.session_state["entered-from-behind"] = number if at_end else None
    state.visit().notices = []


def show_footer(number: int) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        present_button()
        st.space("stretch")
        if number < LAST:
            label = f"Skip to chapter {number + 1}"
            st.button(label, on_click=open_chapter, args=(number + 1,), type="tertiary")
        else:
            st.page_link("pages/walkthrough.py", label="Now run it yourself")


def show_chapter(number: int, stage: Stage, *, presenting: bool) -> None:
    show_player(
        Deck(f"Chapter {number}: {stage.title}", [stage]),
        key=f"chapter-{number}",
        height=PRESENTER_HEIGHT if presenting else "max(30rem, 100vh - 9rem)",
        presenter=presenting,
        stage_in_url=True,
        at_end=st.session_state.get("entered-from-behind") == number,
        on_start=partial(open_chapter, number - 1, at_end=True) if number > 1 else None,
        on_end=partial(open_chapter, number + 1) if number < LAST else None,
    )


visit, number = state.visit(), page_value(CHAPTER, 1)
with st.container(key="run-notices"):
    show_warnings(visit.notices)
    stage = outcome(watch(chapter_job, number), "Running this chapter's experiments")

with st.container(gap="xsmall"):
    if not visit.presenting:
        with st.container(horizontal=True, gap="xsmall"):
            for each, chapter in CHAPTERS.items():
                kind: Literal["primary", "secondary"] = "primary" if each == number else "secondary"
                label = f"{each} {chapter.name}"
                st.button(label, on_click=open_chapter, args=(each,), type=kind, width="stretch")
        if number == 1:
            st.markdown(HOW_TO_READ)
    # The last chapter stays until the next is ready, and keeps a clicker's presses for it.
    if stage:
        st.session_state["chapter-shown"] = number, stage
    if shown := st.session_state.get("chapter-shown"):
        show_chapter(*shown, presenting=visit.presenting)
    if not visit.presenting:
        show_footer(number)
