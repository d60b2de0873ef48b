"""Reads the bundled scripts, and wraps a deck in a page that needs no network."""

import html
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck
from replhalf_core.player.palette import PALETTE, Theme

_HERE = Path(__file__).with_name("js")
_BUNDLES = Path(__file__).parents[1] / "bundles"
#: For a page's head: keeps the clicker's presses until the player has started (see memory.js).
EARLY_PRESSES = """
window.replhalfWaiting = { since: Date.now(), presses: [] };
addEventListener("keydown", ({ key }) => {
  const press = { PageDown: "forward", ArrowRight: "forward", ArrowDown: "forward",
    PageUp: "back", ArrowLeft: "back", ArrowUp: "back" };
  if (press[key]) window.replhalfWaiting?.presses.push(press[key]);
});
"""


def bundle(name: str, suffix: str = ".js") -> str:
    """The module that bundle.mjs made of `name`.entry.js, or with ".css" the styles it imports."""
    return (_BUNDLES / f"{name}{suffix}").read_text(encoding="utf-8")


def player_css() -> str:
    return (_HERE / "player.css").read_text(encoding="utf-8")


def standalone_html(deck: Deck, *, presenter: bool = False, theme: Theme | None = None) -> str:
    """One file that plays the deck in the whole window. Its player is `window.player`.

    Without a `theme` it follows the system's, and has a button to change it.
    """
    options = {
        "height": "100dvh",
        "presenter": presenter,
        "theme": theme or "system",
        "stageInUrl": True,
        "standalone": True,
    }
    sent = {"deck": encode_deck(deck), "options": options}
    return page_html(deck.title, sent, script=bundle("standalone"), theme=theme)


def page_html(
    title: str,
    sent: Mapping[str, Any],
    *,
    script: str,
    css: str = "",
    body_class: str = "",
    theme: Theme | None = None,
) -> str:
    """A page with the player's styles, `sent` as JSON in #deck, and `script` as its one module."""
    data = json.dumps(
        sent,
        separators=(",", ":"),
        ensure_ascii=False,
        allow_nan=False,
    ).replace("<", "\\u003c")  # no text in the deck can close the script element
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<link rel="icon" href="data:,">
<script>{EARLY_PRESSES}</script>
<style>
body {{ margin: 0; background: {PALETTE[theme or "light"]["paper"]};
  font-family: "Helvetica Neue", Helvetica, Arial, sans-serif; }}
{player_css()}{css}</style>
</head>
<body class="{html.escape(body_class)}">
<main><h1 class="rh-unseen">{html.escape(title)}</h1></main>
<script type="application/json" id="deck">{data}</script>
<script type="module">
{script}
</script>
</body>
</html>
"""
