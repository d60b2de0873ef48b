"""Cutting stages down and putting them side by side, with their controls still working."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from replhalf_core.player.deck import Control, Stage, Step

Variants = Mapping[tuple[int, ...], Sequence[Step]]


def usual_steps(stage: Stage) -> Sequence[Step]:
    return stage.every_variant()[tuple(control.default for control in stage.controls)]


def _with(stage: Stage, controls: Sequence[Control], variants: Variants) -> Stage:
    if not controls:
        return Stage(stage.id, stage.title, variants[()])
    return Stage(stage.id, stage.title, controls=controls, variants=variants)


def with_each_step(stage: Stage, change: Callable[[Step], Step]) -> Stage:
    variants = {key: list(map(change, steps)) for key, steps in stage.every_variant().items()}
    return _with(stage, stage.controls, variants)


def without_controls(stage: Stage) -> Stage:
    return Stage(stage.id, stage.title, usual_steps(stage))


def under_control(control: Control, stages: Sequence[Stage]) -> Stage:
    """One stage, in which the control picks among these."""
    variants: Variants = {(option,): stage.steps for option, stage in enumerate(stages)}
    return _with(stages[control.default], [control], variants)


def with_own_controls(stage: Stage, suffix: str) -> Stage:
    """Controls of one id share their value, which those of two experiments must not."""

    def renamed(step: Step) -> Step:
        return replace(step, controls=step.controls and [id + suffix for id in step.controls])

    controls = [replace(control, id=control.id + suffix) for control in stage.controls]
    return _with(stage, controls, with_each_step(stage, renamed).every_variant())
