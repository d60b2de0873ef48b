"""What an identical model costs in error, and the controls that choose it."""

import streamlit as st

from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.baselines import (
    Outcome,
    how_they_compare,
    ordinary_svm,
    our_outcome,
    side_by_side,
)
from replhalf_core.features.own_data.pictures.charts import trade_off_chart
from replhalf_core.features.own_data.ui.findings import Findings
from replhalf_core.features.own_data.ui.session import choose, computed, kept
from replhalf_core.learners.tuning.answer import answer_for, chance
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.formatting import percent
from replhalf_core.ui.charts import show_chart

_ROUNDINGS = {"": "Whichever works best"} | {name: kind.label for name, kind in ROUNDINGS.items()}
_MODELS = {
    "replicable": "Your choice",
    "svm": "Ordinary SVM",
    "commonest_class": "Always guess the commonest class",
}


def rounding_box(table: Table) -> str | None:
    looks = {"format_func": _ROUNDINGS.get, "width": 320}
    return choose("Way of rounding", _ROUNDINGS, "", table.key, **looks) or None


def show_trade_off(found: Findings, theme: Theme) -> None:
    table, frontier = found.question.table, found.frontier
    if answer_for(frontier, frontier.suggested).kind == "useless":
        st.markdown("No useful model was found, so there is nothing to choose between.")
        return
    st.markdown(
        "Two labs' weights always differ a little, so each rounds them. Coarser rounding gives the "
        "identical model more often, but makes more mistakes. Each dot is one choice for labs of "
        f"{frontier.rows:,} rows. Hollow dots too often exceed the error allowed."
    )
    picture, words = st.columns([1.15, 1], gap="large")
    with words, st.container():
        _point_slider(found)
    with picture:
        svm = computed("answer", "Fitting ordinary SVMs", ordinary_svm, table)
        drawn = (frontier, found.picked, svm.error, theme)
        figure = computed("answer", "Drawing", trade_off_chart, *drawn)
        show_chart(figure, "trade-off", "How often two labs get one model, against its error")
    with words, st.container(key="own-side-by-side"):
        ours = computed("answer", "Comparing two labs", our_outcome, table, found.point)
        outcomes = side_by_side(ours, svm, frontier)
        st.markdown(_outcomes_table(outcomes))
        st.markdown(how_they_compare(outcomes))


def _point_slider(found: Findings) -> None:
    frontier = found.frontier
    texts = [
        f"{point.error:.1%} mean error" + (" (suggested)" if index == frontier.suggested else "")
        for index, point in enumerate(frontier.points)
    ]
    if len(texts) > 1:
        st.select_slider(
            "Pick a point on the curve",
            range(len(texts)),
            found.picked,
            format_func=texts.__getitem__,
            help="Suggested: the least error that reaches the goal. If none does within the "
            "error allowed, the most agreement that stays within it.",
            **kept(found.picked, "point", found.question.key)[1],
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
