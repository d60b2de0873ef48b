"""Chapter 7: Alon–Klartag rounding, by hand. `cell.js` draws it in the browser."""

from pathlib import Path

from replhalf_core.features.lesson.pictures.chapter import Beat, Chapter, formula
from replhalf_core.player.deck import Step, Widget
from replhalf_core.runtime.workers import Tick

SCRIPT = Path(__file__).with_name("cell.js")


def _cell(view: str, *, shared: bool = True) -> Widget:
    return Widget("cell", {"view": view, "shared": shared})


def _areas() -> Step:
    return Step(
        "Drag the point, or Tab to it and use the arrow keys. Each rectangle's area is the chance "
        "of one corner, so near corners are likelier.",
        widget=_cell("areas"),
        prose=[
            "This is one cell of a randomly shifted grid. The dot is the tip of run 1's "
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
            "This is Alon–Klartag rounding. One throw moves the point a long way, but favours no "
            "direction.",
            "Over many coordinates such moves mostly cancel in a score, and the margin absorbs the "
            "rest.",
        ],
    )


def _shared() -> Step:
    return Step(
        "Only a dart in the strips between the points can part them. Guess first: what is left of "
        "the agreement if each run throws its own dart?",
        widget=_cell("agreement"),
        prose=[
            "Add run 2. The shared seed throws one dart for both. In a cell of width L, the "
            "points' gaps across and up decide the chance:"
        ],
        formula=formula(r"\Pr[\text{agree}] = (1 - \text{gap}_1 / L)\,(1 - \text{gap}_2 / L)"),
    )


def _separate() -> Step:
    return Step(
        "Without sharing, agreement collapses. In the middle of the cell, even two points on the "
        "very same spot agree only a quarter of the time.",
        widget=_cell("agreement", shared=False),
        prose=[
            "Each run still rounds just as fairly. But they no longer make the same choice.",
            "That is what the shared seed is for.",
        ],
    )


def _beats(tick: Tick) -> list[Beat]:
    return [Beat(_areas), Beat(_piles), Beat(_shared), Beat(_separate)]


CHAPTER = Chapter("by-hand", "Rounding, by hand", "Rounding", _beats)
