"""The comparison as steps of the player, for presenter mode and for talks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from replhalf_core.features.compare.computing import findings
from replhalf_core.features.compare.computing.comparison import Comparison
from replhalf_core.features.compare.computing.search import Result
from replhalf_core.features.compare.pictures.measured import counts_chart, margins_chart
from replhalf_core.features.compare.pictures.styles import ROLES
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player import bounds
from replhalf_core.player.deck import Axis, Deck, Frame, Panel, Stage, Step
from replhalf_core.player.marks import Boxes, Mark, Text


def comparison_deck(comparison: Comparison) -> Deck:
    results, base, timed = comparison.results, comparison.base, comparison.timings
    seconds = Step(findings.margin_finding(timed), [Frame(margins_chart(timed).panels())])
    theorems = [bounds.bounds_table_step(), bounds.bounds_step(bounds.problem_of(base))]
    stages = [
        Stage("samples", "Samples", [replace(samples_step(results, base), prose=())]),
        Stage("curves", "Agreement", [curves_step(results, base, comparison.budget)]),
        Stage("seconds", "Time", [seconds]),
        Stage("bounds", "Theorems", theorems),
    ]
    return Deck("This paper against earlier work", stages)


def samples_step(results: Sequence[Result], base: Experiment) -> Step:
    """A bar for the samples that were enough for each learner, under its group's name."""
    marks: list[Mark] = []
    names, row, longest = {}, 0.0, 10
    for group, members in groupby(results, key=lambda result: result.entry.group):
        role = ROLES[group]
        marks.append(Text(group.name, (1, row), group.value, anchor="right", role=role, bold=True))
        for result in members:
            row -= 1
            entry, count = result.entry, result.decisive
            end = max(count.samples, 1) if count else 1
            names[row], longest = entry.title, max(longest, end)
            words = result.samples_in_words + (f", in {entry.cost}" if entry.cost else "")
            fill = 0.85 if result.enough else 0.25
            marks += [
                Boxes(entry.name, (1, row - 0.36), (end, row + 0.36), role=role, fill=fill),
                Text(f"samples {entry.name}", (end, row), words, anchor="right"),
            ]
        row -= 1.25
    axis = bounds.samples_axis("samples a lab that were enough, measured (log scale)", 10 * longest)
    view = (1, float(longest) ** 2.2), (row + 0.6, 0.6)
    d, tau, _, rho = bounds.problem_of(base)
    title = f"For {1 - rho:.0%} agreement and accurate models, at d = {d:,} and τ = {tau:g}"
    panel = Panel("samples", marks, *view, title=title, x_axis=axis, y_axis=Axis(ticks=names))
    prose = [*findings.promise(base), *findings.remarks(results)]
    return Step(findings.headline(results), [Frame([panel])], prose=prose)


def curves_step(results: Sequence[Result], base: Experiment, budget: int) -> Step:
    panels = counts_chart(results, base, budget).panels()
    return Step("The further left a curve rises, the fewer samples it needs.", [Frame(panels)])
