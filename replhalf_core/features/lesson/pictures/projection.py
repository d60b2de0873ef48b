"""Chapter 6: fewer coordinates to agree on, with nearly the same scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.data.synthetic import Clouds
from replhalf_core.features.lesson.computing.distortion import PROJECTIONS, Distortion, distort
from replhalf_core.features.lesson.computing.leaving_out import counted
from replhalf_core.features.lesson.pictures.chapter import Chapter, Guess, StepMaker, fixed, formula
from replhalf_core.features.lesson.pictures.counts import count_bars
from replhalf_core.features.lesson.pictures.plane import signed
from replhalf_core.features.lesson.pictures.scenes import scene
from replhalf_core.measurement.baseline import where_it_helps
from replhalf_core.measurement.count import Measurement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Boxes, Line, Mark, Points
from replhalf_core.runtime.workers import Tick

_TAU = 0.4
_DS = (200, 1000)
_KS = (2, 5, 10, 20, 40, 80)
_USUAL = _KS.index(40)
_FEW_FLIP = 0.01
_K = Control("scores-kept", "Coordinates kept k", [*map(str, _KS)], default=_USUAL)
_D = Control("dimensions", "Dimensions d", [f"{d:,}" for d in _DS], default=1, kind="choice")


def _projection(tick: Tick) -> Step:
    experiment = prepare(Settings(), tick)
    return Step(
        "Two labs must round every coordinate alike, and each is a chance to fail. So first cut "
        f"down their number: here from {experiment.population.d} to "
        f"{experiment.averaging.recipe.k}.",
        widget=scene(experiment, "turn", tick),
        prose=[
            "Real data has many dimensions, d. The shared seed picks a random projection A: it "
            "turns the space, and keeps just k coordinates.",
            "Close labs stay close, and the classes stay apart.",
        ],
    )


def _without_projection(tick: Tick) -> Step:
    helped = replace(where_it_helps(prepare(Settings(without="projection"), tick)), without=None)
    rows: dict[str, Measurement] = {}
    losses = []
    for settings in (Settings(), helped):
        whole, without = counted(settings, tick), counted(settings, tick, without="projection")
        problem, k = f"d = {settings.d}, τ = {settings.tau:g}", whole.experiment.averaging.recipe.k
        rows |= {f"{problem}: k = {k} kept": whole, f"{problem}: no projection": without}
        losses.append(100 * (whole.agreement - without.agreement))
    return Step(
        f"Leave the projection out. At d = {Settings.d} that costs only {losses[0]:.0f} points of "
        f"agreement, but at d = {helped.d} it costs {losses[1]:.0f}.",
        count_bars(rows),
        prose=[
            "Projection matters only where d is far above k. It is why the sample size need not "
            "grow with d.",
            "It also adds error, so without it the cells could be a little wider.",
        ],
    )


def _scores(distortion: Distortion, k: int | None) -> Panel:
    """Each point's score, before against after. Without a k, nothing is projected yet."""
    before = distortion.before
    at = np.column_stack([before, before if k is None else distortion.after])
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
        title=f"{len(before)} points" + (f", {PROJECTIONS} projections" if k else ""),
        x_axis=Axis("score before, ⟨w, x⟩", ticks={x: signed(x, 0) for x in (-1, 0, 1)}),
        y_axis=Axis("score after, ⟨Aw, Ax⟩", ticks={y: signed(y, 0) for y in (-1, 0, 1)}),
    )


def _changes(distortions: Sequence[Distortion], now: int | None) -> Panel:
    marks: list[Mark] = [
        Line("margin", [(1.5, _TAU), (110, _TAU)], role="good", label="the margin τ")
    ]
    if now is not None:
        ks = np.geomspace(_KS[0], _KS[-1], 30)
        measured = [(k, each.typical_change) for k, each in zip(_KS, distortions, strict=True)]
        law = np.column_stack([ks, ks**-0.5])
        marks += [
            Line("law", law, role="accent", size=1.3, legend="predicted, 1/√k"),
            Points("measured", measured, shape="square", size=1.2, legend="measured"),
            Points("now", measured[now], shape="diamond", size=2.6, hollow=True),
        ]
    axis = Axis("coordinates kept k", log=True, ticks={k: str(k) for k in _KS})
    title = "Typical change of a score"
    return Panel("changes", marks, (1.5, 110), (0, 1.1), title=title, x_axis=axis, y_axis=Axis())


def _steps(tick: Tick) -> list[StepMaker]:
    distortions = [distort(Clouds(d, _TAU), _KS, tick) for d in _DS]
    asked = distortions[-1][_USUAL]
    options = {"Almost none": 0.0, "A quarter": 0.25, "Half of them": 0.5}
    guess = Guess(
        "projection-guess",
        "How many will change sides?",
        options,
        asked.flipped / len(asked.before),
    )
    question = Step(
        f"Guess first: squeeze {_DS[-1]:,} dimensions into {_KS[_USUAL]}. How many points end up "
        "on the wrong side of the boundary?",
        [Frame([_scores(asked, None), _changes([], None)])],
        prose=[
            "Project the points and the arrow alike, and every score moves a little. A point "
            "changes sides if its score crosses zero.",
            f"Here the margin τ is {_TAU:g}.",
        ],
    )

    def distorted(kept: int, dimensions: int) -> Step:
        shown = distortions[dimensions][kept]
        outcome = (
            "the margin absorbs nearly all the noise"
            if shown.flipped <= _FEW_FLIP * len(shown.before)
            else f"the noise is too much for the margin, and {shown.flipped} points change sides"
        )
        return Step(
            f"With k = {_KS[kept]}, {outcome}. The noise depends on k, and hardly at all on d.",
            [Frame([_scores(shown, _KS[kept]), _changes(distortions[dimensions], kept)], 1.4)],
            prose=[
                "A random projection moves each score by about 1/√k: the Johnson–Lindenstrauss "
                "effect. It is harmless while that is well under the margin."
            ],
            formula=formula(r"⟨Aw, Ax⟩ \approx ⟨w, x⟩ \;\text{±}\; 1/√k"),
            figures=[Readout("Changed sides, measured", f"{shown.flipped} of {len(shown.before)}")],
        )

    return [
        fixed("projection", _projection(tick)),
        guess.ask(question),
        StepMaker("scores", distorted, [_K, _D], guess),
        fixed("without-projection", _without_projection(tick)),
    ]


CHAPTER = Chapter("random-projection", "Projecting to fewer coordinates", "Projection", _steps)
