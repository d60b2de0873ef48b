"""How each learner is drawn. A group shares a colour, and its learners differ in shape."""

from dataclasses import dataclass
from typing import Any

from replhalf_core.features.compare.computing.entries import Entry, Group
from replhalf_core.player.palette import PALETTE, Role, Theme

ROLES: dict[Group, Role] = {
    Group.PAPER: "run1",
    Group.EARLIER: "run2",
    Group.EXPONENTIAL: "good",
    Group.OTHER_GRID: "accent",
    Group.ADDITION: "accent",
    Group.BASELINE: "muted",
}


@dataclass(frozen=True)
class Marker:
    symbol: str
    #: The same shape, for text.
    glyph: str


_MARKERS = {
    "svm": Marker("circle", "●"),
    "sgd": Marker("circle-open", "○"),
    "boost-box": Marker("square", "■"),
    "boost-foams": Marker("square-open", "□"),
    "net": Marker("diamond", "◆"),
    "private": Marker("diamond-open", "◇"),
    "plain-svm": Marker("triangle-up", "▲"),
    "plain-sgd": Marker("triangle-up-open", "△"),
    "constant": Marker("x", "✕"),
}


def marker_of(entry: Entry) -> Marker:
    """A star for another rounding, and for a learner that has not been given a shape."""
    is_open = entry.learner == "sgd"
    return _MARKERS.get(entry.name, Marker("star-open", "☆") if is_open else Marker("star", "★"))


def trace_style(entry: Entry, theme: Theme) -> dict[str, Any]:
    """This paper and earlier work are drawn boldly, and the rest stand back."""
    colour, symbol = PALETTE[theme][ROLES[entry.group]], marker_of(entry).symbol
    is_open, is_faint = "open" in symbol, entry.group in (Group.EXPONENTIAL, Group.BASELINE)
    edge = {"width": 2 if is_open else 1, "color": colour}
    return {
        "marker": {"color": colour, "symbol": symbol, "size": 8 if is_faint else 12, "line": edge},
        "line": {
            "color": colour,
            "width": 1.5 if is_faint else 4,
            "dash": "dash" if is_open else "solid",
        },
    }
