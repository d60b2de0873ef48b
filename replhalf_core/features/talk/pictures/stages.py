"""A stage's steps, at every position of its controls or only at the usual one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from replhalf_core.player.deck import Stage, Step


def usual_steps(stage: Stage) -> Sequence[Step]:
    return stage.every_variant()[tuple(control.default for control in stage.controls)]


def with_each_step(stage: Stage, change: Callable[[Step], Step]) -> Stage:
    variants = {key: list(map(change, steps)) for key, steps in stage.variants.items()}
    return replace(stage, steps=list(map(change, stage.steps)), variants=variants)


def without_controls(stage: Stage) -> Stage:
    return Stage(stage.id, stage.title, usual_steps(stage))
