"""Export a talk from the page. Nothing is built until it is asked for."""

import streamlit as st

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.lesson.pictures import CHAPTERS
from replhalf_core.features.talk.pictures.export import talk_html
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.ui.progress import progress


def talk_export(experiment: Experiment, pair: int) -> None:
    st.markdown(
        "One file that opens in any browser, with no Python and no network: this pair's "
        "walkthrough, the measured agreement, and the chapters that you pick."
    )
    picked = st.pills(
        "Chapters",
        list(CHAPTERS),
        selection_mode="multi",
        default=list(CHAPTERS),
        format_func=lambda number: f"{number} {CHAPTERS[number].name}",
        key="talk-chapters",
    )
    if experiment.settings.data == OWN:
        st.warning(OWN_ROWS_NOTICE)
    # The download lasts until the next change, so it can never be for other settings.
    if st.button("Build the talk"):
        with progress("Counting pairs for each grid length") as tick:
            talk = talk_html(experiment, picked, pair, tick).encode()
        label = f"Download talk.html ({len(talk) / 1e6:.1f} MB)"
        st.download_button(label, talk, "talk.html", "text/html", on_click="ignore", type="primary")
