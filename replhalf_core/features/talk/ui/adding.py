"""Add the view on screen to the visitor's talk."""

from dataclasses import replace

import streamlit as st

from replhalf_core.features.talk.computing.writing import slide_text
from replhalf_core.features.talk.ui.draft import draft
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import STAGES
from replhalf_core.ui.state import visit

_OTHERS = {
    "overview": "The whole algorithm in one picture",
    "count": "How often it works",
    "failure": "A pair that failed",
}


def add_to_talk(experiment: Experiment, pair: int, stage: str | None = None) -> None:
    """`stage` is the one on screen. The slide has these settings, and this pair."""
    here = "labs" if stage == "labs" else "walkthrough"
    stage = stage if stage in STAGES else None
    choices = {here: "The view on screen" if stage or here == "labs" else "The walkthrough"}
    choices |= _OTHERS
    kind = st.radio("Add a slide to my talk", list(choices), format_func=choices.__getitem__)
    if st.button("Add to my talk", type="primary"):
        # A run that the page made smaller, to be quick, can be its full size in a talk.
        asked = visit().settings
        settings = replace(experiment.settings, samples=asked.samples, batches=asked.batches)
        draft().add(slide_text(kind, settings, pair, stage if kind == "walkthrough" else None))
        st.success("Added at the end. Edit and download it on the **Talk** page.")
