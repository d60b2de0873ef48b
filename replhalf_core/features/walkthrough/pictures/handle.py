"""The rounding again, had the labs stopped early: a handle from one batch up to all of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from replhalf_core.features.walkthrough.pictures.overview import apart, rounding_summary
from replhalf_core.features.walkthrough.pictures.words import error_range, outcome, outcome_role
from replhalf_core.measurement.trace import EarlyStop, Trace
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Badge, Mark, Text
from replhalf_core.player.style import RUNS, SIDE
from replhalf_core.runtime.formatting import number

_SECONDS = 6


def handle_steps(trace: Trace, board: Callable[[EarlyStop], Panel], noun: str) -> list[Step]:
    """`board` draws both labs among the cells. `noun` names one of a vertex's whole numbers."""
    stops = trace.early_stops
    if len(stops) == 1:
        return []
    frames = [
        Frame(
            [board(stop), _card(trace, stop, noun)],
            min(0.8, _SECONDS / len(stops)) if place else 1,
            steady=bool(place),
            option=f"{stop.batches:,}",
            overview=_summary(trace, stop),
        )
        for place, stop in enumerate(stops)
    ]
    return [Step(_caption(stops), frames, id="handle", handle="Drag: batches averaged")]


def _summary(trace: Trace, stop: EarlyStop) -> dict[str, Any]:
    is_early = stop.batches < trace.n_batches
    return rounding_summary(trace, stop) | {
        "undersized": is_early or trace.experiment.is_undersized
    }


def _caption(stops: tuple[EarlyStop, ...]) -> str:
    start = "What if the labs had less data? Drag the handle: these are their own averages so far. "
    differing = [place for place, stop in enumerate(stops) if not stop.agree]
    if not differing:
        return (
            f"{start}This pair is identical at every stop; with smaller cells it would need more."
        )
    if not stops[-1].agree:
        return (
            f"{start}More batches bring them closer, but at the end they are still in different "
            "cells."
        )
    since = stops[differing[-1] + 1].batches
    return (
        f"{start}With few batches they fall in different cells. More bring them closer, and at "
        f"every stop from {since:,} on they are identical."
    )


def _card(trace: Trace, stop: EarlyStop, noun: str) -> Panel:
    experiment, is_early = trace.experiment, stop.batches < trace.n_batches
    words, role = outcome(experiment, stop.agree), outcome_role(experiment, stop.agree)
    if is_early and not stop.agree:
        words, role = "Not identical yet", "ink"
    differ, total = int(np.sum(stop.vertices[0] != stop.vertices[1])), stop.vertices.shape[1]
    facts = f"averages {number(apart(*stop.averages))} apart"
    if total > 1:
        facts += f"\n{differ:,} of {total:,} {noun}s differ{'s' * (differ == 1)}"
    marks: list[Mark] = [
        Text("verdict", (0.5, 0.42), words, role=role, bold=True, size=1.45),
        Text("facts", (0.5, 0.33), f"{facts}\n{error_range(stop.models)}", anchor="below"),
    ]
    for x, style, model in zip((0.25, 0.75), RUNS, stop.models, strict=True):
        marks += [
            Text(style.name, (x, 0.95), style.title, role=style.role, bold=True),
            Badge(style.name, (x - 0.24, 0.5), (x + 0.24, 0.89), model.fingerprint, named=True),
        ]
    return Panel("card", marks, (0, 1), (0, 1), box=SIDE, tall=0.66, abreast=True)
