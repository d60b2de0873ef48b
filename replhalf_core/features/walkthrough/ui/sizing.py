"""What to show when a plan is too large to run live."""

import streamlit as st

from replhalf_core.measurement.experiment import Experiment
from replhalf_core.runtime.formatting import big_number, duration
from replhalf_core.ui.progress import interruptible

#: The full run is offered if one pair of it takes less than this.
_FEASIBLE_SECONDS = 300


def runnable(planned: Experiment) -> Experiment:
    """The plan itself or, until the visitor asks for all of it, a smaller run labelled as such."""
    smaller, runs = planned.live(interruptible), planned.run_key(0, 0)
    if smaller is planned:
        return planned
    need = (
        f"{big_number(planned.plan.samples)} samples a run, and a predicted "
        f"{duration(planned.pair_seconds)} a pair"
    )
    in_full = st.session_state.get("in-full") == runs
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        if in_full:
            st.info(f"**The full plan:** {need}.")
            st.button("Back to the smaller run", on_click=_run_in_full, args=(None,))
            return planned
        is_feasible = planned.pair_seconds <= _FEASIBLE_SECONDS
        st.warning(
            f"**A smaller run: {big_number(smaller.plan.samples)} samples**, with its own true "
            f"numbers. The plan needs {need}."
            + ("" if is_feasible else " Raise τ, ε or ρ to bring it within reach.")
        )
        if is_feasible:
            st.button("Run the full plan", on_click=_run_in_full, args=(runs,))
    return smaller


def _run_in_full(runs: object) -> None:
    st.session_state["in-full"] = runs
