"""The player, on the pair that is picked."""

from dataclasses import replace
from html import escape
from itertools import count
from typing import Any

from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair
from replhalf_core.features.walkthrough.pictures import waiting_deck, walkthrough_deck
from replhalf_core.features.walkthrough.ui.toolbar import picked_coordinates
from replhalf_core.measurement.experiment import LIVE_SECONDS, Experiment
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.sharing import link_query
from replhalf_core.measurement.trace import trace_pair, train_labs
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import give_way, is_crowded
from replhalf_core.ui import state
from replhalf_core.ui.address import write_url
from replhalf_core.ui.pacing import wait_for_widgets
from replhalf_core.ui.player import reported_stage, show_player
from replhalf_core.ui.progress import interruptible, progress

_HEIGHT = "var(--rh-player-height, 100cqh)"
# The wait for the opening's further labs. A preset's are cached for everyone, so it gets more.
_PRESET_LABS_SECONDS, _OWN_LABS_SECONDS = 0.7, 0.25
# On a first visit the styles load late, and the opening should not play before they are there.
_SETTLING_SECONDS = 1.5
_PLAYER, _WAITING_PLAYER = "walkthrough", "waiting"
_picks = count()


def pair_to_show(experiment: Experiment) -> int:
    visit = state.visit()
    preset = next((each for each in PRESETS.values() if each.settings == visit.settings), None)
    if preset and not visit.has_pair:
        visit.pair = opening_pair(preset, experiment, interruptible)
        write_url()
    return visit.pair


def stage_on_screen() -> str | None:
    """As it was when the Talk menu was last opened."""
    return reported_stage(_PLAYER, _WAITING_PLAYER)


def show_picture(experiment: Experiment, pair: int, place: Any, progress_place: Any) -> None:
    """A pair that takes seconds has the ordinary SVMs stand in for it, and queues behind others."""
    visit, samples = state.visit(), experiment.plan.samples
    look: dict[str, Any] = {"height": _HEIGHT, "presenter": visit.presenting, "reports_stage": True}
    player_place = place
    if experiment.plan.seconds > LIVE_SECONDS:
        if not experiment.has_averages(pair):
            with (player_place := place.empty()):
                deck = waiting_deck(experiment, pair, interruptible)
                show_player(deck, key=_WAITING_PLAYER, autoplay=True, **look)
        give_way()
    label = f"Two labs are training on {big_number(samples)} samples each"
    with progress_place, progress(label, 2 * samples) as tick:
        trace = trace_pair(experiment, pair, tick)
        labs = train_labs(experiment, pair, tick, _labs_seconds(experiment))
    wait_for_widgets(_SETTLING_SECONDS)
    with player_place:
        show_player(
            walkthrough_deck(trace, picked_coordinates(trace.recipe.k), labs=labs),
            key=_PLAYER,
            stage_in_url=True,
            autoplay=not visit.presenting,
            open_at=("rounding", "cut") if visit.is_new_pick and not trace.agree else None,
            open_token=next(_picks) if visit.is_new_pick else None,
            **look,
        )
    visit.is_new_pick = False
    place.html(f'<i class="rh-shown" hidden data-run="{escape(link_query(experiment, pair))}"></i>')


def _labs_seconds(experiment: Experiment) -> float:
    at_any_grid = replace(experiment.settings, L=None)
    if any(each.settings == at_any_grid for each in PRESETS.values()):
        return _PRESET_LABS_SECONDS
    return 0.0 if is_crowded() else _OWN_LABS_SECONDS
