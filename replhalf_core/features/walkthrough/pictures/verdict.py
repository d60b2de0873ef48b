"""Stage 6: each rounded point becomes a classifier. Two badges, two errors."""

from dataclasses import replace

import numpy as np

from replhalf_core.features.walkthrough.pictures.digits import (
    image_table,
    signed_image,
    weight_pixels,
)
from replhalf_core.features.walkthrough.pictures.space import LABS, Space, lab_panel
from replhalf_core.features.walkthrough.pictures.words import (
    first_weights,
    on_their_side,
    outcome,
    shortfall,
)
from replhalf_core.measurement.trace import Trace
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Badge, Mark, Text
from replhalf_core.player.style import both
from replhalf_core.runtime.formatting import percent

_BANNER = 0.17


def verdict_steps(trace: Trace, space: Space) -> list[Step]:
    cards = [_banner(trace), *(_card(trace, lab) for lab in LABS)]
    return [
        Step(_lift_caption(trace, space), [Frame(_lifted(trace, space), 1.2)], id="lift"),
        Step(_verdict_caption(trace), [Frame(cards, 0.9)], id="verdict"),
    ]


def _lifted(trace: Trace, space: Space) -> list[Panel]:
    outputs = [run.weights for run in trace.runs]
    if space.d > 3:
        reach = 1.1 * max(np.abs(space.scores(lab, outputs[lab])).max() for lab in LABS)
        return [space.edge_on(lab, outputs[lab], reach, "its final boundary") for lab in LABS]
    panels = []
    for lab, output in enumerate(outputs):
        marks = [
            *space.points(lab),
            *space.boundary("output", lab, output),
            *space.mistakes(lab, space.sample(lab), output),
        ]
        # In space, nearly edge on to the boundary, so that each point's side can be seen.
        x, y = space.view(outputs[0])[:2]
        camera = (float(np.arctan2(y, x)) + 0.1, 0.06)
        panels.append(replace(space.panel(lab, marks, "its final boundary"), camera=camera))
    return panels


def _banner(trace: Trace) -> Panel:
    words, role = outcome(trace.agree, trace.experiment.is_undersized)
    marks = [Text("verdict", (0.5, 0.5), words, role=role, size=2, bold=True)]
    return Panel("banner", marks, (0, 1), (0, 1), box=(0, 0, 1, _BANNER), tall=0.14)


def _card(trace: Trace, lab: int) -> Panel:
    run, table, target = trace.runs[lab], image_table(trace), trace.experiment.error_target
    within = run.error <= target
    error = f"error {percent(run.error)}, {'within' if within else 'over'} {percent(target)}"
    marks: list[Mark] = [
        Text("fingerprint", (0, 0.31), run.fingerprint, mono=True, role="muted"),
        Text("weights", (0, 0.2), f"weights {first_weights(run.weights, 2)}"),
        Text("error", (0, 0.08), error, role="ink" if within else "bad", bold=True),
    ]
    if table:
        marks += [
            Badge("badge", (-0.55, 0.38), (-0.02, 0.95), run.fingerprint, named=True, size=1.15),
            signed_image("pixels", (0.06, 0.95), (0.51, 0.5), weight_pixels(table, run.weights)),
            Text("pixels note", (0.285, 0.43), "its weights", role="muted"),
        ]
    else:
        marks.append(
            Badge("badge", (-0.5, 0.38), (0.5, 0.95), run.fingerprint, named=True, size=1.3)
        )
    box = (lab / 2, _BANNER, 0.5, 1 - _BANNER)
    return lab_panel(
        "card",
        lab,
        marks,
        (-0.56, 0.56),
        (0, 1),
        "its model",
        box=box,
        border=True,
        equal=True,
        tall=0.56,
    )


def _lift_caption(trace: Trace, space: Space) -> str:
    kept = on_their_side([space.margins(lab, trace.runs[lab].weights) for lab in LABS])
    lifted = (
        f"The same matrix, used backward, turns each rounded point into {space.d:,} weights: the "
        "final classifier. Rounding has tilted its boundary, "
    )
    if max(run.error for run in trace.runs) > trace.experiment.error_target:
        return (
            f"{lifted}here too far: it errs more than is allowed, with {kept} points shown on "
            "their own side."
        )
    turned = " The view turns with it, so the points seem to move." * (space.d > 3)
    return f"{lifted}but the margin leaves room: {kept} points shown stay on their side.{turned}"


def _verdict_caption(trace: Trace) -> str:
    experiment = trace.experiment
    errors = both(percent(run.error) for run in trace.runs)
    accurate = max(run.error for run in trace.runs) <= experiment.error_target
    allowed = f"{'within' if accurate else 'over'} the {percent(experiment.error_target)} allowed"
    tested = f"The error on new samples is {errors}, {allowed}"
    if trace.agree:
        return (
            "Different data gave exactly the same classifier, to the last decimal. To check, the "
            "labs compare badges, and no data. "
            f"{tested}{'.' if accurate else ': agreement alone is not enough.'}"
        )
    if experiment.is_undersized:
        return f"The two classifiers differ, for lack of data. {shortfall(experiment)} {tested}."
    return (
        "These two labs got different classifiers, and their badges show it. The aim is for at "
        f"most {percent(experiment.settings.rho)} of pairs of labs to differ. {tested}."
    )
