"""Compare: this paper against earlier work on one problem, counted, and the published bounds."""

import streamlit as st

from replhalf_core.features.compare.computing.comparison import (
    OPENING,
    Comparison,
    run_comparison,
)
from replhalf_core.features.compare.pictures.slides import comparison_deck
from replhalf_core.features.compare.ui.choices import read_choices, show_choices
from replhalf_core.features.compare.ui.sections import Sections
from replhalf_core.ui import state
from replhalf_core.ui.charts import preload_charts
from replhalf_core.ui.controls import sidebar, the_problem_alone
from replhalf_core.ui.presenter import present_button
from replhalf_core.ui.work_bar import WorkBar, present_work

preload_charts()
learners, budget = read_choices()
settings = sidebar(opening=OPENING, hide=("preset", "learner"))
start = Comparison(the_problem_alone(settings), learners, budget)

if state.visit().presenting:
    present_work(run_comparison, start, comparison_deck)
    st.stop()

bar, sections = WorkBar(), Sections()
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
bar.follow(run_comparison, start, sections.draw, sections.places, seconds=1.5)
