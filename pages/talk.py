"""Talk: write slides beside their preview, and take them away as one file."""

import streamlit as st

from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.ui import editor, preview
from replhalf_core.features.talk.ui.draft import keep_in_browser

st.html(editor.STYLE)
keep_in_browser()
st.subheader("Make the talk your own", anchor=False)
editor.show_starting_points()

writing, showing = st.columns([2, 3])
with writing:
    editor.show_text()
    preview.offer_markdown()

with showing:
    shown, download = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with shown:
        try:
            built = preview.built_talk()
        except TalkError as error:
            editor.show_mistake(error)
            st.stop()
        preview.show_preview(built)
    with download:
        preview.offer_talk(built)
        st.caption(
            "One file, for any browser, offline. In it, N opens your notes and P makes a PDF."
        )
