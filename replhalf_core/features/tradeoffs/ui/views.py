"""The Trade-offs charts as they fill in, and the buttons that start and stop the counting."""

from collections.abc import Sequence

import streamlit as st

from replhalf_core.features.tradeoffs.computing.findings import answer, chart_csv, tally
from replhalf_core.features.tradeoffs.computing.study import Chart, Study
from replhalf_core.features.tradeoffs.pictures.charts import tradeoff_figure
from replhalf_core.features.tradeoffs.pictures.panels import HEIGHT
from replhalf_core.measurement.settings import Settings, without_overrides
from replhalf_core.runtime.formatting import duration
from replhalf_core.runtime.workers import thread_count
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.pacing import Throttle, wait_for_widgets
from replhalf_core.ui.progress import Redraws, interruptible
from replhalf_core.ui.text import plain

# Stop stays in reach down the page, and a chart keeps its room while it is drawn again.
_STYLE = f"""<style>
div:has(> .st-key-study-status) {{ position: sticky; top: 3.75rem; z-index: 10; }}
.st-key-study-status {{ min-height: 2.75rem;
  background: light-dark(var(--paper-light), var(--paper-dark)); }}
[class*="st-key-tradeoff-"] [data-testid="stPlotlyChart"] {{ min-height: {HEIGHT}px; }}
[class*="st-key-answer-"] p {{ font-size: 1.15rem; line-height: 1.35; }}
[class*="st-key-tradeoff-"] h3 {{ padding: 0 0 0.8rem; scroll-margin-top: 7rem; }}
[class*="st-key-notes-"] p {{ font-size: 0.9rem; }}
[class*="st-key-tradeoff-"] {{ margin-bottom: 1.5rem; }}
</style>"""
# Drawing a chart takes a good part of a second from the counting.
_REDRAW_SECONDS = 2.0


def study_of(settings: Settings) -> Study:
    """The visitor's one study, which outlives reruns until the problem changes."""
    study: Study | None = st.session_state.get("study")
    if study is None or study.settings != without_overrides(settings):
        study = st.session_state["study"] = Study(settings)
    return study


class StatusBar:
    def __init__(self, study: Study) -> None:
        self._study, self._throttle = study, Throttle(_REDRAW_SECONDS)
        st.html(_STYLE)
        with st.container(
            key="study-status", horizontal=True, vertical_alignment="center", wrap=False
        ):
            self._words = st.container().empty()
            self._button = st.container(width="content").empty()

    def offer_stop(self) -> None:
        self._button.button("Stop", on_click=self._study.stop)
        self.tick(0)

    def tick(self, samples: int) -> None:
        interruptible()
        if not self._throttle.ready():
            return
        job, words = self._study.job, "Planning on pilot samples"
        if job is not None:
            symbol, point = job.chart.question.symbol, job.point
            words = f"Counting {symbol} = {point.x:,.15g}, pair {point.pairs + 1}"
        self._words.progress(self._study.share_done, words)

    def finish(self) -> None:
        study = self._study
        measured = sum(point.pairs > 0 for chart in study.charts for point in chart.points)
        if study.is_finished:
            self._button.empty()
            self._words.markdown(f"Finished: {measured} points measured. Bars are 95% intervals.")
        else:
            self._button.button("Continue", on_click=study.resume)
            self._words.markdown(f"Stopped: {measured} points measured.")

    def clear(self) -> None:
        self._button.empty()
        self._words.empty()


class ChartView:
    """One chart's place on the page."""

    def __init__(self, study: Study, chart: Chart, method: str) -> None:
        self._study, self.chart, self._method = study, chart, method
        self.shows_a_count = False
        name = chart.question.name
        with st.container(key=f"tradeoff-{name}", gap="xsmall"):
            st.subheader(chart.question.title, anchor=name)
            self._answer = st.container(key=f"answer-{name}").empty()
            self._picture = st.empty()
            self._notes = st.container(key=f"notes-{name}").empty()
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
        self._notes.markdown(f"**{plain(tally(chart))}** {self._method} {gaps}")

    def offer_the_rest(self) -> None:
        study, chart = self._study, self.chart
        waiting, beyond = study.waiting(chart), study.out_of_reach(chart)
        with self._offer.container(horizontal=True, vertical_alignment="center"):
            if waiting:
                wait = duration(max(2.0, study.seconds(waiting) / thread_count()))
                st.button(
                    f"Count {_points(len(waiting))} (about {wait})",
                    key=f"count-{chart.question.name}",
                    on_click=study.ask,
                    args=(chart,),
                )
            if beyond:
                st.markdown(
                    f"{_points(beyond)} would take too long to count here. Raise τ, ε or ρ, or "
                    "use `replhalf sweep`."
                )


def fill_in(study: Study, status: StatusBar, views: Sequence[ChartView]) -> None:
    """Draw what is known, and work on unless stopped. Long work, so it goes last on a page."""
    is_working = not study.is_stopped and not study.is_finished
    if is_working:
        status.offer_stop()
    wait_for_widgets()
    for view in views:
        view.draw()
    if is_working:
        _stream(study, status, views)
    for view in views:
        view.offer_the_rest()
    status.finish()


def _stream(study: Study, status: StatusBar, views: Sequence[ChartView]) -> None:
    view_of, redraws = {view.chart: view for view in views}, Redraws(_REDRAW_SECONDS)

    def tick(samples: int) -> None:
        status.tick(samples)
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


def _points(count: int) -> str:
    return "1 costly point" if count == 1 else f"{count} costly points"
