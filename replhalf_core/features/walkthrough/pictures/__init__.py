"""The opening with many labs, and the six stages of one pair, drawn from its trace."""

from replhalf_core.features.walkthrough.pictures.average import average_steps
from replhalf_core.features.walkthrough.pictures.batches import batch_steps
from replhalf_core.features.walkthrough.pictures.codebook import codebook_steps
from replhalf_core.features.walkthrough.pictures.opening import opening_steps
from replhalf_core.features.walkthrough.pictures.overview import pair_summary
from replhalf_core.features.walkthrough.pictures.projection import projection_steps
from replhalf_core.features.walkthrough.pictures.rounding import rounding_steps
from replhalf_core.features.walkthrough.pictures.samples import sample_steps
from replhalf_core.features.walkthrough.pictures.scene import scene_deck, scene_stages
from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.features.walkthrough.pictures.verdict import verdict_steps
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import STAGES
from replhalf_core.measurement.trace import Labs, Trace, ordinary_labs
from replhalf_core.mechanisms.codebook import Codebook
from replhalf_core.player.deck import Deck, Stage
from replhalf_core.runtime.workers import Tick, no_tick

__all__ = [
    "OPENING",
    "opening_steps",
    "scene_deck",
    "scene_stages",
    "waiting_deck",
    "walkthrough_deck",
]

#: The id of the stage that comes before the six.
OPENING = "labs"
_TITLE = "Two labs, one classifier"


def walkthrough_deck(
    trace: Trace, coordinates: tuple[int, int] | None = None, *, labs: Labs | None = None
) -> Deck:
    """`coordinates` are the two to draw as a grid, from 0. By default, any that differ.

    With `labs`, the deck opens on them.
    """
    space, rounding = Space(trace), trace.recipe.rounding
    steps = (
        sample_steps(trace, space),
        batch_steps(trace, space),
        average_steps(trace, space),
        projection_steps(trace, space),
        codebook_steps(trace, rounding)
        if isinstance(rounding, Codebook)
        else rounding_steps(trace, coordinates),
        verdict_steps(trace, space),
    )
    stages = [Stage(id, id.capitalize(), its) for id, its in zip(STAGES, steps, strict=True)]
    if labs:
        stages.insert(0, _opening(labs, " Press ▶ to see how."))
    return Deck(_TITLE, stages, overview=pair_summary(trace))


def waiting_deck(experiment: Experiment, pair: int = 0, tick: Tick = no_tick) -> Deck:
    """The ordinary half of the opening, to show while a costly pair is still being trained."""
    return Deck(_TITLE, [_opening(ordinary_labs(experiment, pair, tick))])


def _opening(labs: Labs, invitation: str = "") -> Stage:
    return Stage(OPENING, "Intro", opening_steps(labs, invitation))
