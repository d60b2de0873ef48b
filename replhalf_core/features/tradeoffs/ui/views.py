"""The Trade-offs charts as they fill in, and the buttons that start and stop the counting."""

from collections.abc import Sequence

import streamlit as st

from replhalf_core.features.tradeoffs.computing.findings import answer, chart_csv, tally
from replhalf_core.features.tradeoffs.computing.study import Chart, Study
from replhalf_core.features.tradeoffs.pictures.charts import tradeoff_figure
from replhalf_core.features.tradeoffs.pictures.panels import HEIGHT
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.runtime.formatting import counted, duration
from replhalf_core.runtime.workers import thread_count
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.pacing import wait_for_widgets
from replhalf_core.ui.progress import Redraws
from replhalf_core.ui.text import plain
from replhalf_core.ui.work_bar import WorkBar

# A chart keeps its room while the page is drawn again, or the page would jump to its top.
STYLE = f"""<style>
[class*="st-key-chart-room-"] {{ min-height: {HEIGHT + 24}px; }}
[class*="st-key-answer-"] p {{ font-size: 1.15rem; line-height: 1.35; }}
[class*="st-key-tradeoff-"] h3 {{ padding: 0 0 0.8rem; scroll-margin-top: 7rem; }}
[class*="st-key-tradeoff-"] {{ margin-bottom: 1.5rem; }}
</style>"""
_SAME_RUNS = "Only the rounding changes, on the same samples. The band is predicted."
_REPLANNED = (
    "Each point is a plan of its own. The lower panel is what counting it gave, over the dotted "
    "targets."
)
_BOUNDED = f"{_REPLANNED} The theorem's bound is drawn with constants and logarithms dropped."
_METHODS = {
    "L": _SAME_RUNS,
    "codebook-size": _SAME_RUNS,
    "batches": "Only the number of batches changes. Disagreement cannot pass 100%, which bends the "
    "curve and keeps a fitted slope a little shallower than −1/2.",
    "d": f"{_REPLANNED} Hollow markers there are without projection, which keeps k = d.",
    "k": "Only k changes. Fewer coordinates blur the margin, but on a grid are easier to agree on.",
    "tau": _BOUNDED,
    "eps": _BOUNDED,
    "rho": f"{_BOUNDED} Plans grow like 1/ln²(1 − ρ), which is steeper than ρ⁻² while ρ is large.",
}
# Drawing a chart takes a good part of a second from the counting.
_REDRAW_SECONDS = 2.0


def study_of(settings: Settings) -> Study:
    """The visitor's one study, which outlives reruns until the problem changes."""
    study: Study | None = st.session_state.get("study")
    if study is None or study.settings != without_overrides(settings):
        study = st.session_state["study"] = Study(settings)
    return study


class ChartView:
    """One chart's place on the page."""

    def __init__(self, study: Study, chart: Chart) -> None:
        self._study, self.chart = study, chart
        self.shows_a_count = False
        name = chart.question.name
        with st.container(key=f"tradeoff-{name}", gap="xsmall"):
            st.subheader(chart.question.title, anchor=name)
            self._answer = st.container(key=f"answer-{name}").empty()
            has_picture = chart.points or not chart.is_planned
            self._picture = st.container(key=f"chart-room-{name}" if has_picture else None).empty()
            self._notes = st.empty()
            self._offer = st.empty()

    def draw(self) -> None:
        chart, base = self.chart, self._study.base
        self.shows_a_count = _has_a_count(chart)
        if base is None or not chart.points:
            self._answer.markdown(plain(chart.gaps[0]) if chart.gaps else "Not planned yet.")
            return
        self._answer.markdown(plain(answer(chart, base)))
        figure = tradeoff_figure(chart, base, state.theme())
        with self._picture:
            name, alt = f"tradeoff-{chart.question.name}", chart.question.title
            show_chart(figure, name, alt, chart_csv(chart))
        gaps = plain(" ".join(chart.gaps[:1]))
        self._notes.markdown(f"**{plain(tally(chart))}** {_METHODS[chart.question.name]} {gaps}")

    def offer_the_rest(self) -> None:
        study, chart = self._study, self.chart
        waiting, beyond = study.waiting(chart), study.out_of_reach(chart)
        with self._offer.container(horizontal=True, vertical_alignment="center"):
            if waiting:
                wait = duration(max(2.0, study.seconds(waiting) / thread_count()))
                st.button(
                    f"Count {counted(len(waiting), 'costly point')} (about {wait})",
                    key=f"count-{chart.question.name}",
                    on_click=study.ask,
                    args=(chart,),
                )
            if beyond:
                st.markdown(
                    f"{counted(beyond, 'point')} would take too long to count here. A larger ε or "
                    "ρ makes them cheaper."
                )


def fill_in(study: Study, bar: WorkBar, views: Sequence[ChartView]) -> None:
    """Draw what is known, and work on unless stopped. Long work, so it goes last on a page."""
    wait_for_widgets()
    for view in views:
        view.draw()
    if bar.is_working:
        _stream(study, bar, views)
    for view in views:
        view.offer_the_rest()
    bar.finish()


def _stream(study: Study, bar: WorkBar, views: Sequence[ChartView]) -> None:
    view_of, redraws = {view.chart: view for view in views}, Redraws(_REDRAW_SECONDS)

    def tick(samples: int) -> None:
        bar.tick(samples)
        redraws.tick()

    for chart in study.run(tick):
        view = view_of[chart]
        if _has_a_count(chart) and not view.shows_a_count:
            view.draw()
        else:
            redraws.request(view.draw)
    redraws.finish()


def _has_a_count(chart: Chart) -> bool:
    return any(point.pairs for point in chart.points)
