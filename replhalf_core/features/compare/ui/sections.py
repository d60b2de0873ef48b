"""The Compare page's sections. The two that measure take their places first, and fill in last."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import TypeVar

import streamlit as st

from replhalf_core.features.compare.computing import findings
from replhalf_core.features.compare.computing.ladder import Standing, compare
from replhalf_core.features.compare.computing.margins import MarginTimings, time_against_margin
from replhalf_core.features.compare.pictures.cells import cells_figure
from replhalf_core.features.compare.pictures.looks import look_of
from replhalf_core.features.compare.pictures.measured import HEIGHT, counts_figure, margins_figure
from replhalf_core.features.compare.pictures.published import bounds_figure, published_table
from replhalf_core.learners.bounds import PUBLISHED
from replhalf_core.learners.registry import LEARNERS
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.mechanisms.rounding import GRIDS
from replhalf_core.runtime.formatting import short_time
from replhalf_core.ui import state
from replhalf_core.ui.charts import show_chart
from replhalf_core.ui.progress import Redraws
from replhalf_core.ui.text import plain

Entry = TypeVar("Entry", Standing, MarginTimings)

STYLE = f"""<style>
.st-key-compare h3 {{ padding: 0.9rem 0 0.4rem; }}
.st-key-compare .st-key-counted h3 {{ padding-top: 0; }}
.st-key-ticks {{ row-gap: 0; }}
[class*="st-key-finding-"] p {{ font-size: 1.15rem; line-height: 1.35; }}
[class*="st-key-picture-"] {{ min-height: {HEIGHT + 24}px; }}
.st-key-compare table {{ width: 100%; }}
@media (max-width: 640px) {{
  .st-key-compare table {{ font-size: 0.85rem; }}
  .st-key-compare :has(> table) {{ overflow-x: auto; }}
}}
.st-key-compare :is(th, td) {{ padding: 0.3rem 0.4rem; }}
.rh-standings {{ border-collapse: collapse; font-size: 1.05rem; line-height: 1.25;
  font-variant-numeric: tabular-nums; }}
