"""The order of Your data: it draws the boxes for files, and then waits for each result in turn."""

import streamlit as st

from replhalf_core.data.table import Table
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

_WAYS = ("Upload a file", "Draw points")
_STYLE = """<style>
.rh-preview { overflow-x: auto; font-size: 0.875rem; white-space: nowrap; }
.rh-preview table { border-collapse: collapse; min-width: 100%; }
.rh-preview :is(th, td) { padding: 2px 8px; text-align: left; border: 1px solid var(--rh-faint); }
/* While the page waits, what it has not drawn again is about the last table or settings. */
[data-testid="stMain"]:has([data-testid="stProgress"]) [data-stale="true"] * {
  visibility: hidden !important;
}
</style>"""


class Page:
    def __init__(self) -> None:
        session.let_go_when_idle()
        st.html(_STYLE)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.header("Would another lab get your model?", anchor=False)
            looks = {"widget": st.radio, "horizontal": True, "label_visibility": "collapsed"}
            self.is_file = session.choose("Your data", _WAYS, _WAYS[0], **looks) == _WAYS[0]
        st.markdown(
            "Another lab collects as many rows as you, and copies your settings and random seed. "
            "If its classifier is exactly yours, your result is confirmed."
        )
        left, right = st.columns(2, gap="medium")
        with left, st.container():
            label = "A table, one example to a row"
            self.upload = (
                session.uploader("table", label) if self.is_file else drawing.drawing_pad()
            )
        self.picks, self.reading = left.container(), left.container()
        with right:
            self.link = controls("eps", "rho", more=["Seeds"])
        self.verdict, self.beside = right.container(key="own-verdict"), right.container()
        self.cost, self.more = st.container(key="own-trade-off"), st.container()
        st.subheader("Try it with a real second lab", anchor=False)
        self.our_model, self.second_lab = st.container(key="own-model"), SecondLab()
        preload_charts()

    def show(self) -> None:
        source, mine = None, visit()
        try:
            source = self._source()
        except InputError as error:
            self.picks.error(session.on_page(str(error)))
        finally:  # Even if a click cuts this run short, no other page may keep the last table.
            mine.use_table(source.table if source else None)
        if table := hand_over_table():
            try:
                self._results(table, source)
            except InputError as error:
                self.verdict.error(session.on_page(str(error)))
        else:
            mine.forget(slot="answer")
            self.second_lab.show(None, None)

    def _source(self) -> session.Source | None:
        if not self.is_file:
            self.beside.markdown(drawing.HOW_TO_DRAW)
            with self.picks:
                return drawing.drawn_table(self.upload) if self.upload else None
        if self.upload is None:
            self.beside.markdown(picking.WHAT_A_TABLE_NEEDS)
            with self.picks:
                picking.offer_example()
            return None
        with self.reading:
            sheet = picking.read_upload("table", self.upload)
        with self.beside:
            picking.preview(sheet)
        with self.picks:
            return picking.pick_table(sheet, self.upload)

    def _results(self, table: Table, source: session.Source | None) -> None:
        link, expander = self.link, self.more.expander
        with self.beside:
            findings.show_rows_used(table)
        with self.cost, st.container(horizontal=True, vertical_alignment="bottom"):
            st.subheader("What does an identical model cost?", anchor=False)
            rounding = trade_off.rounding_box(table)
        recipe = expander("How is this model made?", key="own-recipe")
        check = expander("Can the prediction be trusted?", key="own-check", on_change="rerun")
        question = "Does the paper's guarantee cover your data?"
        margin = expander(question, key="own-margin", on_change="rerun")

        with self.verdict:
            found = findings.find(table, link.settings, rounding)
            model = findings.show_answer(found)
        with self.our_model:
            findings.offer_model(model)
        with recipe:
            details.show_recipe(found.point)
        self.second_lab.show(model.record if model.is_offered else None, source)
        with self.cost:
            trade_off.show_trade_off(found, link.theme)
        if check.open:
            with check:
                details.show_check(found)
        if margin.open:
            with margin:
                show_margin(table, link.settings, link.theme)
