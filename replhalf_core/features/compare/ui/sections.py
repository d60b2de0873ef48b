"""The Compare page's sections. Those that measure take their places first, and fill in last."""

import math
from collections.abc import Iterable
from pathlib import Path

import streamlit as st

from replhalf_core.features.compare.computing import findings
from replhalf_core.features.compare.computing.comparison import Comparison
from replhalf_core.features.compare.computing.margins import DIMENSIONS, MarginTimings
from replhalf_core.features.compare.computing.search import Result
from replhalf_core.features.compare.pictures.cells import cells_figure
from replhalf_core.features.compare.pictures.measured import counts_figure, margins_figure
from replhalf_core.features.compare.pictures.published import bounds_figure, published_table
from replhalf_core.features.compare.ui.table import results_table
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.progress import Redraws
from replhalf_core.ui.text import plain
from replhalf_core.ui.work_bar import WorkBar

_REDRAW_SECONDS = 1.5
_METHOD = """
- **SVM batches** and **SGD batches** solve many small batches, average the answers, and round the
  average on a shared random grid.
- **Boosting** builds a vote of weak classifiers, and rounds each: to boxes, the cells of a shifted
  grid, or to foams, irregular cells with less wall to part two labs.
- **Net search** takes the first accurate classifier in a shared random list. **From privacy** picks
  from such a list as a differentially private learner would, so that no one point matters much.
  These two and boosting are rebuilt from published outlines, with this project's constants.
- The promise is **kept** when agreement, counted to within ±0.02 (or ±ρ, if that is less), is at
  least 1 − ρ, and at least 95% of models have error within ε. It is **missed** when either falls
  short, and **undecided** while too few pairs of labs have been counted to say.
- Sizes are tried from 20 up, six to each power of ten, so neighbours are near ties. A row shows the
  smallest size that was kept, or else the largest that was missed.
- Every learner tunes itself on separate pilot data. Time is the median of a few runs on one core,
  without that tuning. Two plain models count as equal within the solver's tolerance.
"""
_CELL_WORDS = {
    "alon-klartag": "Squares. Random thresholds put the vertex anywhere in its cell.",
    "box": "The same squares, so the same agreement, but the vertex is in the middle.",
    "foams": "Ragged here, but made to keep the walls small in many dimensions. It takes 2ᵏ draws.",
    "codebook": "A patch of a sphere, cut by the nearest shared direction. In many dimensions, "
    "such cells have far less wall for the same error. Counted, not proved.",
}


