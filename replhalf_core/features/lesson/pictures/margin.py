"""Chapter 3: halfspaces, the margin, and what a thin one costs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.data.population import Sample
from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.pictures.chapter import Chapter, Guess, StepMaker, formula
from replhalf_core.features.lesson.pictures.plane import (
    ORIGIN,
    halfspace,
    labelled,
    plane,
    safe_wedge,
    signed,
)
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.streams import key_of, numbered
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Anchor, Arrow, Boxes, Line, Mark, Points, Segments, Text
from replhalf_core.runtime.formatting import big_number, number
from replhalf_core.runtime.workers import Tick

_TAUS = (0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6)
_THIN, _WIDE = _TAUS.index(0.2), _TAUS.index(0.4)
_TURNS = (-60, -40, -20, 0, 20, 40, 60)
_DIMENSIONS = 20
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


def _band(tau: float, box: tuple[float, float, float, float] | None = None) -> Panel:
    marks = [
        Boxes("band", (-tau, -1.1), (tau, 1.1), role="shared", fill=0.16, legend="no points here"),
        Line("boundary", [(0, -1.1), (0, 1.1)], role="accent", size=1.4),
        safe_wedge(tau),
        *labelled(_sample(tau)),
        Arrow("w", ORIGIN, (1, 0), role="accent", size=1.5),
        Segments("width", [(-tau, -0.4)], [(0, -0.4)], size=1.4),
        Text("tau", (-tau / 2, -0.4), "τ", anchor="above", bold=True, size=1.2),
    ]
    return plane("plane", marks, f"Margin {tau:g}", box=box)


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


def _costs(plans: Sequence[Experiment], now: int, *, revealed: bool) -> Panel:
    needs = [(tau, each.plan.samples) for tau, each in zip(_TAUS, plans, strict=True)]
    marks: list[Mark] = [Line("plan", needs, role="accent", size=1.5)] if revealed else []
    for asked in (_WIDE, _THIN) if revealed else (_WIDE,):
        at = needs[asked]
        side: Anchor = "above" if asked == _WIDE else "right"
        marks.append(Points(f"{asked}", at, size=1.3))
        marks.append(Text(f"need {asked}", at, f"{at[1]:,}", anchor=side, bold=True, clear=0.9))
    marks.append(Points("now", needs[now], shape="diamond", size=2.6, hollow=True))
    samples = [need for _, need in needs]
    return Panel(
        "costs",
        marks,
        (0.1, 0.65),
        (0, 1.1 * max(samples)),
        title="Samples per lab, predicted",
        x_axis=Axis("margin τ"),
        y_axis=Axis(),
        box=(0.5, 0, 0.5, 1),
    )


def _steps(tick: Tick) -> list[StepMaker]:
    plans = [
        prepare(Settings(d=_DIMENSIONS, tau=tau, data="near-margin", batch_size=20), tick)
        for tau in _TAUS
    ]
    growth = plans[_THIN].plan.samples / plans[_WIDE].plan.samples
    options = {"The same": 1.0, "Twice as many": 2.0, "Over 5 times as many": 8.0}
    guess = Guess("margin-guess", "How many samples then?", options, growth)
    left = (0.0, 0.0, 0.5, 1.0)
    question = Step(
        f"Guess first: halve the margin, from {_TAUS[_WIDE]:g} to {_TAUS[_THIN]:g}. How many "
        "samples does the learner need then?",
        [Frame([_band(_TAUS[_WIDE], left), _costs(plans, _WIDE, revealed=False)])],
        prose=[
            "The learner plans how much data it needs for 90% agreement and at most 5% error.",
            f"The chart is for a hard case: {_DIMENSIONS} dimensions, and every point close to the "
            "band.",
        ],
    )

    def cost(option: int) -> Step:
        plan = plans[option].averaging
        ratio = plan.samples / plans[_WIDE].plan.samples
        amount = f"{number(ratio)} times as much data as at {_TAUS[_WIDE]:g}"
        return Step(
            f"The thinner the margin, the more data. At τ = {_TAUS[option]:g} the plan asks for "
            f"{f'{plan.samples:,} samples' if option == _WIDE else amount}.",
            [Frame([_band(_TAUS[option], left), _costs(plans, option, revealed=True)])],
            prose=[
                "Less room to move allows only smaller cells. Smaller cells need the two labs "
                "closer together. And that needs more data."
            ],
            figures=[
                Readout("Cell width, planned", f"{plan.recipe.grid.L:g}"),
                Readout("Samples, predicted", big_number(plan.samples)),
            ],
        )

    return [
        StepMaker("halfspace", _halfspace, [_TURN]),
        StepMaker("margin", _margin, [_TAU]),
        guess.ask(question),
        StepMaker("cost", cost, [replace(_TAU, id="costly-margin", default=_THIN)], guess),
    ]


CHAPTER = Chapter("margin", "Halfspaces and the margin", "Margin", _steps)
