"""How the model is made, and a count that checks the answer."""

import streamlit as st

from replhalf_core.features.own_data.computing.check import FEWEST_ROWS_TO_CHECK, check_by_counting
from replhalf_core.features.own_data.ui.findings import Findings
from replhalf_core.features.own_data.ui.session import computed
from replhalf_core.learners.tuning.answer import chance
from replhalf_core.learners.tuning.frontier import Point
from replhalf_core.runtime.formatting import counted

_NOT_PROVED = (
    " This rounding is this project's addition: it needs fewer rows than the paper's grid, and is "
    "counted, not proved."
)


def show_recipe(point: Point) -> None:
    recipe = point.recipe
    scaled = "Scale the features, by numbers that both labs take from your table"
    shrunk = f"Shrink the average from {recipe.d:,} numbers to {recipe.k:,}"
    st.markdown(
        f"1. {scaled if point.scaler else 'Take the features as they are'}.\n"
        f"2. Fit an SVM to each batch of {recipe.batch_size:,} rows, and average the weights.\n"
        f"3. {shrunk if recipe.k < recipe.d else 'Rotate the average'}, in a random way that the "
        "shared seed fixes.\n"
        f"4. {recipe.rounding.in_words}.{'' if recipe.rounding.is_proved else _NOT_PROVED}"
    )
    st.caption(
        "Errors are cross-validated on your rows. Agreement is predicted from how widely the "
        "batches' weights scatter. The ordinary SVM is fitted to all of a lab's rows at once."
    )
    st.html(
        '<a data-page="" href="./">Watch the algorithm on your rows, step by step →</a> The labs '
        "there draw your rows again and again, so they agree more often than real labs would."
    )


def show_check(found: Findings) -> None:
    asked = (found.question, found.point.error, found.settings.seed, found.settings.data_seed)
    check = computed("answer", "Fitting disjoint halves", check_by_counting, *asked)
    if check is None:
        st.markdown(f"A count needs at least {FEWEST_ROWS_TO_CHECK} distinct rows.")
        return
    st.markdown(
        f"To test it, we predicted again from only {check.pilot_rows:,} of your rows. Then we "
        f"dealt the others to two labs of {check.rows_each:,} rows each, and counted. Smaller "
        "labs agree less than yours would, but the two lines should be close.\n\n"
        "| | Identical models | Mean error |\n|---|--:|--:|\n"
        f"| Predicted | {chance(check.predicted_agreement)} | {check.predicted_error:.1%} |\n"
        f"| Counted | {chance(check.agreement)} | {check.error:.1%} |"
    )
    st.caption(
        f"Over {counted(check.splits, 'random split')}, each under "
        f"{check.draws_per_split} shared seeds. Each lab's error is on the other's rows. Splits "
        "of one table are not independent samples, so there is no interval."
    )
