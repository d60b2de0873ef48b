"""What the player plays: a deck of stages, made of steps, made of keyframes, made of panels."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import product
from typing import Any, Literal, TypeAlias

from replhalf_core.player.marks import Mark
from replhalf_core.player.palette import Role

Span: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    """A drawn axis. Ticks follow the view, unless `ticks` maps each position to its text."""

    label: str = ""
    _: KW_ONLY
    log: bool = False
    ticks: Mapping[float, str] | None = None


@dataclass(frozen=True, eq=False)
class Panel:
    """One picture, showing at least `x` by `y`. It zooms when these change under the same `id`.

    `equal` keeps circles round by showing more of one direction. `box` is its place as
    fractions of the whole (left, top, width, height); without one, panels share a row equally.
    On a phone they stack, `tall` widths high if that is given; neighbours that are `abreast` share
    a row.
    """

    id: str
    marks: Sequence[Mark]
    x: Span
    y: Span
    _: KW_ONLY
    equal: bool = False
    title: str = ""
    x_axis: Axis | None = None
    y_axis: Axis | None = None

    box: tuple[float, float, float, float] | None = None
    tall: float | None = None
    abreast: bool = False


@dataclass(frozen=True, eq=False)
class Frame:
    """A keyframe, reached from the one before in `seconds`."""

    panels: Sequence[Panel]
    seconds: float = 0.8


@dataclass(frozen=True)
class Readout:
    """A number shown beside the picture, such as the measured agreement."""

    label: str
    value: str
    note: str = ""
    role: Role = "ink"


@dataclass(frozen=True, eq=False)
class Widget:
    """A picture computed in the browser, by the script that registered `name`, from `data`.

    Steps that hold the very same `data` share one widget, which moves to each one's `view` in its
    `seconds`. With `captions`, its own words replace a step's caption, unless that is empty.
    """

    name: str
    data: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    view: str = ""
    seconds: float = 0.0
    captions: bool = False
    sliders: bool = True


@dataclass(frozen=True, eq=False)
class Step:
    """Where a clicker stops. With neither frames nor a widget it is a slide of words.

    `prose` is paragraphs of plain text. `formula` (MathML), `html` and `notes` are the only markup
    that is trusted: escape a user's text before it goes there. `html` is a headline over the
    picture, or without one the whole slide. `notes` are for the speaker, and the player never shows
    them. `controls` are the ids of the stage's controls that this step shows; None shows them all.
    `id` names the step within its stage, and `title` in a list, if its caption does not.
    A player that starts by itself comes to rest on a step that `holds`. `formerly` lists the
    addresses, as "stage/step", that stored links may have for it. New links then use its `id`.
    """

    caption: str
    frames: Sequence[Frame] = ()
    _: KW_ONLY
    prose: Sequence[str] = ()
    formula: str = ""
    figures: Sequence[Readout] = ()
    widget: Widget | None = None
    controls: Sequence[str] | None = None
    id: str = ""
    title: str = ""
    html: str = ""
    notes: str = ""
    holds: bool = False
    formerly: Sequence[str] = ()


@dataclass(frozen=True)
class Control:
    """Picks among precomputed variants. Stages that name the same `id` share its value."""

    id: str
    label: str
    options: Sequence[str]
    _: KW_ONLY
    default: int = 0
    kind: Literal["slider", "choice"] = "slider"


@dataclass(frozen=True, eq=False)
class Stage:
    """A named run of steps: either `steps`, or `controls` and `variants`.

    `variants` maps each combination of the controls' option indices to its steps.
    """

    id: str
    title: str
    steps: Sequence[Step] = ()
    _: KW_ONLY
    controls: Sequence[Control] = ()
    variants: Mapping[tuple[int, ...], Sequence[Step]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        every = self.every_variant()
        for choice in product(*(range(len(control.options)) for control in self.controls)):
            if not every.get(choice):
                raise ValueError(f"Stage {self.id!r} has no steps for the options {choice}.")

    def every_variant(self) -> Mapping[tuple[int, ...], Sequence[Step]]:
        return self.variants if self.controls else {(): self.steps}

    def usual_steps(self) -> Sequence[Step]:
        return self.every_variant()[tuple(control.default for control in self.controls)]


@dataclass(frozen=True, eq=False)
class Deck:
    title: str
    stages: Sequence[Stage]

    def __post_init__(self) -> None:
        ids = [stage.id for stage in self.stages]
        if not ids or len(set(ids)) < len(ids):
            raise ValueError(f"A deck needs stages with distinct ids, but has {ids}.")