.rh-standings :is(th, td) {{ border-bottom: 1px solid #8884; text-align: right; }}
.rh-standings th:first-child {{ text-align: left; }}
.rh-standings :is(th, td:last-child) {{ white-space: nowrap; }}
.rh-standings tbody th {{ font-weight: 400; }}
.rh-standings i {{ display: inline-block; width: 1.3em; font-style: normal; }}
</style>"""
_REDRAW_SECONDS = 2.5
_CELL_WORDS = {
    "alon-klartag": "Squares. Random thresholds put the vertex anywhere in its cell.",
    "box": "The same squares, so the same agreement, but the vertex is in the middle.",
    "foams": "Ragged here, but made to keep the walls small in many dimensions. It takes 2ᵏ draws.",
}


def ticked_learners(rounding: str) -> list[str]:
    with st.container(key="ticks", horizontal=True):
        return [
            name
            for name in LEARNERS
            if st.checkbox(findings.title_of(name, rounding), value=True, key=f"tick-{name}")
        ]


class _Section:
    """A finding over a chart, with a column beside it."""

    def __init__(self, name: str, base: Experiment, learners: Sequence[str], method: str) -> None:
        self._base, self._learners, self._rounding = base, learners, base.settings.rounding
        self._finding = st.container(key=f"finding-{name}").empty()
        left, right = st.columns([3, 2])
        self._picture = left.container(key=f"picture-{name}").empty()
        self._beside, self._obstacles = right.empty(), right.empty()
        st.caption(method)
        self._finding.markdown("Waiting its turn…" if learners else "Tick a replicable learner.")

    def _follow(
        self,
        work: Callable[[Callable[[int], None]], Iterator[dict[str, Entry]]],
        draw: Callable[[Collection[Entry]], None],
        doing: str,
    ) -> Collection[Entry]:
        def show(entries: Collection[Entry]) -> None:
            draw(entries)
            obstacles = (
                f"**{findings.title_of(each.learner, self._rounding)}.** {plain(each.obstacle)}"
                for each in entries
                if each.obstacle
            )
            self._obstacles.caption("  \n".join(obstacles))

        self._finding.markdown(doing)
        redraws = Redraws(_REDRAW_SECONDS)
        for latest in work(redraws.tick):
            redraws.request(show, latest.values())
        redraws.finish()
        return latest.values()


class CountsSection(_Section):
    def fill_in(self, budget: int, after_first_points: Callable[[], None]) -> None:
        """`after_first_points` draws the rest of the page, which is then not in their way."""
        once, drawings = cache(after_first_points), itertools.count()

        def draw(standings: Collection[Standing]) -> None:
            figure = counts_figure(standings, self._base, budget, state.theme())
            with self._picture:
                alt = "Agreement and error against samples, for each learner"
                show_chart(figure, "compare-samples", alt, findings.counts_csv(standings))
            self._beside.html(_standings_table(standings, self._rounding))
            if next(drawings):
                once()

        if self._learners:
            standings = self._follow(
                lambda tick: compare(self._base.settings, self._learners, budget, tick),
                draw,
                "Tuning each learner on a pilot, then counting pairs of runs…",
            )
            self._finding.markdown(findings.winners(standings, self._rounding))
        once()


class MarginsSection(_Section):
    def fill_in(self) -> None:
        def draw(timed: Collection[MarginTimings]) -> None:
            figure = margins_figure(timed, self._rounding, state.theme())
            with self._picture:
                alt = "Seconds and planned samples against the margin, for each learner"
                show_chart(figure, "compare-seconds", alt, findings.timings_csv(timed))

        if self._learners:
            self._beside.markdown(
                "The net and the private learner guess directions until one is accurate. As the "
                "margin thins, accurate directions become exponentially rare. Boosting pays in "
                "samples instead, because every one of its rounds must agree."
            )
            timed = self._follow(
                lambda tick: time_against_margin(self._base.settings, self._learners, tick),
                draw,
                "Timing runs…",
            )
            self._finding.markdown(findings.margin_finding(timed, self._rounding))


def replicable(learners: Sequence[str]) -> list[str]:
    return [name for name in learners if any(row.learner == name for row in PUBLISHED)]


def show_published(base: Experiment) -> None:
    population, settings = base.population, base.settings
    st.container(key="finding-published").markdown(findings.price_of_replicability(base))
    left, right = st.columns([5, 4])
    with left:
        st.markdown(published_table())
        st.markdown(
            "A learner is **proper** if its output is itself a halfspace. Boosting outputs a vote, "
            "and is listed as published, though the vote built here happens to be a halfspace."
        )
    with right:
        show_chart(bounds_figure(base, state.theme()), "compare-bounds", "The bounds, evaluated")
    sources = list(dict.fromkeys(row.source for row in PUBLISHED))
    st.caption(
        f"Formulas, not measurements, at d = {population.d}, τ = {population.tau:g}, "
        f"ε = {settings.eps:g} and ρ = {settings.rho:g}, with constants and logarithms dropped. "
        f"Boosting is from {sources[0]}, and the other replicable rows from {sources[1]}."
    )


def show_cells(seed: int) -> None:
    for column, rounding in zip(st.columns(len(GRIDS)), GRIDS.values(), strict=True):
        with column:
            st.markdown(f"**{rounding.label}**")
            figure, name = cells_figure(rounding, seed, state.theme()), rounding.name
            show_chart(figure, f"cells-{name}", f"The cells of {rounding.label}")
            st.markdown(
                f"{plain(_CELL_WORDS[name])} Over ξ, a coordinate moves by "
                f"**{math.sqrt(rounding.variance):.2f} L** (root mean square)."
            )


def _standings_table(standings: Collection[Standing], rounding: str) -> str:
    rows = []
    for standing in standings:
        look = look_of(standing.learner)
        colour = f"light-dark(var(--{look.role}-light), var(--{look.role}-dark))"
        verdict = f"<b>{standing.verdict}</b>" if standing.timing else standing.verdict
        seconds = short_time(standing.timing.median) if standing.timing else "–"
        rows.append(
            f'<tr data-learner="{standing.learner}"><th scope="row">'
            f'<i aria-hidden="true" style="color:{colour}">{look.glyph}</i>'
            f"{findings.title_of(standing.learner, rounding)}</th>"
            f"<td>{verdict}</td><td>{seconds}</td></tr>"
        )
    heads = "".join(f'<th scope="col">{each}</th>' for each in ("Learner", "Samples", "Time"))
    return (
        f'<table class="rh-standings" aria-label="What one run needs to keep the promise">'
        f"<thead><tr>{heads}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )
