"""Bring a table or draw one, and learn whether it would replicate."""

from functools import partial

import streamlit as st

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.own_data.computing import work
from replhalf_core.features.own_data.ui import details, findings, trade_off
from replhalf_core.features.own_data.ui.drawing import pick_by_drawing
from replhalf_core.features.own_data.ui.exchange import use_model
from replhalf_core.features.own_data.ui.margin import show_margin
from replhalf_core.features.own_data.ui.picking import pick_from_file
from replhalf_core.features.own_data.ui.session import workspace
from replhalf_core.ui import state
from replhalf_core.ui.charts import preload_charts
from replhalf_core.ui.controls import sidebar
from replhalf_core.ui.jobs import forget
from replhalf_core.ui.widgets import bound

mine = workspace()
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("Would another lab get your model?", anchor=False)
    st.segmented_control(
        "Where the data comes from",
        [False, True],
        format_func=lambda drawing: "Draw points" if drawing else "Upload a file",
        required=True,
        label_visibility="collapsed",
        **bound("own-source", mine.drawing, partial(setattr, mine, "drawing"), start="default"),
    )
st.markdown(
    "Another lab collects as many rows as you, and copies your settings and random seed. If its "
    "classifier is exactly yours, your result is confirmed."
)
left, right = st.columns(2, gap="medium")
verdict, beside = right.container(key="own-verdict"), right.container()
source = (pick_by_drawing if mine.drawing else pick_from_file)(left, beside)
# Laid out first, so that the exchange keeps its place with or without a table.
cost, more, exchange = st.container(key="own-trade-off"), st.container(), st.container()
exchange.subheader("Try it with a real second lab", anchor=False)
our_model, model = exchange.container(), None

if source is not None:
    state.use_table(source.table)
    with right:
        findings.show_rows_used(source.table)
settings = sidebar(hide=["preset", "data", "learner", "rounding"])
if source is None:
    forget(*work.ALL)
    preload_charts()
elif settings.data != OWN:
    verdict.info("You chose other data on another page, and every page is showing that.")
    verdict.button("Use my data again", on_click=state.change, kwargs={"data": OWN})
else:
    with verdict:
        if found := findings.find(source.table, settings):
            model = findings.show_answer(found)
    with cost:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.subheader("What does an identical model cost?", anchor=False)
            trade_off.rounding_box(source.table)
        if found:
            trade_off.show_trade_off(found)
    # These are drawn while the answer is awaited too, so that an open one stays open.
    recipe = more.expander("How is this model made?", key="own-recipe")
    check = more.expander("Can the prediction be trusted?", key="own-check", on_change="rerun")
    margin = more.expander(
        "Does the paper's guarantee cover your data?", key="own-margin", on_change="rerun"
    )
    if found:
        with recipe:
            details.show_recipe(found.point)
            label = ":blue[Watch the algorithm on your rows, step by step →]"
            st.page_link("pages/walkthrough.py", label=label)
    if found and check.open:
        with check:
            details.show_check(found)
    if margin.open:
        with margin:
            show_margin(source.table, settings)
if model:
    with our_model:
        findings.offer_model(model)
with exchange:
    use_model(model.record if model and model.is_offered else None, source)
