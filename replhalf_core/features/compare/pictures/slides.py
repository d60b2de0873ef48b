"""The comparison as steps of the player, for presenter mode and for talks."""

import math
from collections.abc import Sequence
from itertools import groupby

from replhalf_core.features.compare.computing import findings
from replhalf_core.features.compare.computing.comparison import Comparison
from replhalf_core.features.compare.computing.margins import MarginTimings
from replhalf_core.features.compare.computing.search import Result
from replhalf_core.features.compare.pictures.measured import counts_figure, margins_figure
from replhalf_core.features.compare.pictures.published import ROWS, role_of
from replhalf_core.features.compare.pictures.styles import ROLES
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.chart_panels import chart_panels
from replhalf_core.player.deck import Axis, Deck, Frame, Panel, Stage, Step
from replhalf_core.player.marks import Boxes, Mark, Segments, Text
from replhalf_core.runtime.formatting import big_number


def comparison_deck(comparison: Comparison) -> Deck | None:
    results, base = comparison.results, comparison.base
    if base is None:
        return None
    stages = [
        Stage("samples", "Samples", [samples_step(results, base)]),
        Stage("curves", "Agreement", [curves_step(results, base, comparison.budget)]),
        Stage("seconds", "Time", [margins_step(comparison.timings)]),
        Stage("bounds", "Theorems", [bounds_table_step(), bounds_step(base)]),
    ]
    return Deck("This paper against earlier work", stages)


def samples_step(results: Sequence[Result], base: Experiment) -> Step:
    """A bar for the samples that each learner needs, under its group's name."""
    marks: list[Mark] = []
    names, row, longest = {}, 0.0, 10
    for group, members in groupby(results, key=lambda result: result.entry.group):
        role = ROLES[group]
        marks.append(Text(group.name, (1, row), group.value, anchor="right", role=role, bold=True))
        for result in members:
            row -= 1
            entry, count = result.entry, result.decisive if result.is_final else None
            end = max(count.samples, 1) if count else 1
            names[row], longest = entry.title, max(longest, end)
            words = result.samples_in_words + (f", in {entry.cost}" if entry.cost else "")
            fill = 0.85 if result.needed else 0.25
            marks += [
                Boxes(entry.name, (1, row - 0.36), (end, row + 0.36), role=role, fill=fill),
                Text(f"samples {entry.name}", (end, row), words, anchor="right"),
            ]
        row -= 1.25
    axis = _samples_axis("samples that each lab needs, measured (log scale)", 10 * longest)
    view = (1, float(longest) ** 2.2), (row + 0.6, 0.6)
    panel = Panel("samples", marks, *view, x_axis=axis, y_axis=Axis(ticks=names))
    prose = [*findings.promise(base), *findings.remarks(results)]
    return Step(findings.headline(results), [Frame([panel])], prose=prose)


def curves_step(results: Sequence[Result], base: Experiment, budget: int) -> Step:
    panels = chart_panels(counts_figure(results, base, budget, "light"))
    return Step("The further left a curve rises, the fewer samples it needs.", [Frame(panels)])


def margins_step(timed: Sequence[MarginTimings]) -> Step:
    panels = chart_panels(margins_figure(timed, "light"))
    return Step(findings.margin_finding(timed), [Frame(panels)])


def bounds_table_step() -> Step:
    columns = {"Learner": 0.0, "From": 0.2, "Samples": 0.38, "Time": 0.68}
    marks: list[Mark] = [Segments("rule", (0, 0.5), (1, 0.5), role="muted", size=0.5)]
    marks += [Text(head, (x, 1), head, anchor="right", role="muted") for head, x in columns.items()]
    for at, row in enumerate(ROWS):
        cells = zip(
            columns.values(), (row.title, row.source, row.bound.text, row.time), strict=True
        )
        marks += [
            Text(f"{row.learner} {x}", (x, -at), words, anchor="right", role=role_of(row),
                 bold=words == row.bound.text, size=1.1 if words == row.bound.text else 0.95)
            for x, words in cells
        ]  # fmt: skip
    title = "Published bounds, without constants and logarithms"
    return Step(
        "This paper's bounds have no dimension d in them, and smaller powers of 1/ε and 1/τ.",
        [Frame([Panel("bounds table", marks, (0, 1), (0.5 - len(ROWS), 1.5), title=title)])],
        prose=[
            "d is the dimension, τ the margin, ε the error allowed and ρ the disagreement allowed.",
            "Earlier work is Impagliazzo, Lei, Pitassi and Sorrell, 2022.",
        ],
    )


def bounds_step(base: Experiment) -> Step:
    values = [findings.bound_at(row, base) for row in ROWS]
    marks: list[Mark] = []
    for at, (row, value) in enumerate(zip(ROWS, values, strict=True)):
        words = f"{row.title} ({row.source}): {big_number(value)}"
        marks += [
            Boxes(row.learner, (1, -at - 0.42), (value, -at), role=role_of(row), fill=0.8),
            Text(f"{row.learner} words", (1, 0.25 - at), words, anchor="right"),
        ]
    axis = _samples_axis("samples by the bound, without constants and logarithms", max(values))
    panel = Panel("bounds", marks, (1, 2 * max(values)), (0.4 - len(ROWS), 0.6), x_axis=axis)
    return Step(findings.price_of_replicability(base), [Frame([panel])])


def _samples_axis(label: str, most: float) -> Axis:
    """Logarithmic, with a few ticks that read as the bars' own labels do."""
    decades = int(math.log10(most))
    powers = range(0, decades + 1, 2 if decades < 10 else 3 * math.ceil(decades / 18))
    return Axis(label, log=True, ticks={10.0**power: big_number(10**power) for power in powers})
