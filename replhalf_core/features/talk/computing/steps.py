"""The names by which a block picks steps of the scene. The storyboard knows the earlier ones."""

from collections.abc import Sequence

from replhalf_core.features.walkthrough.computing.storyboard import STORYBOARD

#: The stages of today's scene, and then those that only stored talks name.
STAGE_NAMES = tuple(
    dict.fromkeys(
        [step.stage for step in STORYBOARD]
        + [name.partition("/")[0] for step in STORYBOARD for name in step.formerly]
    )
)
#: Counting a map takes long, so it is shown only where it is asked for.
MAP = "map"
USUAL_STAGES = tuple(dict.fromkeys(step.stage for step in STORYBOARD if step.stage != MAP))
_OVERVIEW = ("samples", "batches", "average", "projection", "rounding", "verdict")
_FAILURE = ("grid", "snap", "verdict")


def step_names(stage: str) -> dict[str, str]:
    """Every name and number that `steps` may give within this stage, with the step's id."""
    names = {step.id: step.id for step in STORYBOARD if step.stage == stage}
    for step in STORYBOARD:
        earlier = (name.partition("/") for name in step.formerly)
        names |= {name: step.id for its_stage, _, name in earlier if its_stage == stage}
    return names | {"last": names[max(filter(str.isdigit, names))]}


def steps_of(stage: str) -> list[str]:
    return [step.id for step in STORYBOARD if step.stage == stage] or [step_names(stage)["1"]]


def on_offer(kind: str, stages: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The steps that this kind of block shows unasked, and the names that its `steps` may give."""
    if kind == "overview":
        ids = [steps_of(stage)[-1] for stage in _OVERVIEW]
        return ids[1:], _numbered(ids) | dict(zip(_OVERVIEW, ids, strict=True))
    if kind == "failure":
        return list(_FAILURE), step_names("rounding") | _numbered(_FAILURE)
    stages = ["labs"] if kind == "labs" else stages
    return [id for stage in stages for id in steps_of(stage)], step_names(stages[0])


def _numbered(ids: Sequence[str]) -> dict[str, str]:
    numbers = {str(place): id for place, id in enumerate(ids, 1)}
    return {id: id for id in ids} | numbers | {"last": ids[-1]}
