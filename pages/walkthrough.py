"""Two labs with different data get the same model, and how often that really happens."""

import streamlit as st

from replhalf_core.features.talk.ui.adding import add_to_talk
from replhalf_core.features.talk.ui.export import talk_export
from replhalf_core.features.walkthrough.ui.counting import CountView
from replhalf_core.features.walkthrough.ui.heading import show_heading
from replhalf_core.features.walkthrough.ui.picture import (
    pair_to_show,
    show_picture,
    stage_on_screen,
)
from replhalf_core.features.walkthrough.ui.sizing import runnable
from replhalf_core.features.walkthrough.ui.toolbar import show_toolbar
from replhalf_core.runtime.workers import take_turn
from replhalf_core.ui import state
from replhalf_core.ui.controls import planned_sidebar
from replhalf_core.ui.progress import interruptible
from replhalf_core.ui.text import show_warnings

visit = state.visit()
with st.container(key="screen", gap="xsmall"):
    show_heading(visit.presenting)
    take_turn(interruptible)
    planned = planned_sidebar()
    # One container whatever it holds, so that the player below keeps its place.
    notices = st.container(key="run-notices", gap="xsmall")
    with notices:
        experiment = runnable(planned)
        show_warnings(experiment.warnings)
    with st.container(key="stage", horizontal=True):
        picture, figures = st.container(key="picture"), st.container(key="figures", gap="xsmall")

pair = pair_to_show(experiment)
with figures:
    count = CountView(experiment, pair, details=not visit.presenting)
    if not visit.presenting:
        with show_toolbar(experiment, count):
            add_to_talk(experiment, pair, stage_on_screen())
            with st.expander("Export a talk"):
                talk_export(experiment, pair)
show_picture(experiment, pair, picture, notices)
count.count()
