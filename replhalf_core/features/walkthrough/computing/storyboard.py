"""The scene's steps, and the nearest of them to each step that stored links and talks may name."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SceneStep:
    id: str
    stage: str
    #: Of its stage.
    title: str
    seconds: float
    #: True of any run. The browser replaces it with one that is read from the run.
    caption: str
    #: As "stage/number" and "stage/name".
    formerly: list[str]


STORYBOARD = tuple(
    SceneStep(**step)
    for step in json.loads((Path(__file__).parents[1] / "storyboard.json").read_bytes())
)
