"""Chapter 2: the whole idea on one number. Concentrate, discretise, shift."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.features.lesson.computing.coin import MECHANISM, PAIRS, Reports, flip, report
from replhalf_core.features.lesson.pictures.chapter import (
    Chapter,
    Guess,
    StepMaker,
    agreement_and_error,
    formula,
)
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS, span_of
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick, on_pool

_FLIPS = (25, 100, 400, 2500)
_TRUTHS = np.linspace(0.45, 0.55, 11)
_INSIDE, _EDGE = 1, 5
_ROWS = np.arange(10)
_HEIGHTS = np.add.outer(-_ROWS, (0.16, -0.16))
_VIEW = (0.29, 0.73)
_FLIP_COUNT = Control("flips", "Flips per lab", [f"{n:,}" for n in _FLIPS], default=len(_FLIPS) - 1)
_TRUTH = Control("truth", "True mean", [f"{truth:.2f}" for truth in _TRUTHS], default=_EDGE)


def _rows(truth: float, values: Floats | None, extra: Sequence[Mark], words: str) -> Panel:
    """The first pairs, one to a row."""
    true = Line("truth", [(truth, 0.6), (truth, -9.6)], role="accent", dashed=True, size=1.2)
    marks = [*extra, true, Text("true", (truth, 0.9), "true mean", role="accent", bold=True)]
    if values is not None:
        places = np.stack([values[_ROWS], _HEIGHTS], axis=-1)
        marks += [style.points("at", places[:, run], size=1.4) for run, style in enumerate(RUNS)]
    title = "Ten pairs of labs, one to a row"
    return Panel("rows", marks, _VIEW, (-9.6, 1.4), title=title, x_axis=Axis(words))


def _beside(rows: Panel, chart: Panel | None) -> list[Panel]:
    return [replace(rows, box=(0, 0, 0.58, 1)), chart] if chart else [rows]


def _edges(offsets: Floats) -> Segments:
    x = (offsets[_ROWS, np.newaxis] + MECHANISM.cell_width * np.arange(3, 7)).ravel()
    y = np.repeat(-_ROWS, 4)
    ends = (np.column_stack([x, y + reach]) for reach in (-0.5, 0.5))
    return Segments("edges", *ends, role="shared", legend="edge of a cell")


def _rounding(reports: Reports, chart: Panel | None = None) -> list[Frame]:
    """The grid takes its place; then the estimates snap, and leave a trail."""
    edges, found = _edges(reports.offsets), reports.sample_means
    heights = _HEIGHTS.ravel()
    start, end = (np.column_stack([x[_ROWS].ravel(), heights]) for x in (found, reports.reported))
    verdicts = [
        Text(f"row {row}", (_VIEW[1], -row), "=" if same else "≠", anchor="left", bold=True,
             role="good" if same else "bad", size=1.3)
        for row, same in enumerate(reports.same[_ROWS])
    ]  # fmt: skip
    still, moved = (
        Segments("trail", start, to, role="muted", size=0.6, legend="moved by rounding")
        for to in (start, end)
    )
    before = _rows(reports.truth, found, [edges, still], "share of heads")
    after = _rows(reports.truth, reports.reported, [edges, moved, *verdicts], "reported mean")
    moments = ((before, 0.9), (before, 0.5), (after, 0.9))
    return [Frame(_beside(rows, chart), seconds) for rows, seconds in moments]


def _agreements(curves: Sequence[Sequence[Reports]], now: Reports) -> Panel:
    marks: list[Mark] = []
    for curve, name in zip(curves, ("fixed cells", "shifted cells"), strict=False):
        at = [(each.truth, 100 * each.agreement) for each in curve]
        is_fixed = curve is curves[0]
        role: Role = "bad" if is_fixed else "good"
        marks.append(Line(name, at, role=role, dashed=is_fixed, size=1.3, legend=name))
    marks.append(Points("now", (now.truth, 100 * now.agreement), shape="diamond", size=2))
    return Panel(
        "agreements",
        marks,
        (0.445, 0.555),
        (-4, 104),
        title="Pairs that agree, measured",
        x_axis=Axis("true mean", ticks={0.45: "0.45", 0.5: "0.50", 0.55: "0.55"}),
        y_axis=Axis(ticks={0: "0%", 50: "50%", 100: "100%"}),
        box=(0.58, 0, 0.42, 1),
    )


def _score(reports: Reports) -> list[Readout]:
    agreement, error = percent(reports.agreement), f"{reports.error:.3f}"
    return agreement_and_error(agreement, f"of {PAIRS} pairs", error, "from the truth, on average")


def _steps(tick: Tick) -> list[StepMaker]:
    means = on_pool(lambda: flip(_TRUTHS, _FLIPS[-1]), tick)
    fixed, shifted = (
        [report(truth, found, shifted=shift) for truth, found in zip(_TRUTHS, means, strict=True)]
        for shift in (False, True)
    )
    truth = float(_TRUTHS[_INSIDE])
    options = {"Nearly always": 1.0, "Half the time": 0.5, "Almost never": 0.0}
    guess = Guess("mean-guess", "How often will they agree?", options, fixed[_EDGE].agreement)

    estimates = [flip(_TRUTHS[[_INSIDE]], flips)[0] for flips in _FLIPS]
    widest = span_of(estimates[0][_ROWS])

    def concentrate(option: int) -> Step:
        found = estimates[option]
        gap = np.abs(np.diff(found)).mean()
        unrounded = Reports(truth, found, found, np.zeros(PAIRS))
        return Step(
            f"The first move is to concentrate. After {_FLIPS[option]:,} flips the gap averages "
            f"{gap:.3f}. More flips shrink it, but the two estimates are still rarely equal.",
            [Frame([replace(_rows(truth, found, [], "share of heads"), x=widest)])],
            prose=[
                "Start with something easier: one number. Each lab flips the same coin, and "
                "estimates its chance of heads, the true mean, by the share of heads that it saw.",
                "The gap is the distance between the two labs' estimates.",
            ],
            figures=_score(unrounded),
        )

    def discretise() -> Step:
        return Step(
            "The second move is to discretise: estimates that were only close become identical, if "
            "they land in one cell.",
            _rounding(fixed[_INSIDE]),
            prose=[
                f"Cut the line into cells {MECHANISM.cell_width:.1f} wide. After {_FLIPS[-1]:,} "
                "flips, each lab reports the middle of the cell that it landed in."
            ],
            figures=_score(fixed[_INSIDE]),
        )

    on_edge = _rows(float(_TRUTHS[_EDGE]), None, [_edges(np.zeros(PAIRS))], "share of heads")
    question = Step(
        "Guess first: with the true mean exactly on an edge, how often do the two labs agree?",
        [Frame([on_edge])],
        prose=[
            "That coin was a lucky one: its mean lay well inside a cell. A guarantee "
            "has to hold for every coin."
        ],
    )

    def fail(option: int) -> Step:
        away = abs(_TRUTHS[option] - _TRUTHS[_EDGE])
        if option == _EDGE:
            caption = "On an edge, each lab falls left or right by luck, and more flips never help."
        else:
            caption = (
                f"With the true mean {away:.2f} from an edge, {percent(fixed[option].agreement)} "
                "of pairs agree. On the edge, only about half do."
            )
        return Step(
            caption,
            _rounding(fixed[option], _agreements([fixed], fixed[option])),
            prose=[
                "Wherever you fix the cells, some true mean sits on an edge. Slide it on and off."
            ],
            figures=_score(fixed[option]),
        )

    def shift(option: int) -> Step:
        return Step(
            f"The third move is to shift. Now {percent(shifted[option].agreement)} of pairs agree, "
            "and no true mean is unlucky. The rest of the lesson does the same to a classifier: "
            "concentrate, discretise, shift.",
            _rounding(shifted[option], _agreements([fixed, shifted], shifted[option])),
            prose=[
                "Let the shared seed shift the cells at random, by the same amount for both labs. "
                "They disagree only if an edge falls in the gap between them."
            ],
            formula=formula(r"\Pr[\text{disagree}] \le \text{gap} \,/\, \text{cell width}"),
            figures=_score(shifted[option]),
        )

    return [
        StepMaker("concentrate", concentrate, [_FLIP_COUNT]),
        StepMaker("discretise", discretise),
        guess.ask(question),
        StepMaker("edge", fail, [_TRUTH], guess),
        StepMaker("shift", shift, [_TRUTH]),
    ]


CHAPTER = Chapter("mean", "Warm-up: a replicable mean", "Mean", _steps)
