"""The Compare page's sections. They take their places first, and fill in as the job goes on."""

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
from replhalf_core.features.compare.ui.table import results_table
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.player import bounds
from replhalf_core.ui import state
from replhalf_core.ui.charts import drawn_once, settings_heading, show_chart
from replhalf_core.ui.text import plain, show_warnings

_METHOD = """
- **SVM batches** and **SGD batches** solve many small batches, average the answers, and round the
  average on a shared random grid.
- **Boosting** builds a vote of weak classifiers, and rounds each: to boxes, the cells of a shifted
  grid, or to foams, irregular cells with less wall to part two labs.
- **Net search** takes the first accurate classifier in a shared random list. **From privacy** picks
  from such a list as a differentially private learner would, so that no one point matters much.
  These two and boosting are rebuilt from published outlines, with this project's constants.
- The promise is **kept** when the count shows that agreement is at least 1 − ρ, and that at least
  95% of models have error within ε. It is **missed** when the count shows that either falls short,
  and **undecided** when a few hundred pairs of labs are too few to say.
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
    def __init__(self) -> None:
        st.html(Path(__file__).with_name("page.css"))
        self._notices = st.container(key="notices")
        with st.container(key="compare", gap="xsmall"):
            with st.container(key="lead", gap="xsmall"):
                st.subheader("How many samples does it take to get the same model?", "samples")
            self._table = st.container(gap="xsmall")
            self.controls = st.container(horizontal=True, vertical_alignment="bottom")
            st.expander("What these learners are, and how they were counted").markdown(_METHOD)
            st.subheader("How does agreement grow with the samples?", anchor="curves")
            self._curves = st.container(key="picture-counts")
            st.markdown(
                "Every marker is measured, with its 95% interval. Error is on a square-root scale."
            )
            st.subheader("What does a thin margin cost in time?", anchor="seconds")
            self._timings = st.container(key="picture-margins", gap="xsmall")
            st.markdown(
                f"Always on near-margin data in d = {DIMENSIONS}, with your ε and ρ. Each bar "
                "spans a few runs on one core. The samples are predicted by each learner's plan, "
                "not counted."
            )
            st.subheader("What do the theorems promise?", anchor="bounds")
            self._published = st.container(key="picture-published", gap="xsmall")
            st.subheader("What do the roundings' cells look like?", anchor="cells")
            self._cells = st.container(gap="xsmall")
        self.places = [
            self._notices, self._table, self._curves, self._timings, self._published, self._cells
        ]  # fmt: skip
        self._has_drawn_counts = False

    def draw(self, comparison: Comparison, is_working: bool) -> None:
        base = comparison.base
        with self._table:
            _show_table(comparison)
        if base is None:
            return
        with self._notices:
            show_warnings(base.warnings)
        if comparison.has_counts:
            with self._curves:
                _show_curves(comparison, base)
        # The rest is further down, and would hold up the first points.
        if self._has_drawn_counts or not is_working:
            with self._timings:
                _show_timings(comparison.timings, base)
            with self._published:
                _show_bounds(base)
            with self._cells:
                _show_cells(base.settings.seed)
        self._has_drawn_counts = comparison.has_counts


def _show_table(comparison: Comparison) -> None:
    results, base = comparison.results, comparison.base
    headline = findings.headline(results) if results else "Tick a learner."
    st.container(key="finding-counts").markdown(headline)
    st.markdown("  \n".join(map(plain, findings.promise(base))) if base else "")
    st.html(results_table(results, comparison.budget))
    st.markdown("\n\n".join([*findings.remarks(results), _obstacles(results)]))


def _show_curves(comparison: Comparison, base: Experiment) -> None:
    results, budget = comparison.results, comparison.budget
    show_chart(
        drawn_once("curves", counts_figure, results, base, budget, state.theme()),
        "compare-samples",
        "Agreement and error against samples, for each learner",
        findings.counts_csv(results),
        settings=settings_heading(base, of_solver=False),
    )


def _show_timings(timed: list[MarginTimings], base: Experiment) -> None:
    st.container(key="finding-margins").markdown(findings.margin_finding(timed))
    left, right = st.columns([3, 2])
    with left:
        show_chart(
            drawn_once("timings", margins_figure, timed, state.theme()),
            "compare-seconds",
            "Seconds and planned samples against the margin, for each learner",
            findings.timings_csv(timed),
            settings=f"Data: near-margin, d = {DIMENSIONS}. ε = {base.settings.eps:g}, "
            f"ρ = {base.settings.rho:g}.",
        )
    right.markdown(
        "The net search and the learner from privacy guess directions until one is accurate. "
        "As the margin thins, accurate directions become exponentially rare. Boosting pays in "
        "samples instead, because every one of its rounds must agree."
    )
    right.markdown(_obstacles(timed))


def _show_bounds(base: Experiment) -> None:
    st.markdown(bounds.price_of_replicability(bounds.problem_of(base)))
    st.html(bounds.bounds_table())


def _show_cells(seed: int) -> None:
    st.markdown(
        "Every point of a cell rounds to one vertex, drawn as a dot, and two labs agree when "
        "they land in one cell. Press New shared randomness for another draw."
    )
    for column, rounding in zip(st.columns(len(ROUNDINGS)), ROUNDINGS.values(), strict=True):
        with column:
            name = f"cells-{rounding.name}"
            figure = drawn_once(name, cells_figure, rounding, seed, state.theme())
            show_chart(figure, name, f"The cells of {rounding.label}", settings=f"Seed {seed}.")
            words = f"**{rounding.label}.** {plain(_CELL_WORDS[rounding.name])}"
            if issubclass(rounding, GridRounding):
                moved = math.sqrt(rounding.variance)
                words += f" A coordinate moves by **{moved:.2f} L** (root mean square)."
            st.markdown(words)


def _obstacles(known: Iterable[Result | MarginTimings]) -> str:
    stopped = ((each.entry.title, each.obstacle) for each in known)
    return "\n".join(f"- **{title}.** {plain(why)}" for title, why in stopped if why)
