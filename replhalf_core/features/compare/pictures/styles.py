"""How each learner is drawn. A group shares a colour, and its learners differ in shape."""

from typing import Any

from replhalf_core.features.compare.computing.entries import Entry, Group
from replhalf_core.player.marks import Shape
from replhalf_core.player.palette import Role

ROLES: dict[Group, Role] = {
    Group.PAPER: "run1",
    Group.EARLIER: "run2",
    Group.EXPONENTIAL: "good",
    Group.OTHER_GRID: "accent",
    Group.ADDITION: "accent",
    Group.BASELINE: "muted",
}
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("svm", "sgd"), "circle"),
    **dict.fromkeys(("boost-box", "boost-foams"), "square"),
    **dict.fromkeys(("net", "private"), "diamond"),
    **dict.fromkeys(("plain-svm", "plain-sgd"), "triangle"),
    "constant": "cross",
}
_HOLLOW = ("sgd", "boost-foams", "private", "plain-sgd")


def style_of(entry: Entry) -> dict[str, Any]:
    """For a `Series`. Another rounding gets a star, as does a learner that has no shape."""
    is_hollow = entry.learner in _HOLLOW
    return {
        "role": ROLES[entry.group],
        "name": entry.title,
        "shape": _SHAPES.get(entry.name, "star"),
        "hollow": is_hollow,
        "dashed": is_hollow,
        # This paper and earlier work are drawn boldly, and the rest stand back.
        "size": 0.65 if entry.group in (Group.EXPONENTIAL, Group.BASELINE) else 1.15,
    }
