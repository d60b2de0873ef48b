"""Compare: every learner on one problem, counted, beside the bounds that were published."""

from dataclasses import replace

import streamlit as st

from replhalf_core.features.compare.computing.ladder import BUDGETS, OPENING, entered
from replhalf_core.features.compare.computing.margins import DIMENSIONS
from replhalf_core.features.compare.ui import sections as compare
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.runtime.formatting import big_number
from replhalf_core.ui import state
from replhalf_core.ui.controls import sidebar
from replhalf_core.ui.text import plain, show_warnings

COUNTED = (
    "Measured, with 95% intervals; error is on a square-root scale. The promise is kept when the "
    "counted agreement, to within ±0.02, is at least 1 − ρ, and at least 95% of runs have error "
    "within ε. Sizes are tried from 20 up, six to each power of ten, so neighbours are near ties. "
    "Every learner tunes its own parameters on pilot data. Time is the median of a few runs on one "
    "core, without that tuning. Two plain models count as equal within the solver's tolerance."
)
TIMED = (
    f"Always near-margin data in d = {DIMENSIONS}, with your ε and ρ. Time is taken on one core: "
    "the median of a few runs, with a bar from the quickest to the slowest. Each run takes the "
    "samples that its plan predicts for the promise; these were not confirmed by counting."
)

settings = sidebar(opening=OPENING, hide=("preset", "learner"))
with st.sidebar:
    budget = st.selectbox(
        "Budget: samples a run",
        BUDGETS,
        index=0 if settings == OPENING else 1,
        format_func=big_number,
        help="The largest run that is counted. A larger budget also allows slower runs.",
    )
    st.button(
        "Open the small problem",
        on_click=state.start_from,
        args=(OPENING,),
        help="A setting small enough for every learner to run.",
        disabled=settings == OPENING,
        width="stretch",
    )

# The constant learner has nothing to plan, so this only resolves the data and the targets.
base = replace(prepare(entered(settings, "constant")), settings=settings)
st.html(compare.STYLE)
with st.container(key="notices"):
    show_warnings(base.warnings)
    if entered(settings, settings.learner) != settings:
        st.info("Every learner plans for itself here, so your own L, k and sizes are not used.")

with st.container(key="compare", gap="xsmall"):
    with st.container(key="counted", gap="xsmall"):
        st.subheader("What does each learner need to keep the promise?", anchor="samples")
        learners = compare.ticked_learners(settings.rounding)
        counts = compare.CountsSection(
            "counts", base, learners, f"Data: {plain(data_sentence(base))} {COUNTED}"
        )

    st.subheader("What do the theorems promise?", anchor="bounds")
    published = st.container(gap="xsmall")

    st.subheader("What does a thin margin cost in time?", anchor="seconds")
    margins = compare.MarginsSection("margins", base, compare.replicable(learners), TIMED)

    st.subheader("How do the three roundings cut the plane?", anchor="cells")
    cells = st.container(gap="xsmall")
    st.caption(
        "Every point of a cell rounds to one vertex, drawn as a dot, and two runs agree when they "
        "land in one cell. All three use one draw of ξ: press New shared randomness for another."
    )


def show_the_still_parts() -> None:
    with published:
        compare.show_published(base)
    with cells:
        compare.show_cells(settings.seed)


counts.fill_in(budget, after_first_points=show_the_still_parts)
margins.fill_in()
