"""Labs with different data get the same model, and how often that really happens."""

import streamlit as st

from replhalf_core.features.walkthrough.ui.heading import show_heading
from replhalf_core.features.walkthrough.ui.scene import show_scene
from replhalf_core.ui import state
from replhalf_core.ui.controls import page_settings

settings, visit = page_settings(), state.visit()
with st.container(key="screen", gap="xsmall"):
    heading = st.container(
        key="heading", horizontal=True, vertical_alignment="center", gap="xsmall"
    )
    show_scene(settings)  # First, so that its job begins at once.
menu = show_heading(heading, settings)
if menu:
    from replhalf_core.features.talk.ui.menu import talk_menu

    with menu:
        talk_menu(settings, visit.pair if visit.has_pair else None)
