"""Trade-offs: each chart answers one question, first by prediction and then by counting."""

import streamlit as st

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.computing.findings import ADDITION
from replhalf_core.features.tradeoffs.pictures.slides import study_deck
from replhalf_core.features.tradeoffs.ui.views import STYLE, ChartView, fill_in, study_of
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui import state
from replhalf_core.ui.controls import sidebar
from replhalf_core.ui.presenter import present_button
from replhalf_core.ui.progress import progress
from replhalf_core.ui.text import plain, show_warnings
from replhalf_core.ui.work_bar import WorkBar, present_work

# A wider margin than the walkthrough's, so that more points can be counted while one watches.
OPENING = Settings(tau=0.5)

settings = sidebar(opening=OPENING)
study = study_of(settings)
with st.container(key="run-notices"):
    try:
        with progress("Planning on a pilot sample") as tick:
            base = study.plan(tick)
    except InputError as error:
        st.error(plain(str(error)))
        st.stop()

if state.visit().presenting:
    present_work(study, study_deck(study, base))
    st.stop()

st.html(STYLE)
bar = WorkBar(study)
with st.container(key="notices"):
    show_warnings(base.warnings)
    if settings != study.settings:
        st.info("This page plans L, k, B and the batch size itself, so your own are not used here.")
    if settings.rounding == Codebook.name:
        st.info(ADDITION)
with st.container(horizontal=True, wrap=False):
    st.markdown(
        "The promise: two labs get the identical model with chance at least 1 − ρ, and 95% of "
        "models have error within ε. Lines are predicted. Markers are measured, with 95% "
        "intervals.",
        width="stretch",
    )
    present_button()
if settings.data not in DISTRIBUTIONS:
    st.markdown(plain(data_sentence(base)))
views = [ChartView(study, chart) for chart in study.charts]
st.markdown(
    "A count is **kept** when agreement, known to within ±0.02 (or ±ρ, if that is less), and error "
    "both meet the promise. It is **missed** when one falls short, and **undecided** while too few "
    "pairs of labs have been counted to say."
)
st.markdown(plain(f"The charts start from this plan: {plan_sentence(base)}"))

fill_in(study, bar, views)
