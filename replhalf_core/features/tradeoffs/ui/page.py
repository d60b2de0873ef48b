"""The Trade-offs page: its layout, and the job that fills it in."""

import time
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from itertools import chain, zip_longest
from typing import Any

from replhalf_core.data.catalogue import DISTRIBUTIONS
from replhalf_core.features.tradeoffs.computing import curves
from replhalf_core.features.tradeoffs.computing.curves import USUAL_SECONDS, Curve
from replhalf_core.features.tradeoffs.computing.findings import answer, curve_csv
from replhalf_core.features.tradeoffs.computing.questions import (
    QUESTION_NAMES,
    REPLANNED,
    symbol_of,
    title_of,
    varied,
)
from replhalf_core.features.tradeoffs.pictures.charts import curve_chart, curve_step
from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.record import scene_record
from replhalf_core.measurement.controls import PRESENT, measured
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import SETTINGS, Setting, Settings
from replhalf_core.measurement.wording import data_sentence
from replhalf_core.player.blocks import chart_block, deck_block, settings_heading
from replhalf_core.player.charts import two_panel_figure
from replhalf_core.player.deck import Deck, Stage, Step, Widget
from replhalf_core.player.palette import Theme
from replhalf_core.runtime.formatting import duration
from replhalf_core.runtime.jobs import doing, give_way
from replhalf_core.runtime.workers import Tick, thread_count
from replhalf_core.ui.link import Link

COSTLY = Setting(
    "count",
    str,
    "Count the costly plans",
    "The chart whose slow points are counted too.",
    choices={name: name for name in ("d", *REPLANNED)},
    optional=True,
    blank="none",
)
_GAP_SECONDS = 0.4


def _section(question: str) -> str:
    return (
        f'<section id="{question}" class="rh-question"><div data-block="{question}-answer"></div>'
        f'<div data-block="{question}-chart"></div><div data-block="{question}-detail"></div>'
        "</section>"
    )


LAYOUT = f"""{_section("d")}
<p>From here on there are two targets: labs get the identical model with chance at least 1 − ρ, and
95% of models have error within ε. Markers are measured, with 95% intervals.</p>
{_section("L")}{_section("batches")}
<section id="map" class="rh-question"><h2>What about both at once?</h2><div data-block="map"></div>
<p>The last two charts are this map's column and row through the planned setting. Drag the dot to
read any other cell.</p></section>
{"".join(map(_section, QUESTION_NAMES[3:]))}"""


def tradeoffs(link: Link) -> tuple[Any, ...]:
    settings, notices = link.problem_alone()
    view = link.theme, link.value(PRESENT, False)
    return run_tradeoffs, settings, tuple(notices), link.value(COSTLY), *view


def run_tradeoffs(
    settings: Settings,
    notices: tuple[str, ...],
    costly: str | None,
    theme: Theme,
    is_presenting: bool,
    *,
    tick: Tick,
) -> Iterator[dict[str, Any]]:
    doing("Working out how many samples a lab needs")
    base = curves.base_of(settings, tick)
    counts = curves.map_counts(base)
    known = {question: Curve(varied(question, settings), base) for question in QUESTION_NAMES}
    said = [*notices, *base.warnings]
    if settings.data not in DISTRIBUTIONS:
        said.append(f"{data_sentence(base)} {base.population.caveat}")
    blocks: dict[str, Any] = {"notices": said, "measured": measured(base)}
    drawn: dict[str, Curve] = {}
    record: dict[str, Any] = {}

    def draw() -> dict[str, Any]:
        if is_presenting:
            return blocks | {"slides": deck_block(_slides(known))}
        if counts.cells and drawn.get("L") is not known["L"]:
            experiment, ladder = counts.experiment, counts.ladder
            record.update(record or scene_record(experiment, 0, ladder, 2, ladder.sizes[-1], tick))
            blocks["map"] = deck_block(_map(record | counts.fields()), keys=False, height="30rem")
        for question, curve in known.items():
            if drawn.get(question) is not curve:
                blocks.update(_blocks(question, curve, theme))
        drawn.update(known)
        return dict(blocks)

    doing("Counting pairs of labs")
    shown = time.monotonic()
    for changed in _changes(base, counts, costly, tick):
        known |= changed
        if time.monotonic() - shown > _GAP_SECONDS:
            yield draw()
            give_way()
            shown = time.monotonic()
    yield draw()


def _changes(
    base: Experiment, counts: Counts, costly: str | None, tick: Tick
) -> Iterator[dict[str, Curve]]:
    """The first question, the map and the other questions take turns."""

    def stream(question: str) -> Iterator[dict[str, Curve]]:
        seconds = curves.MOST_SECONDS if question == costly else USUAL_SECONDS
        return ({question: each} for each in curves.stream_curve(question, base, seconds, tick))

    on_map = counts.count(curves.map_schedule(counts, USUAL_SECONDS), tick)
    others = sorted(QUESTION_NAMES[3:], key=lambda question: question == costly)
    yield next(first := stream("d"))
    streams = first, (curves.through_map(counts) for _ in on_map), chain(*map(stream, others))
    # A round is handed on whole, or the map could be drawn a pair ahead of its two charts.
    for changes in zip_longest(*streams):
        yield dict(ChainMap(*filter(None, changes)))


def _blocks(question: str, curve: Curve, theme: Theme) -> dict[str, Any]:
    said, title = answer(curve), title_of(curve.name)
    detail, chart = f"<p>{escape(said.detail)}</p>", None
    is_chartless = bool(curve.gap) and not curve.points
    if curve.costly_seconds:
        wait = duration(max(2.0, curve.costly_seconds / thread_count()))
        detail += f'<button data-change="count={question}">Count slow plans (about {wait})</button>'
    if curve.points:
        figure = two_panel_figure(curve_chart(curve), theme)
        held = f"{settings_heading(curve.base)} From there, {symbol_of(curve.name)} is varied."
        name = f"tradeoff-{curve.name}"
        chart = chart_block(figure, name, title, curve_csv(curve), settings=held)
    statement = f'<p class="rh-answer{" rh-no-chart" * is_chartless}">{escape(said.statement)}</p>'
    return {
        f"{question}-answer": f"<h2>{title}</h2>{statement}",
        f"{question}-chart": chart,
        f"{question}-detail": detail,
    }


def _slides(known: dict[str, Curve]) -> Deck:
    """Without the details, which leaves the room to the charts."""
    stages = [
        Stage(curve.name, SETTINGS[curve.name].label, [replace(curve_step(curve), prose=())])
        for curve in known.values()
    ]
    return Deck("Trade-offs", stages)


def _map(record: dict[str, Any]) -> Deck:
    widget = Widget("scene", record | {"onlyMap": True}, view="map", sliders=False)
    return Deck("The map", [Stage("map", "", [Step("", id="map", widget=widget)])])