class Sections:
    def __init__(self, comparison: Comparison, base: Experiment) -> None:
        self._comparison, self._base = comparison, base
        st.html(Path(__file__).with_name("page.css"))
        with st.container(key="compare", gap="xsmall"):
            self._lay_out_counts()
            st.subheader("What does a thin margin cost in time?", anchor="seconds")
            self._lay_out_timings()
            st.subheader("What do the theorems promise?", anchor="bounds")
            self._published = st.container(key="picture-published", gap="xsmall")
            st.subheader("What do the roundings' cells look like?", anchor="cells")
            self._cells = st.container(gap="xsmall")

    def fill_in(self, bar: WorkBar) -> None:
        """Draw what is known, and work on unless stopped."""
        comparison, redraws = self._comparison, Redraws(_REDRAW_SECONDS)

        def tick(samples: int) -> None:
            bar.tick(samples)
            redraws.tick()

        counts = comparison.count(tick)
        self._draw_table()
        if bar.is_working and not any(result.counts for result in comparison.results):
            next(counts, None)  # Empty axes would take the first points' turn to be drawn.
        # The rest is further down, so it waits its turn behind the first counts.
        for draw in (self._draw_curves, self._draw_timings, self._draw_bounds, self._draw_cells):
            redraws.request(draw)
        if bar.is_working:
            for _ in counts:
                self._draw_table()
                redraws.request(self._draw_curves)
            for _ in comparison.time(tick):
                redraws.request(self._draw_timings)
        redraws.finish()
        bar.finish()

    def _lay_out_counts(self) -> None:
        with st.container(key="lead", gap="xsmall"):
            st.subheader("How many samples does it take to get the same model?", anchor="samples")
        self._headline = st.container(key="finding-counts").empty()
        st.markdown("  \n".join(map(plain, findings.promise(self._base))))
        self._table, self._remarks = st.empty(), st.empty()
        self.controls = st.container(horizontal=True, vertical_alignment="bottom")
        st.expander("What these learners are, and how they were counted").markdown(_METHOD)
        st.subheader("How does agreement grow with the samples?", anchor="curves")
        self._curves = st.container(key="picture-counts").empty()
        st.markdown(
            "Every marker is measured, with its 95% interval. Error is on a square-root scale."
        )

    def _lay_out_timings(self) -> None:
        self._finding = st.container(key="finding-margins").empty()
        left, right = st.columns([3, 2])
        self._timings = left.container(key="picture-margins").empty()
        right.markdown(
            "The net search and the learner from privacy guess directions until one is accurate. "
            "As the margin thins, accurate directions become exponentially rare. Boosting pays in "
            "samples instead, because every one of its rounds must agree."
        )
        self._untimed = right.empty()
        st.markdown(
            f"Always on near-margin data in d = {DIMENSIONS}, with your ε and ρ. Each bar spans a "
            "few runs on one core. The samples are predicted by each learner's plan, not counted."
        )

    def _draw_table(self) -> None:
        results = self._comparison.results
        self._headline.markdown(findings.headline(results) if results else "Tick a learner.")
        self._table.html(results_table(results, self._comparison.budget))
        self._remarks.markdown("\n\n".join([*findings.remarks(results), _obstacles(results)]))

    def _draw_curves(self) -> None:
        results = self._comparison.results
        figure = counts_figure(results, self._base, self._comparison.budget, state.theme())
        with self._curves:
            alt = "Agreement and error against samples, for each learner"
            show_chart(figure, "compare-samples", alt, findings.counts_csv(results))

    def _draw_timings(self) -> None:
        timed = self._comparison.timings
        self._finding.markdown(findings.margin_finding(timed))
        self._untimed.markdown(_obstacles(timed))
        with self._timings:
            figure = margins_figure(timed, state.theme())
            alt = "Seconds and planned samples against the margin, for each learner"
            show_chart(figure, "compare-seconds", alt, findings.timings_csv(timed))

    def _draw_bounds(self) -> None:
        base, place = self._base, self._published
        place.container(key="finding-published").markdown(findings.price_of_replicability(base))
        left, right = place.columns([3, 2])
        left.markdown(published_table())
        left.markdown(
            "A learner is **proper** if its output is itself a halfspace. Boosting outputs a vote, "
            "and is listed as published, though the vote built here happens to be a halfspace."
        )
        with right:
            figure = bounds_figure(base, state.theme())
            show_chart(figure, "compare-bounds", "The bounds, evaluated")
        place.markdown(
            f"Formulas, not measurements, at d = {base.population.d}, τ = {base.population.tau:g}, "
            f"ε = {base.settings.eps:g} and ρ = {base.settings.rho:g}, with constants and "
            "logarithms dropped. They cover the worst data, so real counts are far lower. "
            "Earlier work is Impagliazzo et al., 2022."
        )

    def _draw_cells(self) -> None:
        self._cells.markdown(
            "Every point of a cell rounds to one vertex, drawn as a dot, and two labs agree when "
            "they land in one cell. Press New shared randomness for another draw."
        )
        columns = self._cells.columns(len(ROUNDINGS))
        for column, rounding in zip(columns, ROUNDINGS.values(), strict=True):
            with column:
                figure = cells_figure(rounding, self._base.settings.seed, state.theme())
                show_chart(figure, f"cells-{rounding.name}", f"The cells of {rounding.label}")
                words = f"**{rounding.label}.** {plain(_CELL_WORDS[rounding.name])}"
                if issubclass(rounding, GridRounding):
                    moved = math.sqrt(rounding.variance)
                    words += f" A coordinate moves by **{moved:.2f} L** (root mean square)."
                st.markdown(words)


def _obstacles(known: Iterable[Result | MarginTimings]) -> str:
    stopped = ((each.entry.title, each.obstacle) for each in known)
    return "\n".join(f"- **{title}.** {plain(why)}" for title, why in stopped if why)
