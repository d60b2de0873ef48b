"""Says when a run is smaller than its plan, and offers the whole."""

import streamlit as st

from replhalf_core.features.walkthrough.computing import sizes
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.sharing import FULL
from replhalf_core.runtime.formatting import big_number, duration
from replhalf_core.ui import state


def runnable(asked: Experiment) -> Experiment:
    """What was asked for or, until the visitor wants all of a long plan, a smaller run.

    The label follows from the run's size alone, so a link to a smaller run has it too.
    """
    visit = state.visit()
    shown = sizes.size_to_show(asked, visit.in_full)
    is_long = visit.in_full and shown.plan.seconds > sizes.UNASKED_SECONDS
    if shown is asked and not is_long and not asked.is_undersized:
        return asked
    with st.container(key="size", horizontal=True, vertical_alignment="center", gap="xsmall"):
        if shown is not asked:
            _offer(shown, asked)
        elif asked.is_undersized:
            _offer(shown, asked.at_planned_size())
        else:
            samples = big_number(asked.plan.samples)
            st.info(f"**The full plan:** {samples} samples in each lab. {_cost(asked)}")
            st.button("Back to the smaller run", on_click=setattr, args=(visit, "in_full", False))
    return shown


def _offer(shown: Experiment, full: Experiment) -> None:
    def run_in_full() -> None:
        if full.settings != state.visit().settings:
            state.change(batches=None, samples=None)
        state.visit().in_full = full.plan.seconds > sizes.UNASKED_SECONDS

    is_feasible = full.plan.seconds <= sizes.FEASIBLE_SECONDS
    whole = "that a lab needs, so labs agree less often" if shown.is_undersized else "asked for"
    st.info(
        f"**A smaller run: {big_number(shown.plan.samples)} of the "
        f"{big_number(full.plan.samples)} samples** {whole}. {_cost(full)}"
        + ("" if is_feasible else " Raise τ, ε or ρ to bring it within reach.")
    )
    if is_feasible:
        st.button(FULL.label, on_click=run_in_full)


def _cost(full: Experiment) -> str:
    return f"In full, one pair takes about {duration(full.pair_seconds)}."
