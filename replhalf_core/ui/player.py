"""The player as a Streamlit component."""

import json
from collections.abc import Callable
from typing import Any

from replhalf_core.player import encode_deck, player_css
from replhalf_core.player.deck import Deck
from replhalf_core.ui.components import component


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
    sent = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    component("player", player_css())(key=key, data=sent, **callbacks)
