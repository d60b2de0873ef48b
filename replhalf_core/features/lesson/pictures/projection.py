"""Chapter 6: fewer coordinates to agree on, with nearly the same scores."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing.distortion import Distortion, distort
from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.plane import signed
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.baseline import where_it_helps
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Boxes, Line, Mark, Points
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_TAU = 0.4
_DS = (200, 2000)
_KS = (2, 5, 10, 20, 40, 80)
_USUAL = _KS.index(40)
_K = Control("scores-kept", "Coordinates kept k", [*map(str, _KS)], default=_USUAL)


def _scores(distortion: Distortion) -> Panel:
    """Each point's score, before against after."""
    at = np.column_stack([distortion.before, distortion.after])
    reach = max(1.5, 1.05 * float(np.abs(at).max()))
    marks: list[Mark] = [
        Boxes("flips", [(-1.1, 0), (0, -reach)], [(0, reach), (1.1, 0)], role="bad", fill=0.1,
              legend="changed sides"),
        Line("same", [(-1.1, -1.1), (1.1, 1.1)], role="muted", dashed=True, legend="unchanged"),
        Points("points", at, role="run1", size=0.8, opacity=0.7),
    ]  # fmt: skip
    return Panel(
        "scores",
        marks,
        (-1.1, 1.1),
        (-reach, reach),
        title=f"{len(at)} points in {_DS[-1]:,} dimensions",
        x_axis=Axis("score before projecting", ticks={x: signed(x, 0) for x in (-1, 0, 1)}),
        y_axis=Axis("its noisy estimate after", ticks={y: signed(y, 0) for y in (-1, 0, 1)}),
        tall=0.65,
    )


def _changes(few: Sequence[Distortion], many: Sequence[Distortion], now: int) -> Panel:
    """One row of distortions for each of the two dimensions."""
    ks = np.geomspace(_KS[0], _KS[-1], 30)
    low, high = (np.column_stack([_KS, [at.typical_change for at in row]]) for row in (few, many))
    marks: list[Mark] = [
        Line("margin", [(1.5, _TAU), (110, _TAU)], role="good", label="the margin τ"),
        Line("law", np.column_stack([ks, ks**-0.5]), role="accent", legend="about 1/√k"),
        Points("few", low, role="run2", shape="triangle", size=1.3, legend=f"d = {_DS[0]}"),
        Points("many", high, role="run1", size=1.1, legend=f"d = {_DS[1]:,}"),
        Points("now", high[now], shape="diamond", size=2.6, hollow=True),
    ]
    axis = Axis("coordinates kept k", log=True, ticks={k: str(k) for k in _KS})
    title, view = "Typical change of a score", ((1.5, 110), (0, 1.1))
    return Panel("changes", marks, *view, title=title, x_axis=axis, y_axis=Axis(), tall=0.65)


def _distorted(tick: Tick) -> Figure:
    few, many = (distort(Clouds(d, _TAU), _KS, tick) for d in _DS)
    steps = [
        Step(
            "",
            [Frame([_scores(shown), _changes(few, many, kept)], 1.4)],
            figures=[Readout("Changed sides, measured", f"{shown.flipped} of {len(shown.before)}")],
        )
        for kept, shown in enumerate(many)
    ]
    return Figure(steps, _K, numbers={"few": _DS[0], "many": f"{_DS[1]:,}"}, tall=1.5)


def _without_projection(tick: Tick) -> Figure:
    helped = replace(where_it_helps(prepare(Settings(without="projection"), tick)), without=None)
    whole, without = counted(helped, tick), counted(helped, tick, without="projection")
    k = whole.experiment.averaging.recipe.k
    rows = {f"Round {k} projected coordinates": whole, f"Round all {helped.d}": without}
    shares = {"whole": percent(whole.agreement), "without": percent(without.agreement)}
    return count_bars(rows, d=helped.d, tau=helped.tau, **shares)


FIGURES = {
    "projection": partial(scene, "turn"),
    "scores": _distorted,
    "without-projection": _without_projection,
}
