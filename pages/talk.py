"""Talk: write slides beside their preview, and take them away as one file."""

import streamlit as st

from replhalf_core.features.talk.ui.editor import HELP, show_editor

st.subheader("Build your own talk", anchor=False)
st.markdown(
    "Edit the text, and download one file that plays in any browser, offline. In it, **N** opens "
    "your notes and **P** saves a PDF. This browser keeps your draft."
)
show_editor()
with st.expander("How to write it"):
    st.markdown(HELP)
