"""The one player behind the walkthrough, the lesson, the talk and the exports."""

from replhalf_core.player.encode import encode_deck
from replhalf_core.player.page import bundle, player_css, standalone_html

__all__ = ["bundle", "encode_deck", "player_css", "standalone_html"]
