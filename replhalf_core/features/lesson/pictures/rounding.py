"""Chapter 7: Alon–Klartag rounding. `cell.js` draws its one cell in the browser."""

import math

from replhalf_core.features.lesson.pictures.chapter import Chapter, StepMaker, formula
from replhalf_core.features.lesson.pictures.counts import count_bars, counted
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.rounding import AlonKlartag, Box
from replhalf_core.player.deck import Control, Step, Widget
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_THRESHOLDS = Control("thresholds", "Thresholds", ["shared", "each lab's own"], kind="choice")


def _piles() -> Step:
    return Step(
        "What do random thresholds add to the coin's shifted grid? The rounding is now unbiased on "
        "every grid: drag the point, and the average of many roundings comes back to it.",
        widget=Widget("cell", {"view": "piles", "shared": True}),
        prose=[
            "This is Alon–Klartag rounding. Each coordinate goes up if it lies past its threshold, "
            "so the nearer corners are the likelier.",
            "The nearest corner, as for the coin, is unbiased only on average over the shift.",
        ],
    )


def _agreement(option: int) -> Step:
    if _THRESHOLDS.options[option] == "shared":
        return Step(
            "With shared thresholds, two labs part only if one falls in the strips between them. "
            "Drag either lab.",
            widget=Widget("cell", {"view": "agreement", "shared": True}),
            prose=["Each small mark is one draw of the two thresholds, in a cell of width L."],
            formula=formula(r"\Pr[\text{agree}] = (1 - \text{gap}_1 / L)\,(1 - \text{gap}_2 / L)"),
        )
    return Step(
        "With thresholds of their own, close is not enough: in the middle of the cell, even two "
        "labs on one spot agree only a quarter of the time.",
        widget=Widget("cell", {"view": "agreement", "shared": False}),
        prose=[
            "Across, the labs stand at a and b, and agree if both go right or both go left. Up "
            "works alike, and the two chances multiply."
        ],
        formula=formula(r"\Pr[\text{agree across}] = a\,b + (1 - a)(1 - b)"),
    )


def _box(tick: Tick) -> Step:
    paper = counted(Settings(), tick)
    L = paper.experiment.averaging.recipe.grid.L
    as_noisy = round(L * math.sqrt(AlonKlartag.variance / Box.variance), 2)
    same, wider = (counted(Settings(), tick, rounding=Box.name, L=each) for each in (L, as_noisy))
    return Step(
        "So why Alon–Klartag? Not for the counts: box rounding does better. At about the same "
        f"error, it fails {percent(1 - wider.agreement)} of the time, against "
        f"{percent(1 - paper.agreement)}.",
        count_bars(
            {
                f"Alon–Klartag, L = {L:g}": paper,
                f"Box, L = {L:g}": same,
                f"Box with wider cells, L = {as_noisy:g}": wider,
            }
        ),
        prose=[
            "Box rounding is the coin's: shift the grid, and take the nearest corner. It agrees as "
            "often, with half the variance, so its cells can be wider.",
            "Alon–Klartag is the one that the paper's proof covers.",
        ],
    )


def _steps(tick: Tick) -> list[StepMaker]:
    box = _box(tick)
    return [
        StepMaker("unbiased", _piles),
        StepMaker("shared-thresholds", _agreement, [_THRESHOLDS]),
        StepMaker("box", lambda: box),
    ]


CHAPTER = Chapter("by-hand", "Rounding to a shared grid", "Rounding", _steps)
