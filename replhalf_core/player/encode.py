"""A deck as compact JSON. `types.js` describes the result and `decode.js` undoes the sharing."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from replhalf_core.player.deck import Axis, Deck, Panel, Stage, Step, Widget
from replhalf_core.player.marks import Mark
from replhalf_core.player.palette import PALETTE
from replhalf_core.runtime.arrays import Floats

# Coordinates are kept to this fraction of the closest view that shows them: under a pixel.
RESOLUTION = 1 / 2000
_GEOMETRY = {"at", "start", "end"}


class _Pool:
    """Holds each distinct value once, so that keyframes and variants refer to it by position."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._positions: dict[str | bytes, int] = {}

    def add(self, value: Any) -> int:
        is_array = isinstance(value, np.ndarray)
        key = value.tobytes() if is_array else repr(value)
        if key not in self._positions:
            self._positions[key] = len(self.values)
            self.values.append(value.ravel().tolist() if is_array else value)
        return self._positions[key]


def _panels(deck: Deck) -> Iterator[Panel]:
    for stage in deck.stages:
        for steps in stage.every_variant().values():
            for step in steps:
                for frame in step.frames:
                    yield from frame.panels


def _decimals(panel: Panel) -> int:
    extents = [
        min(span) if axis and axis.log else abs(span[1] - span[0])
        for span, axis in ((panel.x, panel.x_axis), (panel.y, panel.y_axis))
    ]
    if not all(0 < extent < math.inf for extent in extents):
        raise ValueError(f"Panel {panel.id!r} has an empty view: {panel.x} by {panel.y}.")
    return max(3, math.ceil(-math.log10(min(extents) * RESOLUTION)))


def _finite(value: float, digits: str) -> float:
    if not math.isfinite(value):
        raise ValueError(f"A deck cannot hold {value}: JSON has no such number.")
    return float(format(value, digits))


def _style(mark: Mark) -> dict[str, Any]:
    """Its look. Defaults of 1, on, off and "" are left out, as the browser assumes them."""
    style: dict[str, Any] = {}
    for name, value in vars(mark).items():
        if name in _GEOMETRY:
            continue
        if value != getattr(type(mark), name, None) or value not in (1, False, ""):
            style[name] = value if isinstance(value, (str, bool)) else _finite(value, ".4g")
    return style


def _axis(axis: Axis | None) -> dict[str, Any] | None:
    if axis is None:
        return None
    ticks = (
        None
        if axis.ticks is None
        else [[_finite(at, ".9g"), text] for at, text in axis.ticks.items()]
    )
    return {"label": axis.label, "log": axis.log, "ticks": ticks}


class _Encoder:
    def __init__(self, deck: Deck) -> None:
        self.arrays, self.marks, self.panels, self.steps = _Pool(), _Pool(), _Pool(), _Pool()
        self.widgets: dict[int, dict[str, Any]] = {}
        self._encoded: dict[int, int] = {}
        self._decimals: dict[int, int] = {}
        for panel in _panels(deck):
            decimals = _decimals(panel)
            for mark in panel.marks:
                self._decimals[id(mark)] = max(decimals, self._decimals.get(id(mark), 0))

    def array(self, mark: Mark, values: Floats, decimals: int) -> int:
        if not np.isfinite(values).all():
            raise ValueError(f"Mark {mark.id!r} holds a value that is not finite.")
        return self.arrays.add(values.round(decimals) + 0.0)  # adding zero clears −0.0

    def mark(self, mark: Mark) -> int:
        if id(mark) not in self._encoded:
            entry = {"kind": type(mark).__name__.lower(), **_style(mark)}
            entry["at"] = self.array(mark, mark.coordinates(), self._decimals[id(mark)])
            self._encoded[id(mark)] = self.marks.add(entry)
        return self._encoded[id(mark)]

    def panel(self, panel: Panel) -> int:
        spans = {"x": panel.x, "y": panel.y, "box": panel.box}
        entry = {
            **{name: getattr(panel, name) for name in ("id", "title", "equal", "tall", "abreast")},
            "xAxis": _axis(panel.x_axis),
            "yAxis": _axis(panel.y_axis),
            **{name: [_finite(end, ".9g") for end in span] for name, span in spans.items() if span},
        }
        marks = [self.mark(mark) for mark in panel.marks]
        return self.panels.add({k: v for k, v in entry.items() if v} | {"marks": marks})

    def widget(self, widget: Widget) -> dict[str, Any]:
        # By identity: comparing large records would take longer than sending them.
        self.widgets.setdefault(id(widget.data), dict(widget.data))
        return {**vars(widget), "data": list(self.widgets).index(id(widget.data))}

    def step(self, step: Step) -> int:
        frames = [
            {
                "panels": [self.panel(panel) for panel in frame.panels],
                "seconds": _finite(frame.seconds, ".3g"),
            }
            for frame in step.frames
        ]
        encoded = {
            "frames": frames,
            "prose": [step.prose] if isinstance(step.prose, str) else list(step.prose),
            "figures": [asdict(figure) for figure in step.figures],
            "widget": step.widget and self.widget(step.widget),
        }
        return self.steps.add(vars(step) | encoded)

    def stage(self, stage: Stage) -> dict[str, Any]:
        return {
            "id": stage.id,
            "title": stage.title,
            "controls": [asdict(control) for control in stage.controls],
            "variants": {
                ",".join(map(str, choice)): [self.step(step) for step in steps]
                for choice, steps in stage.every_variant().items()
            },
        }


def encode_deck(deck: Deck) -> dict[str, Any]:
    """The deck as plain lists and finite numbers, with nothing repeated."""
    encoder = _Encoder(deck)
    stages = [encoder.stage(stage) for stage in deck.stages]
    return {
        "title": deck.title,
        "palette": PALETTE,
        "stages": stages,
        "widgets": list(encoder.widgets.values()),
        "steps": encoder.steps.values,
        "panels": encoder.panels.values,
        "marks": encoder.marks.values,
        "arrays": encoder.arrays.values,
    }
