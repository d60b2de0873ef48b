"""Trade-offs: each chart answers one question, first by prediction and then by counting."""

import streamlit as st

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.ui.views import STYLE, ChartView, fill_in, study_of
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui.controls import sidebar
from replhalf_core.ui.text import plain, show_warnings
from replhalf_core.ui.work_bar import WorkBar

# A wider margin than the walkthrough's, so that more points can be counted while one watches.
OPENING = Settings(tau=0.5)
REPLANNED = (
    "Each point is a plan of its own. The lower panel is what counting it gave, over the dotted "
    "targets."
)
BOUNDED = f"{REPLANNED} The theorem's bound is drawn with constants and logarithms dropped."
METHODS = {
    "L": "Only the grid changes, so every point rounds the same runs. The window is predicted.",
    "batches": "Only the number of batches changes. Disagreement cannot pass 100%, which bends the "
    "curve and keeps a fitted slope a little shallower than −1/2.",
    "d": f"{REPLANNED} Hollow markers there are without projection, which keeps k = d.",
    "k": "Only k changes. Fewer coordinates are easier to agree on, and blur the margin more.",
    "tau": BOUNDED,
    "eps": BOUNDED,
    "rho": f"{BOUNDED} Plans grow like 1/ln²(1 − ρ), which is steeper than ρ⁻² while ρ is large.",
}

settings = sidebar(opening=OPENING)
study = study_of(settings)

st.html(STYLE)
bar = WorkBar(study)
notices = st.container(key="notices")

try:
    base = study.plan(bar.tick)
except InputError as error:
    bar.clear()
    notices.error(plain(str(error)))
    st.stop()

with notices:
    show_warnings(base.warnings)
    if settings != study.settings:
        st.info("This page plans L, k, B and the batch size itself, so your own are not used here.")
if settings.data not in DISTRIBUTIONS:
    st.markdown(plain(data_sentence(base)))
views = [ChartView(study, chart, METHODS[chart.question.name]) for chart in study.charts]
st.markdown(
    "Lines are predicted. Markers with bars are measured, with 95% intervals. A plan is confirmed "
    "when its counted agreement, to within ±0.02, is at least 1 − ρ, and at least 95% of its runs "
    "have error within ε."
)
st.markdown(plain(f"The charts start from this plan: {plan_sentence(base)}"))

fill_in(study, bar, views)
