"""Reads the bundled scripts, and wraps a deck in a page that needs no network."""

import html
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck
from replhalf_core.player.palette import PALETTE, Theme, palette_css

_HERE = Path(__file__).with_name("js")
_BUNDLES = Path(__file__).parents[1] / "bundles"
#: An equals sign.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" '
    'rx="3" fill="#0068b3"/><path d="M4 6h8M4 10h8" stroke="#fff" stroke-width="2"/></svg>'
)
#: For a page's head: keeps the clicker's presses until the player has started.
EARLY_PRESSES = """
window.replhalfPresses = [];
addEventListener("keydown", ({ key }) => {
  const press = { PageDown: "forward", ArrowRight: "forward", ArrowDown: "forward",
    PageUp: "back", ArrowLeft: "back", ArrowUp: "back" };
  if (press[key]) window.replhalfPresses?.push(press[key]);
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
    sent = {"deck": encode_deck(deck), "options": whole_window(presenter=presenter, theme=theme)}
    return page_html(deck.title, sent, script=bundle("standalone"), theme=theme)


def whole_window(*, presenter: bool, theme: Theme | None) -> dict[str, Any]:
    """The options of a player that has a page to itself."""
    return {
        "height": "100dvh",
        "presenter": presenter,
        "theme": theme or "system",
        "stageInUrl": True,
        "standalone": True,
    }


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
    body = f'<main><h1 class="rh-unseen">{html.escape(title)}</h1></main>'
    body += json_script("deck", sent)
    paper = f"body{{background:{PALETTE[theme or 'light']['paper']}}}"
    head = f"<script>{EARLY_PRESSES}</script>"
    return document(title, body, head=head, css=paper + css, script=script, body_class=body_class)


def json_script(id: str, value: object) -> str:
    """An element that holds `value`. No text in that can close it."""
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    text = text.replace("<", "\\u003c")
    return f'<script type="application/json" id="{id}">{text}</script>'


def document(
    title: str, body: str, *, head: str = "", css: str = "", script: str = "", body_class: str = ""
) -> str:
    """A whole page, with our icon, typeface and colours, and the player's styles."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{html.escape(title)}</title>
<link rel="icon" href="data:image/svg+xml,{quote(ICON)}">
{head}
<style>
{palette_css()}
body {{ margin: 0; color: var(--rh-ink); background: var(--rh-paper);
  font-family: var(--rh-typeface); }}
{player_css()}{css}</style>
</head>
<body class="{html.escape(body_class)}">
{body}
{script and f'<script type="module">{script}</script>'}
</body>
</html>
"""
