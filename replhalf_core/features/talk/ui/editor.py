"""The Talk page's text box, and the ways to fill it."""

from functools import partial
from pathlib import Path

import streamlit as st

from replhalf_core.features.talk.computing.files import IMAGES
from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.computing.script import decoded
from replhalf_core.features.talk.computing.shows import KINDS
from replhalf_core.features.talk.templates import TEMPLATES, template
from replhalf_core.features.talk.ui.draft import draft
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound

STYLE = Path(__file__).with_name("page.css")
_FILES = "talk-files"
_HELP = f"""
`---` starts a slide, and `# A line like this` is its headline. `<!-- Notes go here. -->`
Write `$\\rho$` for mathematics, and `![A plot](plot.png)` for an image that you have uploaded.

A block like this shows one of the app's pictures:
````
```replhalf
show: walkthrough
preset: digits
stage: rounding
```
````
`show` is one of {", ".join(f"`{kind}`" for kind in KINDS)}. Any setting may follow, such as
`d: 10`. Or explore on the Walkthrough page, and press **Add to my talk** there.
"""


def _take_files() -> None:
    """Moves the uploads into the draft, which outlasts a visit to another page."""
    current = draft()
    for file in st.session_state[_FILES]:
        if file.file_id in current.taken:
            continue
        current.taken.add(file.file_id)
        if not file.name.lower().endswith(".md"):
            current.images[file.name] = file.getvalue()
            continue
        try:
            current.replace(decoded(file.getvalue()))
        except TalkError as error:
            st.toast(plain(f"{file.name} was not opened. {error}"), duration="infinite")


def show_starting_points() -> None:
    current = draft()
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("Start from", width="content")
        for minutes, name in TEMPLATES.items():
            st.button(
                f"{minutes} min", help=name, on_click=current.replace, args=[template(minutes)]
            )
        with st.popover("Upload"):
            st.file_uploader(
                "A talk's Markdown, or images for it",
                ["md", *IMAGES],
                accept_multiple_files=True,
                key=_FILES,
                on_change=_take_files,
            )
            if current.images:
                st.caption(plain(f"Images: {', '.join(current.images)}"))
        with st.popover("How to write it"):
            st.markdown(_HELP)
        if current.replaced is not None:
            st.button("Undo", help="Bring back the text that was replaced.", on_click=current.undo)


def show_text() -> None:
    current = draft()
    binding = bound("talk-markdown", current.text, partial(setattr, current, "text"))
    with st.container(key="talk-text"):
        st.text_area("The talk's Markdown", height=460, label_visibility="collapsed", **binding)


def show_mistake(error: TalkError) -> None:
    """With the lines around it, since the text box has no numbers."""
    st.error(plain(str(error)))
    lines = list(enumerate(draft().text.split("\n"), 1))[max(0, error.line - 4) : error.line + 2]
    marked = (
        f"{'→' if number == error.line else ' '} {number:>3}  {text}" for number, text in lines
    )
    st.code("\n".join(marked), language=None)
