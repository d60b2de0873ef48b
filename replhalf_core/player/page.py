"""Joins the player's files into one script, and wraps a deck in a page that needs no network."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from replhalf_core.player.deck import Deck
from replhalf_core.player.encode import encode_deck
from replhalf_core.player.palette import PALETTE, Theme

_HERE = Path(__file__).with_name("js")
_IMPORT = re.compile(r'^import\s[^;]*?from\s+"([^"]+)";\n', re.MULTILINE)
#: For a page's head: keeps the clicker's presses until the player has started (see memory.js).
EARLY_PRESSES = """
window.replhalfWaiting = { since: Date.now(), presses: [] };
addEventListener("keydown", ({ key }) => {
  const press = { PageDown: "forward", ArrowRight: "forward", PageUp: "back", ArrowLeft: "back" };
  if (press[key]) window.replhalfWaiting?.presses.push(press[key]);
});
"""
_MOUNT = """
const sent = JSON.parse(document.getElementById("deck").textContent);
window.player = mountPlayer(document.querySelector("main"), sent.deck, sent.options);
"""
_EXPORT = re.compile(r"^export (?=const|function|class|async)", re.MULTILINE)


def _with_imports(path: Path, seen: set[Path]) -> str:
    """The module after everything that it imports, all in one scope, and each file only once."""
    path = path.resolve()
    if path in seen:
        return ""
    seen.add(path)
    source = path.read_text(encoding="utf-8")
    imported = [_with_imports(path.parent / name, seen) for name in _IMPORT.findall(source)]
    return "".join([*imported, _EXPORT.sub("", _IMPORT.sub("", source))])


def joined(path: Path) -> str:
    """A module and all that it imports, as one script."""
    return _with_imports(path, set())


def player_script(scripts: Sequence[Path] = ()) -> str:
    """JavaScript that defines `mountPlayer`, followed by `scripts` that register widgets."""
    seen: set[Path] = set()
    player = _with_imports(_HERE / "player.js", seen)
    # A block of their own keeps the widgets' names from clashing with the player's.
    widgets = "".join(_with_imports(script, seen) for script in scripts)
    return f"{player}\n{{\n{widgets}}}\n"


def player_css() -> str:
    return (_HERE / "player.css").read_text(encoding="utf-8")


def standalone_html(
    deck: Deck,
    *,
    presenter: bool = False,
    theme: Theme | None = None,
    scripts: Sequence[Path] = (),
) -> str:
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
    return page_html(deck.title, sent, script=player_script(scripts) + _MOUNT, theme=theme)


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
