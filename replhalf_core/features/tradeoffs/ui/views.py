"""The Trade-offs charts as they fill in, and the buttons that count their costly points."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.computing.findings import ADDITION, answer, chart_csv, tally
from replhalf_core.features.tradeoffs.computing.questions import KNOBS
from replhalf_core.features.tradeoffs.computing.study import Chart, Study
from replhalf_core.features.tradeoffs.pictures.charts import tradeoff_figure
from replhalf_core.features.tradeoffs.pictures.panels import HEIGHT
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import Settings
from replhalf_core.measurement.wording import data_sentence, plan_sentence
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.formatting import counted, duration
from replhalf_core.runtime.workers import thread_count
from replhalf_core.ui import state
from replhalf_core.ui.charts import drawn_once, settings_heading, show_chart
from replhalf_core.ui.text import plain, show_warnings
from replhalf_core.ui.work_bar import is_stopped

# A chart has its room before it is drawn, or the page would jump as the charts come.
_STYLE = f"""<style>
[class*="st-key-chart-room-"] {{ min-height: {HEIGHT + 24}px; }}
[class*="st-key-answer-"] p {{ font-size: 1.15rem; line-height: 1.35; }}
[class*="st-key-tradeoff-"] h3 {{ padding: 0 0 0.8rem; scroll-margin-top: 7rem; }}
[class*="st-key-tradeoff-"] {{ margin-bottom: 1.5rem; }}
div:has(> .st-key-tradeoff-map) {{ position: sticky; top: 5.7rem; }}
</style>"""
_REPLANNED = (
    "Each point is a plan of its own. The lower panel is what counting it gave, over the dotted "
    "targets."
)
_BOUNDED = f"{_REPLANNED} The theorem's bound is drawn with constants and logarithms dropped."
_ON_THE_MAP = "This crosses the map at the planned sample size: only the rounding changes."
_METHODS = {
    **{knob.name: _ON_THE_MAP for knob in KNOBS},
    "batches": "This crosses the map at the planned rounding: only the number of batches changes. "
    "Disagreement cannot pass 100%, which bends the curve at the left.",
    "d": f"{_REPLANNED} Hollow markers there are without projection, which keeps k = d.",
    "k": "Only k changes. Fewer coordinates blur the margin, but on a grid are easier to agree on.",
    "tau": _BOUNDED,
    "eps": _BOUNDED,
    "rho": _BOUNDED,
}
_VERDICTS = (
    "A promise is **kept** when the count shows that both targets hold, and **missed** when it "
    "shows that one fails. It is **undecided** while too few pairs of labs have been counted to "
    "say, and a point that is close to a target can take hundreds."
)


def study_of(settings: Settings) -> Study:
    """What the page's job starts from: nothing, or what was known when more was asked for."""
    asked: Study | None = st.session_state.get("asked-study")
    if asked is None or asked.settings != settings:
        st.session_state.pop("asked-study", None)
        return Study(settings)
    return asked


class Views:
    """A place for each chart."""

    def __init__(self, start: Study, show_map: Callable[[Settings, bool], None]) -> None:
        st.html(_STYLE)
        self._notices, self._charts = st.container(key="notices"), []
        # The first two questions are the map's two directions, so it stays beside them.
        beside, first_two = st.columns(2, gap="medium")
        self._show_map = show_map
        self._map = beside.container(key="tradeoff-map", gap="xsmall")
        for at, chart in enumerate(start.charts):
            parent = first_two if at < 2 else st
            with parent.container(key=f"tradeoff-{chart.question.name}", gap="xsmall"):
                st.subheader(chart.question.title, anchor=chart.question.name)
                self._charts.append(st.container(gap="xsmall"))
        st.markdown(_VERDICTS)
        self._plan = st.container()
        self.places = [self._notices, self._map, *self._charts, self._plan]

    def draw(self, study: Study, is_working: bool) -> None:
        if base := study.base:
            with self._notices:
                show_warnings(base.warnings)
                if not base.averaging.recipe.rounding.is_proved:
                    st.info(ADDITION)
                if base.settings.data not in DISTRIBUTIONS:
                    st.info(plain(f"{data_sentence(base)} {base.population.caveat}"))
            self._plan.markdown(plain(f"The charts start from this plan: {plan_sentence(base)}"))
        # The map and the charts without a count would hold up the first points.
        is_first = is_working and st.session_state.get("study-drawn") != study.settings
        for chart, place in zip(study.charts, self._charts, strict=True):
            if is_first and study.has_counts and not any(point.pairs for point in chart.points):
                chart = Chart(chart.question)
            with place:
                _show(chart, base, is_working)
                if not is_working:
                    _offer_the_rest(study, chart)
        if base and not is_first:
            with self._map:
                self._show_map(study.settings, is_stopped())
        if base:
            st.session_state["study-drawn"] = study.settings


def _show(chart: Chart, base: Experiment | None, is_working: bool) -> None:
    name = chart.question.name
    said = st.container(key=f"answer-{name}")
    if base is None or not chart.points:
        said.markdown(plain(chart.gaps[0]) if chart.gaps else "Not planned yet.")
        if is_working and not chart.is_planned:
            st.container(key=f"chart-room-{name}").empty()
        return
    words, figure, csv, tallied = drawn_once(name, _drawn, chart, base, state.theme())
    said.markdown(plain(words))
    with st.container(key=f"chart-room-{name}"):
        settings = settings_heading(base, varied=chart.question.symbol)
        show_chart(figure, f"tradeoff-{name}", chart.question.title, csv, settings=settings)
    st.markdown(f"**{plain(tallied)}** {_METHODS[name]} {plain(' '.join(chart.gaps[:1]))}")


def _drawn(chart: Chart, base: Experiment, theme: Theme) -> tuple[str, Any, str, str]:
    return answer(chart, base), tradeoff_figure(chart, base, theme), chart_csv(chart), tally(chart)


def _offer_the_rest(study: Study, chart: Chart) -> None:
    waiting, beyond = study.waiting(chart), study.out_of_reach(chart)
    with st.container(horizontal=True, vertical_alignment="center"):
        if waiting:
            wait = duration(max(2.0, study.seconds(waiting) / thread_count()))
            label = f"Count {counted(len(waiting), 'costly point')} (about {wait})"
            if st.button(label, key=f"count-{chart.question.name}"):
                st.session_state["asked-study"] = study.asking_for(chart)
                st.rerun()
        if beyond:
            st.markdown(
                f"{counted(beyond, 'point')} would take too long to count here. A larger ε or "
                "ρ makes them cheaper."
            )
