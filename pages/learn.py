"""The lesson: eight short chapters, each a few steps in the player."""

from functools import partial
from typing import Literal

import streamlit as st

from replhalf_core.features.lesson.pictures import CHAPTER, CHAPTERS, SCRIPTS, chapter_stage
from replhalf_core.features.lesson.pictures.symbols import SYMBOLS
from replhalf_core.features.lesson.pictures.theorem import BIBTEX
from replhalf_core.player.deck import Deck
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui import state
from replhalf_core.ui.player import show_player
from replhalf_core.ui.progress import progress
from replhalf_core.ui.state import present
from replhalf_core.ui.text import show_warnings

LAST = len(CHAPTERS)
HOW_TO_READ = (
    "Ten minutes in all. To go on, press the → key or the player's Next step button "
    ":material/skip_next:."
)


def open_chapter(number: int, at_end: bool = False) -> None:
    st.session_state["chapter"] = (number, at_end)


def show_footer(number: int) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.button("Present", on_click=present, args=(True,))
        with st.popover("Symbols so far"):
            for symbol, meaning, explained_in in SYMBOLS:
                if explained_in <= number:
                    st.markdown(f"**{symbol}**: {meaning} (chapter {explained_in})")
        st.space("stretch")
        if number > 1:
            st.button("Previous chapter", on_click=open_chapter, args=(number - 1,))
        if number < LAST:
            label = f"Next chapter: {CHAPTERS[number + 1].title}"
            st.button(label, on_click=open_chapter, args=(number + 1,))
        else:
            with st.popover("Cite the paper"):
                st.code(BIBTEX, language=None, wrap_lines=True)
            st.page_link("pages/walkthrough.py", label="Now watch a whole run")


visit = state.visit()
with st.container(key="run-notices"):
    if "chapter" not in st.session_state:
        try:
            open_chapter(CHAPTER.parse(st.query_params.get(CHAPTER.name, "1")))
        except InputError as error:
            open_chapter(1)
            show_warnings([f"A value in this link was not used: {error}"])
    number, at_end = st.session_state["chapter"]
    with progress("Running this chapter's experiments") as tick:
        stage = chapter_stage(number, tick)

st.query_params[CHAPTER.name] = str(number)
if visit.presenting:
    st.query_params[state.PRESENT.name] = state.PRESENT.spell(True)
else:
    st.query_params.pop(state.PRESENT.name, None)

with st.container(gap="xsmall"):
    if not visit.presenting:
        with st.container(horizontal=True, gap="xsmall"):
            for each, chapter in CHAPTERS.items():
                look: Literal["primary", "secondary"] = "primary" if each == number else "secondary"
                label = f"{each} {chapter.name}"
                st.button(label, on_click=open_chapter, args=(each,), type=look, width="stretch")
        if number == 1:
            st.markdown(HOW_TO_READ)
    show_player(
        Deck(f"Chapter {number}: {stage.title}", [stage]),
        key=f"chapter-{number}",
        height="calc(100vh - 3.8rem)" if visit.presenting else "max(30rem, 100vh - 9rem)",
        presenter=visit.presenting,
        at_end=at_end,
        scripts=SCRIPTS,
        on_start=partial(open_chapter, number - 1, at_end=True) if number > 1 else None,
        on_end=partial(open_chapter, number + 1) if number < LAST else None,
    )
    if visit.presenting:
        st.button("Leave", key="leave", on_click=present, args=(False,), type="tertiary")
    else:
        show_footer(number)
