"""Two independent samples become one halfspace, and how often that really happens."""

from html import escape

import streamlit as st

from replhalf_core.features.talk.ui.export import talk_export
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.features.walkthrough.ui.counting import show_count
from replhalf_core.features.walkthrough.ui.sizing import runnable
from replhalf_core.features.walkthrough.ui.toolbar import picked_coordinates, show_toolbar
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.ui import state
from replhalf_core.ui.controls import current_preset, planned_sidebar
from replhalf_core.ui.player import show_player
from replhalf_core.ui.progress import progress
from replhalf_core.ui.text import show_warnings

visit = state.visit()
planned = planned_sidebar()
# One container whatever it holds, so that the player below keeps its place.
with st.container(key="run-notices"):
    experiment = runnable(planned)
    show_warnings(experiment.warnings)
    with progress("Solving the batches of both runs", 2 * experiment.plan.samples) as tick:
        trace = trace_pair(experiment, visit.pair, tick)

picture, figures = st.columns([3.2, 1] if visit.presenting else [2.45, 1], gap="small")
with picture, st.container(gap="xsmall"):
    if not visit.presenting:
        preset = current_preset()
        lesson = PRESETS[preset].lesson if preset else "Two samples, one shared seed: one model?"
        st.html(f'<p class="rh-lesson"><b>Pair {visit.pair}.</b> {escape(lesson)}</p>')
    show_player(
        walkthrough_deck(trace, picked_coordinates(trace.recipe.k)),
        key="walkthrough",
        height="calc(100vh - 1.5rem)" if visit.presenting else "max(30rem, 100vh - 9.2rem)",
        presenter=visit.presenting,
        stage_in_url=True,
        autoplay=not visit.presenting,
    )
    if not visit.presenting:
        st.html(f'<p class="rh-plan"><b>Plan.</b> {escape(plan_sentence(experiment))}</p>')
        show_toolbar(experiment, visit.pair, lambda: talk_export(experiment, visit.pair))
        st.html(f'<p class="rh-plan"><b>Data.</b> {escape(data_sentence(experiment))}</p>')

with figures:
    count = st.container(gap="xsmall")
    with count:
        show_count(experiment, visit.pair, details=not visit.presenting)
