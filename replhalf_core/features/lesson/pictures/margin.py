"""Chapter 3: halfspaces, the margin, and why one is needed."""

import math

import numpy as np

from replhalf_core.data.population import Sample
from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.pictures import no_margin
from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, formula
from replhalf_core.features.lesson.pictures.plane import (
    ORIGIN,
    halfspace,
    labelled,
    plane,
    safe_wedge,
    signed,
)
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.player.deck import Control, Frame, Panel, Readout, Step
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


def _halfspace(option: int) -> Step:
    angle, sample = math.radians(_TURNS[option]), _sample(_TAUS[_WIDE])
    w = np.array([math.cos(angle), math.sin(angle)])
    wrong = sample.points[sample.labels * (sample.points @ w) <= 0]
    marks = [*halfspace(w, "accent"), *labelled(sample)]
    marks.append(Arrow("w", ORIGIN, w, role="accent", size=1.5, label="w"))
    if len(wrong):
        marks.append(Points("wrong", 1.09 * wrong, role="bad", shape="cross", legend="mistake"))
    task = "Turn the arrow until it makes no mistakes." if len(wrong) else "This one is perfect."
    return Step(
        "A halfspace is a linear classifier: an arrow w, and everything on its side of the "
        f"boundary is called +1. {task}",
        [Frame([plane("plane", marks, "")])],
        prose=[
            "Every point x is scaled to length 1, so in the plane the points lie on a circle.",
            "A point's score is its dot product with w, written ⟨w, x⟩. The score's sign is the "
            "prediction.",
        ],
        formula=formula(r"\text{score} = ⟨w, x⟩ = w_1 x_1 + w_2 x_2"),
        figures=[Readout("Mistakes", f"{len(wrong)} of {_POINTS}")],
    )


def _band(tau: float) -> Panel:
    marks = [
        Boxes("band", (-tau, -1.1), (tau, 1.1), role="shared", fill=0.16, legend="no points here"),
        Line("boundary", [(0, -1.1), (0, 1.1)], role="accent", size=1.4),
        safe_wedge(tau),
        *labelled(_sample(tau)),
        Arrow("w", ORIGIN, (1, 0), role="accent", size=1.5),
        Segments("width", [(-tau, -0.4)], [(0, -0.4)], size=1.4),
        Text("tau", (-tau / 2, -0.4), "τ", anchor="above", bold=True, size=1.2),
    ]
    return plane("plane", marks, f"Margin {tau:g}")


def _margin(option: int) -> Step:
    tau = _TAUS[option]
    return Step(
        "The margin is room to move. Any arrow in the wedge is perfect, so the labs can afford to "
        "round theirs.",
        [Frame([_band(tau)])],
        prose=[
            "We will round w, as we rounded the mean. That is harmless only if the two classes "
            "have an empty band between them.",
            "So we assume a margin τ (“tau”): some boundary keeps every point at least τ away, on "
            "the side of its label y (+1 or −1).",
        ],
        formula=formula(r"y\,⟨w, x⟩ \ge τ"),
        figures=[Readout("The arrow may turn", f"±{math.degrees(math.asin(tau)):.0f}°")],
    )


def _steps(tick: Tick) -> list[StepMaker]:
    return [
        StepMaker("halfspace", _halfspace, [_TURN]),
        StepMaker("margin", _margin, [_TAU]),
        no_margin.STEP,
    ]


CHAPTER = Chapter("margin", "Halfspaces and the margin", "Margin", _steps)
