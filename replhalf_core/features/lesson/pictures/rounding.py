"""Chapter 7: Alon–Klartag rounding, by hand. `cell.js` draws it in the browser."""

from dataclasses import replace

from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, formula
from replhalf_core.player.deck import Control, Step, Widget
from replhalf_core.runtime.workers import Tick

_DARTS = Control("darts", "Darts", ["shared", "one each"], kind="choice")


def _cell(view: str, *, shared: bool = True) -> Widget:
    return Widget("cell", {"view": view, "shared": shared})


def _areas() -> Step:
    return Step(
        "Drag the point, or Tab to it and use the arrow keys. Each rectangle's area is the chance "
        "of one corner, so near corners are likelier.",
        widget=_cell("areas"),
        prose=[
            "This is one cell of a randomly shifted grid. The dot is the tip of lab A's "
            "projected arrow.",
            "To round it, throw a dart at the cell. The point flees the dart: left or right, and "
            "up or down, to a corner.",
            "The dart's two coordinates are called thresholds.",
        ],
    )


def _piles() -> Step:
    return Step(
        "The rounding is unbiased: wherever you put the point, the average of many roundings comes "
        "back to it.",
        widget=_cell("piles"),
        prose=[
            "This is Alon–Klartag rounding. One throw can move the point far, but favours no "
            "direction.",
            "Over many coordinates such moves mostly cancel in a score, and the margin absorbs the "
            "rest.",
        ],
    )


def _agreement(option: int) -> Step:
    if _DARTS.options[option] == "shared":
        return Step(
            "Both points flee the same dart. They end in different corners only if it lands in the "
            "strips between them.",
            widget=_cell("agreement"),
            prose=[
                "Add lab B, and drag either. The shared seed throws the dart. In a cell of "
                "width L, the points' gaps across and up decide the chance."
            ],
            formula=formula(r"\Pr[\text{agree}] = (1 - \text{gap}_1 / L)\,(1 - \text{gap}_2 / L)"),
        )
    return Step(
        "With a dart each, close is not enough: in the middle of the cell, even two points on one "
        "spot agree only a quarter of the time. That is what the shared seed is for.",
        widget=_cell("agreement", shared=False),
        prose=[
            "Across, the labs stand at a and b, and agree if both go right or both go left. Up "
            "works alike, and the two chances multiply."
        ],
        formula=formula(r"\Pr[\text{agree across}] = a\,b + (1 - a)(1 - b)"),
    )


def _steps(tick: Tick) -> list[StepMaker]:
    return [
        StepMaker("areas", _areas),
        StepMaker("unbiased", _piles),
        StepMaker("shared-dart", _agreement, [_DARTS]),
        StepMaker("own-darts", _agreement, [replace(_DARTS, id="own-darts", default=1)]),
    ]


CHAPTER = Chapter("by-hand", "Rounding, by hand", "Rounding", _steps)
