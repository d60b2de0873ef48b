"""Stage 4: a shared matrix turns d numbers into k, and the classes stay apart."""

from dataclasses import replace
from typing import Any

import numpy as np

from replhalf_core.features.walkthrough.pictures.matrix import matrix_frames
from replhalf_core.features.walkthrough.pictures.space import CAMERA, LABS, Space, complete_basis
from replhalf_core.features.walkthrough.pictures.words import on_their_side
from replhalf_core.measurement.trace import Trace
from replhalf_core.mechanisms.projection import lift, unit
from replhalf_core.player.cells import CIRCLE
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Area, Line, Mark, Segments
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import counted


def projection_steps(trace: Trace, space: Space) -> list[Step]:
    d, k = trace.recipe.d, trace.recipe.k
    drawn = "The shared seed draws one random matrix, and each lab multiplies its average by it. "
    if k == d:
        effect = "Here it keeps every number: it only turns both averages, by the same random turn."
        return [Step(drawn + effect, matrix_frames(trace), id="matrix")]
    effect = (
        f"Each row makes one new number, so {d:,} become {k:,}. That brings the labs no closer, "
        "but leaves fewer numbers that must round alike."
    )
    # ⟨Ax, Aw̄⟩ = ⟨x, AᵀAw̄⟩, which spares projecting every point.
    returned = lift(trace.xi, np.array([[run.projected for run in trace.runs]]), d)[0]
    kept = on_their_side([space.margins(lab, returned[lab]) for lab in LABS])
    second = (
        _shadow(trace, space, returned, kept) if d <= 3 else _sides(trace, space, returned, kept)
    )
    return [Step(drawn + effect, matrix_frames(trace), id="matrix"), second]


def _sides(trace: Trace, space: Space, returned: Floats, kept: str) -> Step:
    before, after = unit(np.array([run.record.average for run in trace.runs])), unit(returned)
    reach = 1.1 * max(
        np.abs(space.scores(lab, each[lab])).max() for lab in LABS for each in (before, after)
    )
    notes = [f"with {counted(count, 'number')}" for count in (space.d, trace.recipe.k)]
    whole, projected = (
        [space.edge_on(lab, weights[lab], reach, f"its boundary {note}") for lab in LABS]
        for weights, note in zip((before, after), notes, strict=True)
    )
    caption = (
        "Does dropping numbers spoil the classifier? It moves each point toward the boundary or "
        f"away from it, at random, but the margin leaves room: {kept} points shown stay on their "
        "own side."
    )
    return Step(caption, [Frame(whole, 0.8), Frame(whole, 0.8), Frame(projected, 1.4)], id="sides")


def _shadow(trace: Trace, space: Space, returned: Floats, kept: str) -> Step:
    """The space with the shared plane or line; then everything dropped onto it."""
    axes = unit(trace.project(space.axes).T)
    name = "plane" if len(axes) == 2 else "line"
    look: dict[str, Any] = {"role": "shared", "legend": f"the shared {name}"}
    screen: Mark = Line("screen", [-1.1 * axes[0], 1.1 * axes[0]], **look)
    if len(axes) == 2:
        screen = Area("screen", 1.1 * CIRCLE @ axes, fill=0.14, outline=True, size=0.6, **look)

    def panel(lab: int, dropped: bool) -> Panel:
        start, average = space.sample(lab), trace.runs[lab].record.average
        onto = axes.T @ axes if dropped else np.eye(space.d)
        rays = Segments("rays", start[:30], start[:30] @ onto, role="muted", size=0.4, opacity=0.5)
        arrow = replace(
            space.arrow("average", lab, average, "average"), end=space.view(average) @ onto
        )
        marks = [screen, *space.points(lab, start @ onto), arrow]
        if dropped:
            marks += [rays, *space.points(lab, id="ghost", opacity=0.15, names=("", ""))]
            marks += space.mistakes(lab, start @ onto, returned[lab])
        return space.panel(lab, marks, f"its shadow on the shared {name}" if dropped else None)

    whole, flattened = ([panel(lab, dropped) for lab in LABS] for dropped in (False, True))
    frames = [Frame(whole, 1), Frame(flattened, 1.8)]
    if space.d == 3:
        normal = complete_basis(axes)[0]
        x, y, z = normal if normal[1] < 0 else -normal
        facing = (float(np.arctan2(x, -y)), float(np.arcsin(np.clip(z, -1, 1))))
        # From the side first: seen face on, the points would not appear to move.
        aslant = (facing[0] - np.copysign(1.1, facing[0] - CAMERA[0]), facing[1] / 3)
        frames = [
            replace(frame, panels=[replace(each, camera=aslant) for each in frame.panels])
            for frame in frames
        ]
    caption = (
        f"The matrix casts a shadow: everything drops onto one random {name}, the same for both "
        f"labs. In the shadow, {kept} points shown are on their own side. With so few dimensions, "
        "only a wide margin makes that likely."
    )
    return Step(caption, frames, id="shadow")
