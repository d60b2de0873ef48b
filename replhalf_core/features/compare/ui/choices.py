"""What the visitor chooses on the Compare page: the budget, and the learners."""

import streamlit as st

from replhalf_core.features.compare.computing.comparison import Comparison
from replhalf_core.features.compare.computing.entries import ENTRIES
from replhalf_core.features.compare.computing.search import BUDGETS
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.formatting import big_number


def chosen_comparison(settings: Settings) -> Comparison:
    """The visitor's one comparison, which outlives reruns until a choice changes."""
    with st.sidebar:
        budget = st.selectbox("Budget: samples a lab", BUDGETS, format_func=big_number)
        learners = tuple(name for name, each in ENTRIES.items() if st.checkbox(each.title, True))
    kept: Comparison | None = st.session_state.get("comparison")
    if kept is None or (kept.settings, kept.learners, kept.budget) != (settings, learners, budget):
        kept = st.session_state["comparison"] = Comparison(settings, learners, budget)
    return kept
