"""The buttons under the player: share it, rerun it, take it on stage."""

from collections.abc import Callable
from html import escape

import streamlit as st

from replhalf_core.data.table import Table
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.sharing import OWN_ROWS_FILE, command, link_query, snippet
from replhalf_core.ui import state


def show_toolbar(experiment: Experiment, pair: int, talk_export: Callable[[], None]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        query = escape(link_query(experiment, pair))
        st.html(
            f'<button class="rh-button" data-link="{query}">Copy link</button>', width="content"
        )
        with st.popover("Show the code"):
            st.markdown("Both print the fingerprints of the pair on screen.")
            st.code(snippet(experiment, pair), language="python")
            st.code(command(experiment, pair), language="bash", wrap_lines=True)
            if experiment.settings.table is not None:
                _offer_rows(experiment.settings.table)
        with st.popover("Export a talk"):
            talk_export()
        with st.popover("Grid axes"):
            _coordinate_boxes(experiment.averaging.recipe.k)
        st.button("Present", on_click=state.present, args=(True,), help=state.PRESENT.help)


def picked_coordinates(k: int) -> tuple[int, int] | None:
    """The two coordinates that the visitor wants drawn as the grid, counting from 0."""
    across, up = (st.session_state.get(f"axis-{side}-{k}") for side in ("Across", "Up"))
    return (across - 1, up - 1) if across and up and across != up else None


def _offer_rows(table: Table) -> None:
    from replhalf_core.data.files.writing import rows_csv  # Arrow is slow to load.

    st.markdown(f"They read `{OWN_ROWS_FILE}`, which **contains your rows**, cleaned and renamed.")
    label = f"Download {OWN_ROWS_FILE}"
    st.download_button(label, lambda: rows_csv(table), OWN_ROWS_FILE, "text/csv", on_click="ignore")


def _coordinate_boxes(k: int) -> None:
    st.markdown(
        f"The Rounding stage draws the two of the {k} coordinates that come closest to "
        "disagreeing. Name two different ones to see those instead."
    )
    for side in ("Across", "Up"):
        st.number_input(side, 1, k, None, placeholder=f"1 to {k}", key=f"axis-{side}-{k}")
