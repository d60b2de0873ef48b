"""The one player behind the walkthrough, the lesson, the talk and the exports."""

from replhalf_core.player.encode import encode_deck
from replhalf_core.player.page import player_css, player_script, standalone_html

__all__ = ["encode_deck", "player_css", "player_script", "standalone_html"]
