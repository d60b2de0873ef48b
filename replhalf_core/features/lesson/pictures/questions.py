"""Chapter 9: what a sceptical class asks, each answered with a count."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from replhalf_core.features.lesson.computing import questions
from replhalf_core.features.lesson.computing.questions import LABS, PAIRS, SEEDS, TRIES, room
from replhalf_core.features.lesson.pictures.chapter import Figure
from replhalf_core.measurement.dimensions import count_dimensions
from replhalf_core.measurement.settings import Settings
from replhalf_core.mechanisms.fingerprint import fingerprint
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.dimension_chart import dimension_chart
from replhalf_core.player.marks import Arrow, Badge, Boxes, Mark, Points, Text
from replhalf_core.player.two_panels import (
    Scale,
    Series,
    TwoPanels,
    chart_panel,
    share_scale,
    target,
)
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick

_SHOWN_LABS = 8
_DRIFTS, _QUOTED_DRIFT = (0, 1, 2, 3, 5, 10), 3
_STEPS = (0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.55, 0.6, 0.7, 0.8)
_ROOMS = (2, 3, 5, 12, 30, 100)
_BIN = 0.025


def _figure(*panels: Panel, tall: float = 1.0, **numbers: object) -> Figure:
    return Figure([Step("", [Frame(panels)])], numbers=numbers, tall=tall)


def _badge_rows(title: str, rows: Mapping[str, Sequence[str]], is_change: bool = False) -> Panel:
    """Under each heading, one badge for each fingerprint. A change has an arrow between two."""
    marks: list[Mark] = []
    for row, (name, prints) in enumerate(rows.items()):
        y = -2.1 * row
        marks.append(Text(name, (-0.1, y + 0.45), name, anchor="right", bold=True))
        pitch = 2 if is_change else 1
        marks += [
            Badge(f"{row} {at}", (pitch * at, y - 0.95), (pitch * at + 0.9, y - 0.05), each)
            for at, each in enumerate(prints)
        ]
        if is_change:
            marks.append(Arrow(f"to {row}", (1.1, y - 0.5), (1.8, y - 0.5)))
    view = (-0.1, max(5, len(prints))), (1 - 2.1 * len(rows), 0.9)
    return Panel(title, marks, *view, title=title, equal=True)


def _two_lines(title: str, x: Scale, lines: Mapping[str, Sequence[float]]) -> Panel:
    """Two shares, each with a value at every tick of `x`."""
    first, second = lines
    both = [
        Series([*x.ticks], lines[first], "run1", first, shape="circle"),
        Series([*x.ticks], lines[second], "run2", second, shape="square"),
    ]
    return replace(chart_panel(x, share_scale(""), both), title=title)


def _fingerprint(average: Floats, seed: int, tick: Tick) -> str:
    experiment = room(tick).experiment
    steps, xi = experiment.averaging.steps, experiment.xi(0, seed + 1)[seed:]
    return steps.fingerprint(steps.decide(average, xi).vertex[0], int(xi[0]))


def _seed(tick: Tick) -> Figure:
    labs, fits = room(tick), questions.ordinary_pairs(tick)
    repeated, ordinary = (
        [fingerprint(each.view(np.int64)) for each in models[:_SHOWN_LABS]]
        for models in (questions.refitted(_SHOWN_LABS, tick), [*fits.reshape(2 * PAIRS, -1)])
    )
    rows = {
        "Ordinary, the same data": repeated,
        "Ordinary, each lab’s own data": ordinary,
        f"Replicable, own data ({percent(labs.errors[0])} error)": [
            _fingerprint(average, 0, tick) for average in labs.averages[:_SHOWN_LABS]
        ],
    }
    return _figure(
        _badge_rows("Eight runs with one seed. Equal badges are equal models", rows),
        pairs=PAIRS,
        alike=int(np.all(fits[:, 0] == fits[:, 1], axis=1).sum()) or "none",
        agreement=percent(labs.groups(2)[0]),
    )


def _tolerance(tick: Tick) -> Figure:
    by_angle, by_match = zip(
        *(questions.drift_noticed(each, tick) for each in _DRIFTS), strict=True
    )
    x = Scale("drift between the labs’ data", (-0.3, 10.3), {each: f"{each}°" for each in _DRIFTS})
    lines = {"a tolerance on ordinary SVMs": by_angle, "an exact match of ours": by_match}
    quoted = _DRIFTS.index(_QUOTED_DRIFT)
    return _figure(
        _two_lines(f"How often the drift is noticed, measured on {PAIRS} pairs of labs", x, lines),
        degrees=_QUOTED_DRIFT,
        by_angle=f"{by_angle[quoted]:.0%}",
        by_match=f"{by_match[quoted]:.0%}",
    )


def _round_weights(tick: Tick) -> Figure:
    along, turned = (
        np.array([questions.rounded_svms(step, is_turned, tick) for step in _STEPS])
        for is_turned in (False, True)
    )
    agreement, error = questions.rounded_svms(None, True, tick)
    title = f"rounding step ({PAIRS} pairs of labs, {TRIES} turns each)"
    x = Scale(title, (-0.01, 0.82), {step: f"{step:g}" for step in (0.1, 0.3, 0.5, 0.7)})
    upper, lower = (
        [
            target(x, ours, "our method, turned"),
            Series(
                _STEPS, [*along[:, at]], "run2", "SVM, along an axis", shape="square", dashed=True
            ),
            Series(_STEPS, [*turned[:, at]], "run1", "SVM, turned", shape="circle"),
        ]
        for at, ours in enumerate((agreement, error))
    )
    chart = TwoPanels(x, (share_scale("Labs agree"), upper), (share_scale("Error"), lower))
    return _figure(
        *chart.panels(),
        tall=1.25,
        one_decimal=f"{turned[_STEPS.index(0.1), 0]:.0%}",
        best=f"{turned[turned[:, 1] <= Settings.eps, 0].max():.0%}",
        agreement=percent(agreement),
    )


def _room(tick: Tick) -> Figure:
    labs = room(tick)
    together, largest = zip(*map(labs.groups, _ROOMS), strict=True)
    x = Scale("labs in the room", (1.8, 115), {size: str(size) for size in _ROOMS}, log=True)
    lines = {"how often all get one model": together, "share in the largest group": largest}
    return _figure(
        _two_lines(f"Measured on {LABS} labs under {SEEDS:,} seeds", x, lines),
        thirty=percent(together[-2]),
        hundred=percent(together[-1]),
        largest=percent(largest[-1]),
        error=percent(float(labs.errors.mean())),
    )


def _choose_seed(tick: Tick) -> Figure:
    labs = room(tick)
    worst = float(labs.errors.max())
    counts = np.bincount((labs.errors / _BIN).astype(int))
    (filled,) = np.nonzero(counts)
    feet = [((at + 0.05) * _BIN, 0.5) for at in filled]
    tops = [((at + 0.95) * _BIN, counts[at]) for at in filled]
    marks: list[Mark] = [
        Boxes("seeds", feet, tops, role="run1", fill=0.8),
        Points("worst", ((filled[-1] + 0.5) * _BIN, 2), role="bad", shape="diamond", size=2),
        Text("named", (worst, 4), "the worst seed", role="bad", bold=True, anchor="left"),
    ]
    ticks = {tenth / 10: f"{10 * tenth}%" for tenth in range(11)}
    histogram = Panel(
        "seeds",
        marks,
        (0, worst + 2 * _BIN),
        (0.5, 1.3 * SEEDS),
        title=f"One lab’s sample, under {SEEDS:,} seeds",
        x_axis=Axis("error of the model", ticks=ticks),
        y_axis=Axis("seeds", log=True, ticks={count: f"{count:,}" for count in (1, 10, 100, 1000)}),
    )
    followers = int(np.sum(labs.models[labs.errors.argmax(), 1:] == 0))
    numbers = {"seeds": f"{SEEDS:,}", "worst": percent(worst), "followers": followers}
    return _figure(histogram, tall=0.9, labs=LABS - 1, **numbers)


def _dimension(tick: Tick) -> Figure:
    counts = count_dimensions(tick=tick)
    return _figure(
        *dimension_chart(counts).panels(),
        tall=1.25,
        statement=counts.statement,
        error=percent(counts.projected[-1].error),
        plain_error=percent(counts.unprojected[-1].error),
    )


def _privacy(tick: Tick) -> Figure:
    averages, is_changed = questions.one_example_replaced(tick)
    rows = {}
    for tries, words in ((~is_changed, "the same model"), (is_changed, "the model gives it away")):
        seed, lab = np.argwhere(tries)[0]
        both = [_fingerprint(average, seed, tick) for average in averages[:, lab]]
        rows[f"{tries.sum():,} tries: {words}"] = both
    return _figure(
        _badge_rows("A lab’s model, before and after one of its examples is replaced", rows, True),
        tall=0.8,
        changed=is_changed.sum(),
        tries=f"{is_changed.size:,}",
    )


FIGURES = {
    "seed": _seed,
    "tolerance": _tolerance,
    "round-weights": _round_weights,
    "room": _room,
    "choose-seed": _choose_seed,
    "dimension": _dimension,
    "privacy": _privacy,
}
