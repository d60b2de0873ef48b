"""Bring a table or draw one, and learn whether it would replicate.

The boxes for files are drawn first, since a box that a long wait has not reached cannot be used.
"""

import streamlit as st

from replhalf_core.features.own_data.ui import (
    details,
    drawing,
    findings,
    picking,
    session,
    trade_off,
)
from replhalf_core.features.own_data.ui.exchange import SecondLab
from replhalf_core.features.own_data.ui.margin import show_margin
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui.charts import preload_charts
from replhalf_core.ui.frame import controls, hand_over_table
from replhalf_core.ui.visit import visit

session.let_go_when_idle()
st.html("""<style>
.rh-preview { overflow-x: auto; font-size: 0.875rem; white-space: nowrap; }
.rh-preview table { border-collapse: collapse; min-width: 100%; }
.rh-preview :is(th, td) { padding: 2px 8px; text-align: left; border: 1px solid var(--rh-faint); }
/* While the page waits, what it has not drawn again is about the last table or settings. */
[data-testid="stMain"]:has([data-testid="stProgress"]) [data-stale="true"] { visibility: hidden; }
</style>""")
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header("Would another lab get your model?", anchor=False)
    ways = ["Upload a file", "Draw points"]
    looks = {"widget": st.radio, "horizontal": True, "label_visibility": "collapsed"}
    is_file = session.choose("Your data", ways, ways[0], **looks) == ways[0]
st.markdown(
    "Another lab collects as many rows as you, and copies your settings and random seed. If its "
    "classifier is exactly yours, your result is confirmed."
)
left, right = st.columns(2, gap="medium")
with right:
    link = controls("eps", "rho", more=["Seeds"])
verdict, beside, rows_used = (
    right.container(key="own-verdict"),
    right.container(),
    right.container(),
)
with left, st.container():
    label = "A table, one example to a row"
    upload = session.uploader("table", label) if is_file else drawing.drawing_pad()
picks, reading = left.container(), left.container()
cost, more = st.container(key="own-trade-off"), st.container()
st.subheader("Try it with a real second lab", anchor=False)
our_model, second_lab = st.container(key="own-model"), SecondLab()
preload_charts()

source, mine = None, visit()
try:
    if not is_file:
        beside.markdown(drawing.HOW_TO_DRAW)
        with picks:
            source = drawing.drawn_table(upload) if upload else None
    elif upload:
        with reading:
            sheet = picking.read_upload("table", upload)
        with beside:
            picking.preview(sheet)
        with picks:
            source = picking.pick_table(sheet, upload)
    else:
        beside.markdown(picking.WHAT_A_TABLE_NEEDS)
        with picks:
            picking.offer_example()
except InputError as error:
    picks.error(session.on_page(str(error)))
finally:  # Even if a click cuts this run short, no other page may go on with the last table.
    mine.use_table(source.table if source else None)
table = hand_over_table()
if table is None:
    mine.forget(slot="answer")
    second_lab.show(None, None)
    st.stop()

with rows_used:
    findings.show_rows_used(table)
with cost, st.container(horizontal=True, vertical_alignment="bottom"):
    st.subheader("What does an identical model cost?", anchor=False)
    rounding = trade_off.rounding_box(table)
recipe = more.expander("How is this model made?", key="own-recipe")
check = more.expander("Can the prediction be trusted?", key="own-check", on_change="rerun")
margin = more.expander(
    "Does the paper's guarantee cover your data?", key="own-margin", on_change="rerun"
)
try:
    with verdict:
        found = findings.find(table, link.settings, rounding)
        model = findings.show_answer(found)
except InputError as error:
    verdict.error(session.on_page(str(error)))
    st.stop()
with our_model:
    findings.offer_model(model)
with recipe:
    details.show_recipe(found.point)
second_lab.show(model.record if model.is_offered else None, source)
with cost:
    trade_off.show_trade_off(found, link.theme)
if check.open:
    with check:
        details.show_check(found)
if margin.open:
    with margin:
        show_margin(table, link.settings, link.theme)
