"""Bring a table or draw one, and learn whether it would replicate."""

from functools import partial

import streamlit as st

from replhalf_core.data.catalogue import OWN
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.own_data.ui.drawing import pick_by_drawing
from replhalf_core.features.own_data.ui.exchange import offer_model, use_model
from replhalf_core.features.own_data.ui.findings import preload_charts, show_margin, show_two_labs
from replhalf_core.features.own_data.ui.picking import pick_from_file
from replhalf_core.features.own_data.ui.session import workspace
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.features.walkthrough.ui.counting import show_count
from replhalf_core.features.walkthrough.ui.sizing import runnable
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.ui import state
from replhalf_core.ui.controls import planned_sidebar, sidebar
from replhalf_core.ui.player import show_player
from replhalf_core.ui.progress import progress
from replhalf_core.ui.text import show_warnings
from replhalf_core.ui.widgets import bound

visit, mine = state.visit(), workspace()
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("Would it replicate on your data?", anchor=False)
    st.segmented_control(
        "Where the data comes from",
        [False, True],
        format_func=lambda drawing: "Draw points" if drawing else "Upload a file",
        required=True,
        label_visibility="collapsed",
        **bound("own-source", mine.drawing, partial(setattr, mine, "drawing"), start="default"),
    )
left, right = st.columns(2, gap="medium")
beside, verdict = right.container(), right.container(key="own-verdict")
source = (pick_by_drawing if mine.drawing else pick_from_file)(left, beside)
# Laid out first, so that the exchange keeps its place with or without a table.
margin, two_labs, run, exchange = (st.container() for _ in range(4))
exchange.subheader("Exchange models with another lab", anchor=False)
our_model = exchange.container()

if source is not None:
    state.use_table(source.table)
if source is None or visit.settings.data != OWN:
    sidebar(hide=["preset"])
    if source is not None:
        verdict.info("The sidebar has other data selected, and every page is showing that.")
        verdict.button("Use my data again", on_click=state.change, kwargs={"data": OWN})
    with exchange:
        use_model(None, source)
    preload_charts()
    st.stop()

with margin:
    with st.spinner("Looking for the widest margin"):
        population = TablePopulation(source.table, visit.settings.tau, visit.settings.jitter)
    show_margin(population)
    planned = planned_sidebar(hide=["preset"])

with two_labs:
    st.subheader("Would two labs get the same model?", anchor=False)
    show_two_labs(planned, verdict)

with run:
    st.subheader("The algorithm at work on it", anchor=False)
    with st.container():
        experiment = runnable(planned)
        st.markdown(
            f"Here and on every other page, your {len(source.table.labels):,} rows are the "
            f"population, and each run draws {experiment.plan.samples:,} of them **with "
            f"replacement**{', each moved by a small jitter' if population.jitter else ''}. That "
            "shows the algorithm at work. It does not show that two labs with tables of this size "
            "would agree."
        )
        show_warnings(experiment.plan.warnings)
        with progress("Solving the batches of both runs", 2 * experiment.plan.samples) as tick:
            trace = trace_pair(experiment, visit.pair, tick)
    picture, figures = st.columns([2.45, 1], gap="small")
    with picture:
        show_player(walkthrough_deck(trace), key="own-walkthrough", height=540)

with our_model:
    record = offer_model(planned, source)
with exchange:
    use_model(record, source)
with figures:
    if st.toggle("Count agreement on resamples", key="own-count"):
        show_count(experiment, visit.pair, details=False)
