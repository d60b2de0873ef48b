"""Chapter 2: the whole idea on one number. Get close, round, and shift the grid."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from replhalf_core.features.lesson.computing.coin import MECHANISM, PAIRS, Reports, flip, report
from replhalf_core.features.lesson.pictures.chapter import Figure, agreement_and_error
from replhalf_core.player.deck import Axis, Control, Frame, Panel, Readout, Step
from replhalf_core.player.marks import Line, Mark, Points, Segments, Text
from replhalf_core.player.palette import Role
from replhalf_core.player.style import RUNS
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.cache import cached
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick, on_pool

_FLIPS = (25, 100, 400, 2500)
_TRUTHS = np.linspace(0.45, 0.55, 11)
_INSIDE, _EDGE = 1, 5
_ROWS = np.arange(10)
_HEIGHTS = np.add.outer(-_ROWS, (0.16, -0.16))
_VIEW = (0.29, 0.73)
_FLIP_COUNT = Control("flips", "Flips per lab", [f"{n:,}" for n in _FLIPS], default=len(_FLIPS) - 1)
_TRUTH = Control("truth", "True chance", [f"{truth:.2f}" for truth in _TRUTHS], default=_EDGE)


def _rows(truth: float, values: Floats | None, extra: Sequence[Mark], words: str) -> Panel:
    """The first pairs, one to a row."""
    true = Line("truth", [(truth, 0.6), (truth, -9.6)], role="accent", dashed=True, size=1.2)
    marks = [*extra, true, Text("true", (truth, 0.9), "true chance", role="accent", bold=True)]
    if values is not None:
        places = np.stack([values[_ROWS], _HEIGHTS], axis=-1)
        marks += [style.points("at", places[:, run], size=1.4) for run, style in enumerate(RUNS)]
    title = "Ten pairs of labs, one to a row"
    return Panel("rows", marks, _VIEW, (-9.6, 1.4), title=title, x_axis=Axis(words))


def _beside(rows: Panel, chart: Panel | None) -> list[Panel]:
    return [replace(rows, box=(0, 0, 0.58, 1)), chart] if chart else [rows]


def _edges(offsets: Floats) -> Segments:
    x = (offsets[_ROWS, np.newaxis] + MECHANISM.cell_width * np.arange(3, 7)).ravel()
    y = np.repeat(-_ROWS, 4)
    ends = (np.column_stack([x, y + reach]) for reach in (-0.5, 0.5))
    return Segments("edges", *ends, role="shared", legend="edge of a cell")


def _rounding(reports: Reports, chart: Panel | None = None) -> list[Frame]:
    """The grid takes its place; then the estimates snap, and leave a trail."""
    edges, found = _edges(reports.offsets), reports.sample_means
    heights = _HEIGHTS.ravel()
    start, end = (np.column_stack([x[_ROWS].ravel(), heights]) for x in (found, reports.reported))
    verdicts = [
        Text(f"row {row}", (_VIEW[1], -row), "=" if same else "≠", anchor="left", bold=True,
             role="good" if same else "bad", size=1.3)
        for row, same in enumerate(reports.same[_ROWS])
    ]  # fmt: skip
    still, moved = (
        Segments("trail", start, to, role="muted", size=0.6, legend="moved by rounding")
        for to in (start, end)
    )
    before = _rows(reports.truth, found, [edges, still], "share of heads")
    after = _rows(reports.truth, reports.reported, [edges, moved, *verdicts], "reported chance")
    moments = ((before, 0.9), (before, 0.5), (after, 0.9))
    return [Frame(_beside(rows, chart), seconds) for rows, seconds in moments]


def _agreements(curves: Sequence[Sequence[Reports]], now: Reports) -> Panel:
    marks: list[Mark] = []
    for curve, name in zip(curves, ("fixed cells", "shifted cells"), strict=False):
        at = [(each.truth, 100 * each.agreement) for each in curve]
        is_fixed = curve is curves[0]
        role: Role = "bad" if is_fixed else "good"
        marks.append(Line(name, at, role=role, dashed=is_fixed, size=1.3, legend=name))
    marks.append(Points("now", (now.truth, 100 * now.agreement), shape="diamond", size=2))
    return Panel(
        "agreements",
        marks,
        (0.445, 0.555),
        (-4, 104),
        title="Pairs that agree, measured",
        x_axis=Axis("true chance", ticks={0.45: "0.45", 0.5: "0.50", 0.55: "0.55"}),
        y_axis=Axis(ticks={0: "0%", 50: "50%", 100: "100%"}),
        box=(0.58, 0, 0.42, 1),
        tall=0.5,
    )


def _score(reports: Reports) -> list[Readout]:
    agreement, error = percent(reports.agreement), f"{reports.error:.3f}"
    return agreement_and_error(agreement, f"of {PAIRS} pairs", error, "from the truth, on average")


def _concentrate(tick: Tick) -> Figure:
    truth = float(_TRUTHS[_INSIDE])
    estimates = [flip(_TRUTHS[[_INSIDE]], flips)[0] for flips in _FLIPS]
    low, high = estimates[0][_ROWS].min(), estimates[0][_ROWS].max()
    widest = (low - 0.08 * (high - low), high + 0.08 * (high - low))
    steps = [
        Step(
            "",
            [Frame([replace(_rows(truth, found, [], "share of heads"), x=widest)])],
            figures=_score(Reports(truth, found, found, np.zeros(PAIRS))),
        )
        for found in estimates
    ]
    few, many = (f"{np.abs(np.diff(estimates[at])).mean():.2f}" for at in (0, -1))
    numbers = {"few": _FLIPS[0], "many": f"{_FLIPS[-1]:,}", "wide_gap": few, "narrow_gap": many}
    return Figure(steps, _FLIP_COUNT, numbers=numbers)


@cached(megabytes=4)
def _reports(tick: Tick) -> list[list[Reports]]:
    """For every coin: on fixed cells, and then on shifted ones."""
    means = on_pool(lambda: flip(_TRUTHS, _FLIPS[-1]), tick)
    return [
        [report(truth, found, shifted=shift) for truth, found in zip(_TRUTHS, means, strict=True)]
        for shift in (False, True)
    ]


def _discretise(tick: Tick) -> Figure:
    inside = _reports(tick)[0][_INSIDE]
    numbers = {"width": f"{MECHANISM.cell_width:.1f}"}
    return Figure([Step("", _rounding(inside), figures=_score(inside))], numbers=numbers)


def _every_coin(tick: Tick, *, shifted: bool) -> Figure:
    curves = _reports(tick)[: 1 + shifted]
    steps = [
        Step("", _rounding(each, _agreements(curves, each)), figures=_score(each))
        for each in curves[-1]
    ]
    worst = percent(min(each.agreement for each in curves[-1]))
    return Figure(steps, _TRUTH, numbers={"worst": worst}, tall=1.45)


FIGURES = {
    "concentrate": _concentrate,
    "discretise": _discretise,
    "edge": partial(_every_coin, shifted=False),
    "shift": partial(_every_coin, shifted=True),
}
