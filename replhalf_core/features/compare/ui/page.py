"""The Compare page: its layout, and the job that fills it in."""

import base64
import io
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from replhalf_core.features.compare.computing import findings
from replhalf_core.features.compare.computing.comparison import Comparison, stream_comparison
from replhalf_core.features.compare.computing.entries import ENTRIES
from replhalf_core.features.compare.computing.margins import DIMENSIONS, MarginTimings
from replhalf_core.features.compare.computing.search import BUDGETS, Result
from replhalf_core.features.compare.pictures.cells import cells_image
from replhalf_core.features.compare.pictures.measured import counts_chart, margins_chart
from replhalf_core.features.compare.pictures.slides import comparison_deck
from replhalf_core.features.compare.pictures.table import results_table
from replhalf_core.measurement.controls import PRESENT, measured
from replhalf_core.measurement.settings import Setting, Settings, Several
from replhalf_core.mechanisms.catalogue import ROUNDINGS
from replhalf_core.player import bounds
from replhalf_core.player.blocks import chart_block, deck_block, settings_heading
from replhalf_core.player.charts import two_panel_figure
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.jobs import give_way
from replhalf_core.runtime.workers import Tick
from replhalf_core.ui.link import Link

BUDGET = Setting(
    "budget",
    str,
    "Most samples a lab",
    "The largest size that is counted. A larger budget also allows slower learners, and can take "
    "minutes.",
    choices={str(budget): big_number(budget) for budget in BUDGETS},
)
LEARNERS = Several(
    "learners", str, "Learners", "", choices={name: each.title for name, each in ENTRIES.items()}
)
#: The page's own settings, each with its default.
CHOICES: dict[Setting, Any] = {BUDGET: str(BUDGETS[0]), LEARNERS: tuple(ENTRIES)}
_CELL_WORDS = {
    "alon-klartag": "Squares. Random thresholds put the vertex anywhere in its cell.",
    "box": "The same squares, so the same agreement, but the vertex is in the middle.",
    "foams": "Ragged here, but made to keep the walls small in many dimensions. It takes 2ᵏ draws.",
    "codebook": "A patch of a sphere, cut by the nearest shared direction. In many dimensions, "
    "such cells have far less wall for the same error. Counted, not proved.",
}


def compare(link: Link) -> tuple[Any, ...]:
    settings, notices = link.problem_alone()
    budget, learners = (link.value(*choice) for choice in CHOICES.items())
    view = link.theme, link.value(PRESENT, False)
    return run_comparison, settings, tuple(notices), learners, int(budget), *view


def run_comparison(
    settings: Settings,
    notices: tuple[str, ...],
    learners: tuple[str, ...],
    budget: int,
    theme: Theme,
    is_presenting: bool,
    *,
    tick: Tick,
) -> Iterator[dict[str, Any]]:
    blocks: dict[str, Any] = {}
    last = None
    for now in stream_comparison(settings, learners, budget, tick):
        done = sum(result.is_final for result in now.results)
        blocks["outcome"] = f"{done} of {len(now.results)} learners counted"
        if last is None:
            blocks |= {"notices": [*notices, *now.base.warnings], "measured": measured(now.base)}
            blocks |= {} if is_presenting else _fixed_blocks(now, settings)
        if is_presenting:
            blocks["slides"] = deck_block(comparison_deck(now))
        else:
            if last is None or now.results is not last.results:
                blocks |= _count_blocks(now, theme)
            if last is None or now.timings is not last.timings:
                blocks |= _timing_blocks(now, theme)
        yield dict(blocks)
        if last:
            give_way()
        last = now


def _count_blocks(comparison: Comparison, theme: Theme) -> dict[str, Any]:
    results, base, budget = comparison.results, comparison.base, comparison.budget
    return {
        "headline": escape(findings.headline(results) if results else "Tick a learner."),
        "table": results_table(results, budget),
        "remarks": _paragraphs(findings.remarks(results)) + _obstacles(results),
        "curves": chart_block(
            two_panel_figure(counts_chart(results, base, budget), theme),
            "compare-samples",
            "Agreement and error against samples, for each learner",
            findings.counts_csv(results),
            settings=settings_heading(base, of_solver=False),
        ),
    }


def _timing_blocks(comparison: Comparison, theme: Theme) -> dict[str, Any]:
    timed, settings = comparison.timings, comparison.base.settings
    problem = f"Near-margin data, d = {DIMENSIONS}, ε = {settings.eps:g}, ρ = {settings.rho:g}."
    return {
        "quickest": escape(findings.margin_finding(timed)),
        "untimed": _paragraphs([problem]) + _obstacles(timed),
        "seconds": chart_block(
            two_panel_figure(margins_chart(timed), theme),
            "compare-seconds",
            "Seconds and planned samples against the margin, for each learner",
            findings.timings_csv(timed),
            settings=problem,
        ),
    }


def _fixed_blocks(comparison: Comparison, settings: Settings) -> dict[str, str]:
    problem = bounds.problem_of(comparison.base)
    add = '<button data-change="rounding=codebook">Add codebook rounding</button>'
    return {
        "promise": escape(" ".join(findings.promise(comparison.base))),
        "add": add * (settings.rounding == Settings.rounding),
        "bounds": bounds.bounds_table() + _paragraphs([bounds.price_of_replicability(problem)]),
        "cells": "".join(_cells(name, settings.seed) for name in ROUNDINGS),
    }


def _cells(name: str, seed: int) -> str:
    label, image, png = ROUNDINGS[name].label, cells_image(ROUNDINGS[name], seed), io.BytesIO()
    if image is None:
        return ""
    image.save(png, "PNG")
    return (
        f'<figure><img src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}" '
        f'alt="The cells of {label}"><b>{label}.</b> {_CELL_WORDS.get(name, "")}</figure>'
    )


def _paragraphs(sentences: Iterable[str]) -> str:
    return "".join(f"<p>{escape(each)}</p>" for each in sentences)


def _obstacles(rows: Iterable[Result | MarginTimings]) -> str:
    return _paragraphs(f"{row.entry.title}: {row.obstacle}" for row in rows if row.obstacle)
