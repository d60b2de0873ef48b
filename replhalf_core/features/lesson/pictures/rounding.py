"""Chapter 7: Alon–Klartag rounding. `cell.js` draws its one cell in the browser."""

import math

from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import (
    Chapter,
    StepMaker,
    fixed,
    formula,
    switched,
)
from replhalf_core.features.lesson.pictures.counts import count_bars, count_figure
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.baseline import edge_turn
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.rounding import AlonKlartag, Box
from replhalf_core.player.deck import Control, Step, Widget
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_ROUNDING = Control("rounds", "Rounding", ["kept", "left out"], kind="choice")
_PROBLEM = Control("problem", "The problem", ["lucky", "turned"], default=1, kind="choice")
_THRESHOLDS = Control("thresholds", "Thresholds", ["shared", "each lab's own"], kind="choice")


def _rounded(caption: str, prose: str, shown: Measurement, whole: Measurement, tick: Tick) -> Step:
    """The labs of one count as they round, with its figures beside the whole algorithm's."""
    figures = [count_figure("The whole algorithm", whole)]
    if left_out := shown.experiment.settings.without:
        figures.append(count_figure(f"Without {left_out}", shown))
    widget = scene(shown.experiment, "snap", tick, captions=True)
    return Step(caption, widget=widget, prose=[prose], figures=figures)


def _rounding(whole: Measurement, tick: Tick) -> StepMaker:
    prose = (
        "The shared seed shifts a grid, and draws random thresholds (dashed) across each cell of "
        "width L. A lab goes to the corner (grid point) on its side."
    )
    unrounded = counted(Settings(), tick, without="rounding")
    steps = [
        _rounded("Rounding makes close models identical.", prose, whole, whole, tick),
        _rounded("Without rounding, close is never identical.", prose, unrounded, whole, tick),
    ]
    return switched("rounding", _ROUNDING, steps)


def _without_sharing(whole: Measurement, tick: Tick) -> Step:
    return _rounded(
        "With a projection and a grid each, the labs are as accurate, and never identical.",
        "Now leave out the sharing: each lab draws its own projection and grid. The error is no "
        "worse, but no two labs have a corner in common.",
        counted(Settings(), tick, without="sharing"),
        whole,
        tick,
    )


def _without_randomness(whole: Measurement, tick: Tick) -> StepMaker:
    edge = edge_turn(whole.experiment, tick)
    assert edge is not None
    prose = (
        "Why not one fixed grid, with no seed? It is perfect on a lucky problem. But turn the "
        "problem until the labs sit on an edge, and no sample size helps."
    )

    def step(caption: str, turn: float) -> Step:
        unshifted = counted(Settings(), tick, without="randomness", turn=turn)
        return _rounded(caption, prose, unshifted, counted(Settings(), tick, turn=turn), tick)

    lucky = step("Here the labs lie well inside a cell of the fixed grid.", 0)
    unlucky = step("On an edge of the fixed grid, luck parts the labs.", edge)
    return switched("without-randomness", _PROBLEM, [lucky, unlucky])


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
            prose=["Each small mark is one draw of the two thresholds."],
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


def _box(paper: Measurement, tick: Tick) -> Step:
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
    whole = counted(Settings(), tick)
    return [
        _rounding(whole, tick),
        StepMaker("unbiased", _piles),
        StepMaker("shared-thresholds", _agreement, [_THRESHOLDS]),
        fixed("without-sharing", _without_sharing(whole, tick)),
        _without_randomness(whole, tick),
        fixed("box", _box(whole, tick)),
    ]


CHAPTER = Chapter("by-hand", "Rounding to a shared grid", "Rounding", _steps)
