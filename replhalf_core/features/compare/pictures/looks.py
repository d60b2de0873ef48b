"""How each learner is drawn. A family shares a colour, and every learner has a shape of its own."""

from dataclasses import dataclass
from typing import Any

from replhalf_core.player.palette import PALETTE, Role, Theme


@dataclass(frozen=True)
class Look:
    role: Role
    symbol: str
    #: The same shape, for text.
    glyph: str
    dash: str = "solid"

    def style(self, theme: Theme) -> dict[str, Any]:
        colour = PALETTE[theme][self.role]
        edge = {"width": 2.5 if "open" in self.symbol else 1, "color": colour}
        return {
            "marker": {"color": colour, "symbol": self.symbol, "size": 11, "line": edge},
            "line": {"color": colour, "width": 3, "dash": self.dash},
        }


_LOOKS = {
    "svm": Look("run1", "circle", "●"),
    "sgd": Look("run1", "circle-open", "○", "dash"),
    "boost-box": Look("run2", "square", "■"),
    "boost-foams": Look("run2", "square-open", "□", "dash"),
    "net": Look("good", "diamond", "◆"),
    "private": Look("good", "diamond-open", "◇", "dash"),
    "plain-svm": Look("muted", "triangle-up", "▲"),
    "plain-sgd": Look("muted", "triangle-down-open", "▽", "dash"),
    "constant": Look("bad", "x", "✕", "dashdot"),
}


def look_of(learner: str) -> Look:
    """A newly registered learner is a star until it is given a shape here."""
    return _LOOKS.get(learner, Look("accent", "star", "★"))
