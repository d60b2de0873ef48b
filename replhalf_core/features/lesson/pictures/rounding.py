"""Chapter 7: Alon–Klartag rounding. `js/cell.js` draws its one cell in the browser."""

from functools import partial

from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.baseline import edge_turn
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Control, Step, Widget
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_THRESHOLDS = Control("thresholds", "Thresholds", ["shared", "each lab's own"], kind="choice")


def _cell(view: str, shared: bool) -> Step:
    return Step("", widget=Widget("cell", {"view": view, "shared": shared}))


def _unbiased(tick: Tick) -> Figure:
    return Figure([_cell("piles", True)], tall=1.25)


def _agreement(tick: Tick) -> Figure:
    return Figure([_cell("agreement", shared) for shared in (True, False)], _THRESHOLDS, tall=1.25)


def _without_randomness(tick: Tick) -> Figure:
    edge = edge_turn(prepare(Settings(), tick), tick)
    rows = {
        f"{grid} grid, {problem}": counted(Settings(), tick, without=without, turn=turn)
        for grid, without in (("Fixed", "randomness"), ("Random", None))
        for problem, turn in (("lucky data", 0), ("the same data, turned", edge))
    }
    _, fixed, _, random = (percent(count.agreement) for count in rows.values())
    return count_bars(rows, turn=f"{edge:.0f}", fixed=fixed, random=random)


FIGURES = {
    "rounding": partial(scene, "snap"),
    "shared-thresholds": _agreement,
    "unbiased": _unbiased,
    "without-randomness": _without_randomness,
}
