"""The player, on the pair that is picked."""

from html import escape
from itertools import count
from typing import Any

import streamlit as st

from replhalf_core.features.walkthrough.computing.opening_pair import opening_pair
from replhalf_core.features.walkthrough.pictures import walkthrough_deck
from replhalf_core.features.walkthrough.ui.toolbar import picked_coordinates
from replhalf_core.measurement.experiment import LIVE_SECONDS, Experiment
from replhalf_core.measurement.presets import PRESETS
from replhalf_core.measurement.sharing import link_query
from replhalf_core.measurement.trace import trace_pair
from replhalf_core.runtime.formatting import big_number
from replhalf_core.runtime.workers import give_way
from replhalf_core.ui import state
from replhalf_core.ui.address import write_url
from replhalf_core.ui.player import show_player
from replhalf_core.ui.progress import interruptible, progress

_HEIGHT = "var(--rh-player-height, 100cqh)"
_picks = count()


def pair_to_show(experiment: Experiment) -> int:
    visit = state.visit()
    preset = next((each for each in PRESETS.values() if each.settings == visit.settings), None)
    if preset and not visit.has_pair:
        visit.pair = opening_pair(preset, experiment, interruptible)
        write_url()
    return visit.pair


def show_picture(experiment: Experiment, pair: int, place: Any, progress_place: Any) -> None:
    visit, samples = state.visit(), experiment.plan.samples
    if experiment.plan.seconds > LIVE_SECONDS:
        give_way()
    label = f"Two labs are training on {big_number(samples)} samples each"
    with progress_place, progress(label, 2 * samples) as tick:
        trace = trace_pair(experiment, pair, tick)
    with place:
        show_player(
            walkthrough_deck(trace, picked_coordinates(trace.recipe.k)),
            key="walkthrough",
            height=_HEIGHT,
            presenter=visit.presenting,
            stage_in_url=True,
            autoplay=not visit.presenting,
            open_at=("rounding", "cut") if visit.is_new_pick and not trace.agree else None,
            open_token=next(_picks) if visit.is_new_pick else None,
        )
        st.html(
            f'<i class="rh-shown" hidden data-run="{escape(link_query(experiment, pair))}"></i>'
        )
    visit.is_new_pick = False
