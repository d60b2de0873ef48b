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
    on_start: Callable[[], None] | None = None,
    on_end: Callable[[], None] | None = None,
) -> None:
    """Show the deck. Under the same `key`, a new deck keeps the stage and the step.

    `height` is pixels or a CSS length; on a phone the player is as tall as it needs.
    With `stage_in_url` it opens on the URL's `stage` and `step`, and keeps those in step;
    with `at_end` it opens on the last step.
    `on_start` and `on_end` are called on a step back from the first step and on from the last.
    Nothing else reaches the server.
    """
    options = {
        "height": f"{height}px" if isinstance(height, int) else height,
        "theme": "page",
        "presenter": presenter,
        "stageInUrl": stage_in_url,
        "autoplay": autoplay,
        "atEnd": at_end,
    }
    edges = {edge: call for edge, call in (("start", on_start), ("end", on_end)) if call}
    data = {"deck": encode_deck(deck), "options": options, "edges": list(edges)}
    callbacks: dict[str, Any] = {f"on_{edge}_change": call for edge, call in edges.items()}
    # As bytes: anything else makes Streamlit load pandas to look for data frames in it.
    sent = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    _component()(key=key, data=sent, **callbacks)
