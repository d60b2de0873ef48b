"""The rounding again, had the labs stopped early: a handle from one batch up to all of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.overview import apart, rounding_summary
from replhalf_core.features.walkthrough.pictures.words import error_range, outcome
from replhalf_core.measurement.trace import EarlyStop, Trace
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Badge, Mark, Text
from replhalf_core.player.style import MAIN, RUNS, SIDE
from replhalf_core.runtime.formatting import number

_SECONDS = 6


def handle_steps(trace: Trace, boards: Sequence[Panel], noun: str) -> list[Step]:
    """`boards` show the labs at each early stop. `noun` names one of a vertex's whole numbers."""
    stops = trace.early_stops
    if len(stops) == 1:
        return []
    # Stopping early is having too few samples, so a mismatch there is no failure either.
    undersized = [*[True] * (len(stops) - 1), trace.experiment.is_undersized]
    frames = [
        Frame(
            [
                replace(boards[place], box=MAIN, tall=0.66, abreast=True),
                _card(stop, noun, undersized[place]),
            ],
            min(0.8, _SECONDS / len(stops)) if place else 1,
            steady=bool(place),
            option=f"{stop.batches:,} of {trace.n_batches:,}",
            overview=rounding_summary(trace, stop) | {"undersized": undersized[place]},
        )
        for place, stop in enumerate(stops)
    ]
    return [Step(_caption(trace), frames, id="handle", handle="Batches averaged")]


def _caption(trace: Trace) -> str:
    stops = trace.early_stops
    start = "What if the labs had stopped early, with less data? Drag the purple slider. "
    differing = [place for place, stop in enumerate(stops) if not stop.agree]
    if not differing:
        return f"{start}This pair is lucky: it is identical at every position."
    if not stops[-1].agree:
        return f"{start}More batches bring them closer, but to the end they round differently."
    since = stops[differing[-1] + 1]
    when = (
        "With all of them" if since is stops[-1] else f"At every position from {since.batches:,} on"
    )
    was_accurate = all(model.error <= trace.experiment.error_target for model in stops[0].models)
    moral = " One batch is already accurate: the rest of the data buys agreement." * was_accurate
    return f"{start}With few batches, a match is only luck. {when}, they match.{moral}"


def _card(stop: EarlyStop, noun: str, undersized: bool) -> Panel:
    words, role = outcome(stop.agree, undersized)
    differ, total = int(np.sum(stop.vertices[0] != stop.vertices[1])), stop.vertices.shape[1]
    facts = f"averages {number(apart(*stop.averages))} apart"
    if total > 1:
        facts += f"\n{differ:,} of {total:,} {noun}s differ{'s' * (differ == 1)}"
    marks: list[Mark] = [
        Text("verdict", (0.5, 0.42), words, role=role, bold=True, size=1.45),
        Text(
            "facts",
            (0.5, 0.33),
            f"{facts}\ntheir {error_range(stop.models)}",
            anchor="below",
            size=1.08,
        ),
    ]
    for x, style, model in zip((0.25, 0.75), RUNS, stop.models, strict=True):
        marks += [
            Text(style.name, (x, 0.95), style.title, role=style.role, bold=True),
            Badge(style.name, (x - 0.24, 0.5), (x + 0.24, 0.89), model.fingerprint, named=True),
        ]
    return Panel("card", marks, (0, 1), (0, 1), box=SIDE, tall=0.66, abreast=True)
