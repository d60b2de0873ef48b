"""Trade-offs: each chart answers one question, first by prediction and then by counting."""

import streamlit as st

from replhalf_core.features.tradeoffs.computing.study import run_study
from replhalf_core.features.tradeoffs.pictures.slides import study_deck
from replhalf_core.features.tradeoffs.ui.views import Views, study_of
from replhalf_core.features.walkthrough.ui.scene import show_map
from replhalf_core.measurement.settings import Settings
from replhalf_core.ui import state
from replhalf_core.ui.charts import preload_charts
from replhalf_core.ui.controls import sidebar, the_problem_alone
from replhalf_core.ui.presenter import present_button
from replhalf_core.ui.work_bar import WorkBar, present_work

# A wider margin than the walkthrough's, so that more points can be counted while one watches.
OPENING = Settings(tau=0.5)

preload_charts()
start = study_of(the_problem_alone(sidebar(opening=OPENING)))
if state.visit().presenting:
    present_work(run_study, start, study_deck)
    st.stop()

bar = WorkBar()
with st.container(horizontal=True, wrap=False):
    st.markdown(
        "The promise: two labs get the identical model with chance at least 1 − ρ, and 95% of "
        "models have error within ε. Lines are predicted. Markers are measured, with 95% "
        "intervals.",
        width="stretch",
    )
    present_button()
views = Views(start, show_map)
bar.follow(run_study, start, views.draw, views.places)
