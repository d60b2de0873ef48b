"""What an identical model costs in error, and the controls that choose it."""

from functools import partial

import streamlit as st

from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing import work
from replhalf_core.features.own_data.computing.baselines import (
    Outcome,
    how_they_compare,
    side_by_side,
)
from replhalf_core.features.own_data.pictures.charts import trade_off_chart
from replhalf_core.features.own_data.ui.findings import Findings, choice_for
from replhalf_core.learners.tuning.answer import chance
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.runtime.formatting import percent
from replhalf_core.ui import state
from replhalf_core.ui.charts import drawn_once, show_chart
from replhalf_core.ui.jobs import outcome, watch
from replhalf_core.ui.widgets import bound, bound_choice

_ROUNDINGS = {"": "Whichever works best"} | {name: kind.label for name, kind in ROUNDINGS.items()}
_MODELS = {
    "replicable": "Your choice",
    "svm": "Ordinary SVM",
    "commonest_class": "Always guess the commonest class",
}


def rounding_box(table: Table) -> None:
    choice = choice_for(table)
    choose = partial(setattr, choice, "rounding")
    binding = bound_choice(
        "own-rounding", [*_ROUNDINGS], choice.rounding, choose, format_func=_ROUNDINGS.__getitem__
    )
    st.selectbox("Way of rounding", width=320, **binding)


def show_trade_off(found: Findings) -> None:
    if found.is_hopeless:
        st.markdown("No useful model was found, so there is nothing to choose between.")
        return
    table, frontier = found.question.table, found.frontier
    st.markdown(
        "Two labs' weights always differ a little, so each rounds them. Coarser rounding gives the "
        "identical model more often, but makes more mistakes. Each dot is one choice for labs of "
        f"{frontier.rows:,} rows. Hollow dots too often exceed the error allowed."
    )
    picture, words = st.columns([1.15, 1], gap="large")
    with picture:
        svm = outcome(watch(work.fitting_svms, table, private=True), "Fitting ordinary SVMs")
        if svm:
            inputs = (frontier, found.picked, svm.error, state.theme())
            figure = drawn_once("trade-off", trade_off_chart, *inputs)
            show_chart(figure, "trade-off", "How often two labs get one model, against its error")
    with words:
        with st.container():
            _point_slider(found)
        job = watch(work.comparing_labs, table, found.point, private=True)
        ours = outcome(job, "Comparing two labs' predictions")
        if ours and svm:
            outcomes = side_by_side(ours, svm, frontier)
            with st.container(key="own-side-by-side"):
                st.markdown(_outcomes_table(outcomes))
                st.markdown(how_they_compare(outcomes))


def _point_slider(found: Findings) -> None:
    choice, frontier = choice_for(found.question.table), found.frontier
    texts = [
        f"{point.error:.1%} mean error" + (" (suggested)" if index == frontier.suggested else "")
        for index, point in enumerate(frontier.points)
    ]

    def pick(index: int) -> None:
        choice.point, choice.question = index, found.question.key

    if len(texts) > 1:
        st.select_slider(
            "Pick a point on the curve",
            range(len(texts)),
            format_func=texts.__getitem__,
            help="Suggested: the least error that reaches the goal. If none does within the "
            "sidebar's error allowed, the most agreement that stays within it.",
            **bound("own-point", found.picked, pick, texts=texts),
        )


def _outcomes_table(outcomes: dict[str, Outcome]) -> str:
    rows = [
        f"| {_MODELS[name]} | {chance(each.agreement)} | {percent(each.differing_predictions)} "
        f"| {each.error:.1%} |"
        for name, each in outcomes.items()
    ]
    header = (
        "| Two labs (predicted) | Identical models | Rows they classify differently | Mean error |"
    )
    return "\n".join([header, "|---|--:|--:|--:|", *rows])
