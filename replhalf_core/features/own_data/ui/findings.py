"""The answer for a table, the trade-off behind it, and a count that checks it."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from replhalf_core.data.files.wording import quoted
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.answer import answer_for, chance, frontier_of
from replhalf_core.features.own_data.computing.baselines import (
    Outcome,
    how_they_compare,
    side_by_side,
)
from replhalf_core.features.own_data.computing.two_labs import (
    FEWEST_ROWS_TO_CHECK,
    check_by_counting,
)
from replhalf_core.features.own_data.pictures.charts import trade_off_chart
from replhalf_core.learners.recipe import Recipe
from replhalf_core.learners.tuning.frontier import Frontier, Point
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.mechanisms.rounding import Rounding
from replhalf_core.player.charts import new_figure
from replhalf_core.runtime.formatting import counted, percent
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.progress import progress
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound, bound_choice

_ROUNDINGS = {"": "Whichever works best"} | {name: kind.label for name, kind in ROUNDINGS.items()}
_MODELS = {
    "replicable": "Your model",
    "svm": "Ordinary SVM",
    "commonest_class": "Always guess the commonest class",
}


@dataclass
class _Choice:
    rounding: str = ""
    #: The visitor's own point, and the question that it was picked for.
    point: int = 0
    question: tuple[object, ...] = ()


@dataclass(frozen=True)
class Findings:
    table: Table
    settings: Settings
    rounding: str | None
    frontier: Frontier
    picked: int

    @property
    def question(self) -> tuple[object, ...]:
        return self.table.digest, self.settings.eps, self.settings.rho, self.rounding

    @property
    def point(self) -> Point:
        return self.frontier.points[self.picked]


def _choice() -> _Choice:
    choice: _Choice = st.session_state.setdefault("own-choice", _Choice())
    return choice


def preload_charts() -> None:
    """Loading Plotly takes the browser seconds, so it does that while a file is being chosen."""
    with st.container(key="own-preload"):
        st.html("<style>.st-key-own-preload { display: none; }</style>")
        st.plotly_chart(new_figure(state.theme()), theme=None, alt="An empty chart")


def show_rows_used(table: Table) -> None:
    first, second = (
        f"{(table.labels == sign).sum():,} of {quoted(name)}"
        for sign, name in zip((-1, 1), table.class_names, strict=True)
    )
    used = f"Using {counted(len(table.labels), 'row')}: {first} and {second}."
    st.markdown(plain(used))
    st.caption(plain(" ".join(table.notes)))


def find(table: Table, settings: Settings) -> Findings:
    choice = _choice()
    rounding = choice.rounding or None
    with progress("Trying settings on your rows") as tick:
        frontier = frontier_of(table, settings.eps, settings.rho, rounding, tick)
    found = Findings(table, settings, rounding, frontier, frontier.suggested)
    return replace(found, picked=choice.point) if choice.question == found.question else found


def show_answer(found: Findings) -> None:
    answer = answer_for(found.frontier, found.picked, found.settings.rho)
    copies = len(found.table.labels) - found.frontier.rows
    uncounted = f" Copies do not count, and the table has {copies:,}." if copies else ""
    with st.container(border=True):
        colour = {"yes": "green", "too few rows": "blue"}.get(answer.kind, "red")
        st.subheader(f":{colour}[{answer.headline}]", anchor=False)
        st.markdown(f"{answer.detail}{uncounted}")


def show_trade_off(found: Findings) -> None:
    st.markdown(
        "Two labs' weights always differ a little, so each rounds them. Coarser rounding gives the "
        "identical model more often, but makes more mistakes. Each dot is one choice for labs of "
        f"{found.frontier.rows:,} rows. Hollow dots too often exceed the error allowed."
    )
    picture, words = st.columns([1.15, 1], gap="large")
    with words:
        _point_slider(found)
        with progress("Fitting ordinary SVMs") as tick:
            outcomes = side_by_side(found.table, found.frontier, found.picked, tick)
        with st.container(key="own-side-by-side"):
            st.markdown(_outcomes_table(outcomes))
            st.markdown(how_they_compare(outcomes))
    with picture:
        goal, svm_error = 1 - found.settings.rho, outcomes["svm"].error
        figure = trade_off_chart(found.frontier, found.picked, svm_error, goal, state.theme())
        show_chart(figure, "trade-off", "How often two labs get the same model, against its error")


def _point_slider(found: Findings) -> None:
    choice, frontier = _choice(), found.frontier
    texts = [
        f"{point.error:.1%} error" + (" (suggested)" if index == frontier.suggested else "")
        for index, point in enumerate(frontier.points)
    ]

    def pick(index: int) -> None:
        choice.point, choice.question = index, found.question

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
    header = "| Two labs (predicted) | Identical models | Rows they classify differently | Error |"
    return "\n".join([header, "|---|--:|--:|--:|", *rows])


def show_recipe(found: Findings) -> None:
    choice, point = _choice(), found.point
    choose = partial(setattr, choice, "rounding")
    binding = bound_choice(
        "own-rounding",
        list(_ROUNDINGS),
        choice.rounding,
        choose,
        format_func=_ROUNDINGS.__getitem__,
    )
    st.selectbox("Way of rounding", width=360, **binding)
    recipe = point.recipe
    scaled = "Scale the features, by numbers that both labs take from your table"
    st.markdown(
        f"1. {scaled if point.scaler else 'Take the features as they are'}.\n"
        f"2. Fit an SVM to each batch of {recipe.batch_size:,} rows, and average the weights.\n"
        f"3. {_projection(recipe)}, in a random way that the shared seed fixes.\n"
        f"4. {_rounding(recipe.rounding)}."
    )
    st.caption(
        "Errors are cross-validated on your rows. Agreement is predicted from how widely the "
        "batches' weights scatter. The ordinary SVM is fitted to all of a lab's rows at once."
    )


def _projection(recipe: Recipe) -> str:
    if recipe.k == recipe.d:
        return "Rotate the average"
    return f"Shrink the average from {recipe.d:,} numbers to {recipe.k:,}"


def _rounding(rounding: Rounding) -> str:
    if not isinstance(rounding, Codebook):
        return (
            f"Round it on a shared grid of spacing {rounding.parameters['L']:g}: {rounding.label}"
        )
    what = "it" if rounding.blocks == 1 else f"each of its {rounding.blocks} parts"
    return (
        f"Round {what} to the nearest of {rounding.codebook_size:,} shared directions. This "
        "codebook is this project's addition: it needs fewer rows than the paper's grid, and is "
        "counted, not proved"
    )


def show_check(found: Findings) -> None:
    with progress("Fitting disjoint halves") as tick:
        check = check_by_counting(found.settings, found.rounding, found.point.error, tick)
    if check is None:
        st.markdown(f"A count needs at least {FEWEST_ROWS_TO_CHECK} distinct rows.")
        return
    halves = check.counted
    st.markdown(
        f"To test it, we predicted again from only {check.pilot_rows:,} of your rows. Then we "
        f"dealt the others to two labs of {halves.rows_each:,} rows each, and counted. Smaller "
        "labs agree less than yours would, but the two lines should be close.\n\n"
        "| | Identical models | Error |\n|---|--:|--:|\n"
        f"| Predicted | {chance(check.predicted.agreement)} | {check.predicted.error:.1%} |\n"
        f"| Counted | {chance(halves.agreement)} | {halves.error:.1%} |"
    )
    st.caption(
        f"Over {counted(len(halves.matches), 'random split')}, each under "
        f"{halves.draws_per_split} shared seeds. Each lab's error is on the other's rows. Splits "
        "of one table are not independent samples, so there is no interval."
    )
