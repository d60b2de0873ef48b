"""Chapter 3: halfspaces, and the margin."""

import math
from collections.abc import Callable

import numpy as np

from replhalf_core.data.population import Sample
from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.lesson.pictures.plane import (
    ORIGIN,
    halfspace,
    labelled,
    plane,
    safe_wedge,
    signed,
)
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.player.deck import Control, Frame, Readout, Step
from replhalf_core.player.marks import Arrow, Boxes, Line, Points, Segments, Text
from replhalf_core.runtime.workers import Tick

_TAUS = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6)
_WIDE = _TAUS.index(0.4)
_TURNS = (-60, -40, -20, 0, 20, 40, 60)
_POINTS = 60
_TAU = Control("margin", "Margin τ", [f"{tau:g}" for tau in _TAUS], default=_WIDE)
_TURN = Control("turn", "Turn the arrow", [f"{signed(turn, 0)}°" for turn in _TURNS], default=5)


def _sample(tau: float) -> Sample:
    return Clouds(2, tau).labelled(numbered(key_of("lesson", "margin"), 1), _POINTS)


def _turned(turn: int) -> Step:
    angle, sample = math.radians(turn), _sample(_TAUS[_WIDE])
    w = np.array([math.cos(angle), math.sin(angle)])
    wrong = sample.points[sample.labels * (sample.points @ w) <= 0]
    marks = [*halfspace(w, "accent"), *labelled(sample)]
    marks.append(Arrow("w", ORIGIN, w, role="accent", size=1.5, label="w"))
    if len(wrong):
        marks.append(Points("wrong", 1.09 * wrong, role="bad", shape="cross", legend="mistake"))
    mistakes = Readout("Mistakes", f"{len(wrong)} of {_POINTS}")
    return Step("", [Frame([plane("plane", marks, "")])], figures=[mistakes])


def _band(tau: float) -> Step:
    marks = [
        Boxes("band", (-tau, -1.1), (tau, 1.1), role="shared", fill=0.16, legend="no points here"),
        Line("boundary", [(0, -1.1), (0, 1.1)], role="accent", size=1.4),
        safe_wedge(tau),
        *labelled(_sample(tau)),
        Arrow("w", ORIGIN, (1, 0), role="accent", size=1.5),
        Segments("width", [(-tau, -0.4)], [(0, -0.4)], size=1.4),
        Text("tau", (-tau / 2, -0.4), "τ", anchor="above", bold=True, size=1.2),
    ]
    turn = Readout("The arrow may turn", f"±{math.degrees(math.asin(tau)):.0f}°")
    return Step("", [Frame([plane("plane", marks, "")])], figures=[turn])


FIGURES: dict[str, Callable[[Tick], Figure]] = {
    "halfspace": lambda _: Figure([_turned(turn) for turn in _TURNS], _TURN, tall=1),
    "margin": lambda _: Figure([_band(tau) for tau in _TAUS], _TAU, tall=1),
}
