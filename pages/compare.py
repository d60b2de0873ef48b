"""Compare: this paper against earlier work on one problem, counted, and the published bounds."""

from dataclasses import replace

import streamlit as st

from replhalf_core.features.compare.computing.comparison import OPENING
from replhalf_core.features.compare.computing.entries import ENTRIES
from replhalf_core.features.compare.ui.choices import chosen_comparison
from replhalf_core.features.compare.ui.sections import Sections
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import without_overrides
from replhalf_core.ui import state
from replhalf_core.ui.controls import sidebar
from replhalf_core.ui.text import show_warnings
from replhalf_core.ui.work_bar import WorkBar

settings = sidebar(opening=OPENING, hide=("preset", "learner"))
comparison = chosen_comparison(without_overrides(settings))
st.sidebar.button(
    "Open the small problem",
    on_click=state.start_from,
    args=(OPENING,),
    help="A setting small enough for every learner to run.",
    disabled=settings == OPENING,
    width="stretch",
)

# The constant learner has nothing to plan, so this only resolves the data and the targets.
base = replace(prepare(ENTRIES["constant"].settings(settings)), settings=comparison.settings)
bar = WorkBar(comparison)
with st.container(key="notices"):
    show_warnings(base.warnings)
    if comparison.settings != settings:
        st.info("Every learner plans for itself here, so your own L, k and sizes are not used.")
Sections(comparison, base).fill_in(bar)
