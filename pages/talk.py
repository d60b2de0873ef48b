"""Talk: write slides beside their preview, and take them away as one file."""

import streamlit as st

from replhalf_core.features.talk.computing.mistakes import TalkError
from replhalf_core.features.talk.ui import editor, preview
from replhalf_core.features.talk.ui.draft import keep_in_browser

st.html(editor.STYLE)
keep_in_browser()
st.subheader("Build your own talk", anchor=False)
st.markdown(
    "Edit the text, and download one file that plays in any browser, offline. In it, **N** opens "
    "your notes and **P** saves a PDF."
)
editor.show_starting_points()

writing, showing = st.columns(2)
with writing:
    editor.show_text()
    with st.container(horizontal=True):
        # Leaving the text box is what sends it, so the button has nothing more to do.
        st.button("Update the preview")
        preview.offer_markdown()

with showing:
    shown, download = st.container(), st.empty()
    try:
        built = preview.built_talk(bar=download)
    except TalkError as error:
        with shown:
            editor.show_mistake(error)
        st.stop()
    with shown:
        preview.show_preview(built)
    with download:
        preview.offer_talk(built)
