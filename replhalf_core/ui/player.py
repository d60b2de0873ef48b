"""The player as a Streamlit component."""

import json
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import streamlit as st

from replhalf_core.player import bundle, encode_deck, player_css
from replhalf_core.player.deck import Deck

if TYPE_CHECKING:
    from streamlit.components.v2.types import ComponentRenderer


@cache
def _component() -> "ComponentRenderer":
    return st.components.v2.component(
        "replhalf_player", js=bundle("player"), css=player_css(), isolate_styles=False
    )


def show_player(
    deck: Deck,
    *,
    key: str,
    height: int | str,
    presenter: bool = False,
    stage_in_url: bool = False,
    autoplay: bool = False,
    at_end: bool = False,
    open_at: tuple[str, str] | None = None,
    open_token: object = None,
    on_start: Callable[[], None] | None = None,
    on_end: Callable[[], None] | None = None,
    reports_stage: bool = False,
) -> None:
    """Show the deck. Under the same `key`, a new deck keeps the stage, the step and the camera.

    `height` is pixels or a CSS length; on a phone the player is as tall as it needs.
    With `stage_in_url` it opens on the URL's `stage` and `step`, and keeps those in step;
    with `at_end` it opens on the last step. `open_at` is a stage's id and a step's id: the player
    goes there whenever it, or `open_token`, differs from the last call's.
    `on_start` and `on_end` are called on a step back from the first step and on from the last.
    With `reports_stage`, a press on the widget whose key is "reports-stage" sets `reported_stage`.
    Nothing else reaches the server.
    """
    options = {
        "height": f"{height}px" if isinstance(height, int) else height,
        "theme": "page",
        "presenter": presenter,
        "stageInUrl": stage_in_url,
        "autoplay": autoplay,
        "atEnd": at_end,
        "openAt": open_at and {"stage": open_at[0], "step": open_at[1], "token": str(open_token)},
    }
    edges = {edge: call for edge, call in (("start", on_start), ("end", on_end)) if call}
    data = {
        "deck": encode_deck(deck),
        "options": options,
        "edges": list(edges),
        "reportsStage": reports_stage,
    }
    callbacks: dict[str, Any] = {f"on_{edge}_change": call for edge, call in edges.items()}
    if reports_stage:
        callbacks["on_stage_change"] = lambda: None
    # As bytes: anything else makes Streamlit load pandas to look for data frames in it.
    sent = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    _component()(key=key, data=sent, **callbacks)


def reported_stage(*keys: str) -> str | None:
    """The latest report from the players with these keys. It can be read before they are shown."""
    reports = (st.session_state.get(key, {}).get("stage") for key in keys)
    stage: str | None
    _, stage = max(filter(None, reports), default=(0, None))
    return stage
