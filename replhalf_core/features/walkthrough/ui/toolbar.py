"""The buttons beside the player: take it on stage, share it, look closer."""

from html import escape
from typing import Any

import streamlit as st

from replhalf_core.data.table import Table
from replhalf_core.features.walkthrough.computing.opening_pair import RULE
from replhalf_core.features.walkthrough.ui.counting import CountView
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.sharing import OWN_ROWS_FILE, command, link_query, snippet
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.ui import state
from replhalf_core.ui.presenter import present_button


def show_toolbar(experiment: Experiment, count: CountView) -> Any:
    """Returns the Talk menu, for the page to fill. Opening it reports the player's stage."""
    visit = state.visit()
    with st.container(key="toolbar"):
        with st.container(horizontal=True, wrap=False):
            present_button()
            query = escape(link_query(experiment, visit.pair, in_full=visit.in_full))
            st.html(
                f'<button class="rh-button" data-link="{query}">Copy link</button>', width="content"
            )
        with st.container(horizontal=True, wrap=False):
            with st.popover("Details"), st.container(key="details", gap="xsmall", width=440):
                _details(experiment, count)
            with st.popover("Code"):
                _code(experiment, visit.pair)
            return st.popover("Talk", key="reports-stage")


def picked_coordinates(k: int) -> tuple[int, int] | None:
    """The two coordinates that the visitor wants drawn as the grid, counting from 0."""
    across, up = (st.session_state.get(f"axis-{side}-{k}") for side in ("Across", "Up"))
    return (across - 1, up - 1) if across and up and across != up else None


def _details(experiment: Experiment, count: CountView) -> None:
    for name, sentence in (("Plan", plan_sentence), ("Data", data_sentence)):
        st.html(f'<p class="rh-plan"><b>{name}.</b> {escape(sentence(experiment))}</p>')
    count.lay_out_method()
    st.markdown(RULE)
    recipe = experiment.averaging.recipe
    if isinstance(recipe.rounding, GridRounding) and recipe.k > 2:
        _coordinate_boxes(recipe.k)


def _code(experiment: Experiment, pair: int) -> None:
    st.markdown("Both print the fingerprints of the pair on screen.")
    st.code(snippet(experiment, pair), language="python")
    st.code(command(experiment, pair), language="bash", wrap_lines=True)
    if experiment.settings.table is not None:
        _offer_rows(experiment.settings.table)


def _offer_rows(table: Table) -> None:
    from replhalf_core.data.files.writing import rows_csv  # Arrow is slow to load.

    st.markdown(f"They read `{OWN_ROWS_FILE}`, which **contains your rows**, cleaned and renamed.")
    label = f"Download {OWN_ROWS_FILE}"
    st.download_button(label, lambda: rows_csv(table), OWN_ROWS_FILE, "text/csv", on_click="ignore")


def _coordinate_boxes(k: int) -> None:
    st.markdown(
        f"The Rounding step draws the two of the {k} coordinates that come closest to "
        "disagreeing. Name two different ones to see those instead."
    )
    with st.container(horizontal=True):
        for side in ("Across", "Up"):
            st.number_input(side, 1, k, None, placeholder=f"1 to {k}", key=f"axis-{side}-{k}")
