"""The scene as stages of the player, for pages and files that have no server behind them."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from replhalf_core.features.walkthrough.computing.counts import Counts
from replhalf_core.features.walkthrough.computing.record import labs_to_show, scene_record
from replhalf_core.features.walkthrough.computing.storyboard import STORYBOARD, SceneStep
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.ladder import Scope, ladder_of
from replhalf_core.player.deck import Deck, Stage, Step, Widget
from replhalf_core.player.encode import encode_deck
from replhalf_core.runtime.workers import Tick, no_tick

_TITLE = "Many labs, one classifier"


def scene_stages(
    experiment: Experiment,
    pair: int = 0,
    tick: Tick = no_tick,
    *,
    counted: Sequence[tuple[Scope, int | None]] = (),
    labs: int | None = None,
) -> list[Stage]:
    """Every step works alone, and all share one record.

    `counted` says which cells of the ladder get how many pairs. Without any, the scene shows no
    figures. Without "map", it has no such stage, and with neither that nor "cross" its labs stop at
    their own size.
    """
    ladder, scopes = ladder_of(experiment), {scope for scope, _ in counted}
    most = ladder.sizes[-1] if scopes - {"cell"} else ladder.own[0]
    labs = min(labs_to_show(experiment), labs or labs_to_show(experiment))
    record = scene_record(experiment, pair, ladder, labs, most, tick)
    if counted:
        counts = Counts(experiment, ladder)
        deque(counts.count(counted, tick), maxlen=0)
        record |= counts.fields()
    return _stages([step for step in STORYBOARD if step.id != "map" or "map" in scopes], record)


def _stages(shown: Sequence[SceneStep], record: Mapping[str, Any]) -> list[Stage]:
    return [
        Stage(
            stage,
            title,
            [
                Step(
                    step.caption,
                    id=step.id,
                    widget=Widget(
                        "scene", record, view=step.id, seconds=step.seconds, captions=True
                    ),
                    formerly=step.formerly,
                    holds=step is STORYBOARD[0],
                )
                for step in steps
            ],
        )
        for (stage, title), steps in groupby(shown, lambda step: (step.stage, step.title))
    ]


def scene_deck(experiment: Experiment, pair: int = 0, tick: Tick = no_tick) -> Deck:
    """The steps of one pair, with nothing counted."""
    return Deck(_TITLE, scene_stages(experiment, pair, tick))


def deck_without_record() -> dict[str, Any]:
    """For `Home`, of js/home/home.js, which puts in each run's record."""
    return encode_deck(Deck(_TITLE, _stages(STORYBOARD, {})))
