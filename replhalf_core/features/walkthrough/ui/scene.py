"""The live scene as a component. It follows its job, and reports what the visitor changes."""

import json
from dataclasses import replace
from typing import Any

import streamlit as st

from replhalf_core.features.walkthrough.computing.home_run import home_run
from replhalf_core.measurement.settings import PAIR, PAIRS, SETTINGS, Settings
from replhalf_core.measurement.sharing import FULL
from replhalf_core.player import bundle, player_css
from replhalf_core.player.palette import PALETTE
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui import state
from replhalf_core.ui.components import component
from replhalf_core.ui.jobs import feed, forget, watch

_KEY = "scene"
_STYLES = player_css() + bundle("home", ".css")
_SLIDERS = ("d", "tau", "eps", "rho", "noise", "drift", "turn")
_PROBLEM = {"d", "tau", "eps", "rho"}
# Moving these keeps the samples, so the picture stays good while the new job starts.
_ON_THE_MAP: dict[str, Any] = dict.fromkeys(("L", "codebook_size", "batches", "samples"))


def show_scene(settings: Settings) -> None:
    """The whole walkthrough, with the sliders of the problem."""
    visit = state.visit()
    wanted_for, more_pairs = st.session_state.get("more-pairs", (None, 0))
    pair = visit.pair if visit.has_pair else None
    more_pairs = more_pairs if wanted_for == settings else 0
    job = watch(home_run, settings, pair, visit.in_full, more_pairs)
    described = {
        "settings": settings.spelled(),
        "limits": {name: vars(SETTINGS[name]) | {"kind": None} for name in _SLIDERS},
        "notices": visit.notices,
        "presenting": visit.presenting,
        "received": st.session_state.get("scene-received", 0),
    }
    _mount(_KEY, settings, feed(job), described, on_changes_change=_apply_changes)


def show_map(settings: Settings, is_stopped: bool) -> None:
    """Only the scene's map. Dragging its dot changes no setting."""
    if is_stopped:
        forget(home_run, slot="map")
    address = "" if is_stopped else feed(watch(home_run, settings, 0, False, 0, slot="map"))
    _mount("scene-map", settings, address, {"onlyMap": True, "notices": []})


def _mount(key: str, settings: Settings, address: str, more: dict[str, Any], **calls: Any) -> None:
    problem = f"{hash(replace(settings, **_ON_THE_MAP)):x}"
    data = {"address": address, "problem": problem, "palette": PALETTE, **more}
    component("home", _STYLES)(key=key, data=json.dumps(data).encode(), **calls)


def _apply_changes() -> None:
    """The browser repeats each change until it is acknowledged, so a quick second loses none."""
    for serial, changes in st.session_state[_KEY].get("changes") or []:
        if serial > st.session_state.get("scene-received", 0):
            st.session_state["scene-received"] = serial
            try:
                _apply(dict(changes))
            except InputError as error:
                state.visit().notices = [str(error)]


def _apply(changes: dict[str, str]) -> None:
    visit = state.visit()
    pair, pairs, full = (changes.pop(each.name, None) for each in (PAIR, PAIRS, FULL))
    values = {
        SETTINGS[name].attribute: SETTINGS[name].parse(text) for name, text in changes.items()
    }
    if _PROBLEM & values.keys():  # A number of batches that was dragged to belongs to its problem.
        values = {"batches": None} | values
    if pair is not None:
        visit.pair = PAIR.parse(pair)
    state.change(**values)
    if full is not None:
        visit.in_full = FULL.parse(full)
    if pairs is not None:
        st.session_state["more-pairs"] = (visit.settings, PAIRS.parse(pairs))
