"""Steps of the walkthrough's scene, for the lesson to put its own words to."""

from dataclasses import replace

from replhalf_core.features.walkthrough.pictures import scene_stages
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.ladder import Scope
from replhalf_core.player.deck import Widget
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.workers import Tick

_MAP_PAIRS: tuple[tuple[Scope, int], ...] = (("map", 20),)


def scene(experiment: Experiment, view: str, tick: Tick, *, captions: bool = False) -> Widget:
    """With `captions` it words the step itself, as it must where its grid can be dragged."""
    is_map = view == "map"
    return replace(_views(experiment, is_map, tick)[view], captions=captions, sliders=is_map)


@cached(megabytes=16)
def _views(experiment: Experiment, with_map: bool, tick: Tick) -> dict[str, Widget]:
    """Cached, so that the steps of one experiment share one record."""
    stages = scene_stages(experiment, 0, tick, counted=_MAP_PAIRS if with_map else ())
    return {step.id: step.widget for stage in stages for step in stage.steps if step.widget}
