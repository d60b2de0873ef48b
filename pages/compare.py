"""Compare: this paper against earlier work on one problem, counted, and the published bounds."""

import streamlit as st

from replhalf_core.features.compare.computing.comparison import OPENING
from replhalf_core.features.compare.computing.entries import ENTRIES
from replhalf_core.features.compare.pictures.slides import comparison_deck
from replhalf_core.features.compare.ui.choices import comparison_of, read_choices, show_choices
from replhalf_core.features.compare.ui.sections import Sections
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import without_overrides
from replhalf_core.ui import state
from replhalf_core.ui.controls import sidebar
from replhalf_core.ui.presenter import present_button
from replhalf_core.ui.text import show_warnings
from replhalf_core.ui.work_bar import WorkBar, present_work

learners, budget = read_choices()
settings = sidebar(opening=OPENING, hide=("preset", "learner"))
comparison = comparison_of(without_overrides(settings), learners, budget)
# The constant learner has nothing to plan, so this only resolves the data and the targets.
base = prepare(ENTRIES["constant"].settings(settings))

if state.visit().presenting:
    present_work(comparison, comparison_deck(comparison, base))
    st.stop()

bar = WorkBar(comparison)
with st.container(key="notices"):
    show_warnings(base.warnings)
    if comparison.settings != settings:
        st.info("Every learner plans for itself here, so your own L, k and sizes are not used.")
sections = Sections(comparison, base)
with sections.controls:
    show_choices(learners, budget)
    if settings.rounding == OPENING.rounding:
        st.button(
            "Add codebook rounding",
            on_click=state.change,
            kwargs={"rounding": "codebook"},
            help="This project's addition to the paper's learner: counted, not proved.",
        )
    if settings != OPENING:
        words = "A setting small enough for every learner to run."
        st.button("Open the small problem", on_click=state.start_from, args=(OPENING,), help=words)
    present_button()
sections.fill_in(bar)
