"""The published bounds, as a table and as bars, for Compare, the lesson and talks."""

import math
from collections.abc import Sequence
from html import escape

from replhalf_core.learners.bounds import BOUNDS, ROWS, Published
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.player.deck import Axis, Frame, Panel, Step
from replhalf_core.player.marks import Boxes, Mark, Text
from replhalf_core.player.palette import Role
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number

#: d, τ, ε and ρ.
Problem = tuple[int, float, float, float]

HEADLINE = "This paper's bounds have no dimension d in them, and smaller powers of 1/ε and 1/τ."
_KEY = (
    "τ: margin. ε: error. ρ: disagreement. Proper: the output is one halfspace, not a vote of "
    "many. Earlier work: Impagliazzo et al., 2022."
)
_HEADS = ("Learner", "From", "Samples, up to logarithms", "Time", "Proper")
_PROPER = {True: "yes", False: "no", None: "–"}
_ROLES: dict[str, Role] = {"earlier work": "run2", "this paper": "run1", "classical": "muted"}
# The table carries its own look, because it is shown in pages, slides and files.
_STYLE = """<style>
.rh-bounds { max-width: 100%; overflow-x: auto; }
.rh-bounds table { width: 100%; border-collapse: collapse; font-size: 0.9em; }
.rh-bounds caption { caption-side: bottom; padding: 0.4em; font-size: 0.85em; text-align: left; }
.rh-bounds :is(th, td) { padding: 0.2em 0.45em; border-bottom: 1px solid #8886; text-align: left; }
.rh-bounds td:nth-child(3) { font-size: 1.25em; white-space: nowrap; }
.rh-bounds th { padding-right: 1em; vertical-align: bottom; }
.rh-bounds b { color: var(--rh-run2); }
@media (max-width: 600px) { .rh-bounds table { font-size: 0.7em; } }
</style>"""


def bounds_table(learners: Sequence[str] | None = None) -> str:
    """HTML that needs no style sheet and no font."""
    heads = "".join(f"<th>{head}</th>" for head in _HEADS)
    body = "".join(map(_table_row, _rows(learners)))
    table = f"<table><caption>{_KEY}</caption><tr>{heads}</tr>{body}</table>"
    return f'<div class="rh-bounds">{_STYLE}{table}</div>'


def bounds_table_step(learners: Sequence[str] | None = None) -> Step:
    return Step(HEADLINE, html=bounds_table(learners))


def bounds_step(problem: Problem, learners: Sequence[str] | None = None) -> Step:
    """The bounds as bars."""
    rows, longest = _rows(learners), 0.0
    marks: list[Mark] = []
    for at, row in enumerate(rows):
        value, role = row.bound.samples(*problem), _ROLES[row.source]
        words = f"{row.title} ({row.source}): {big_number(value)}"
        words += f", in time {row.time}" * ("exponential" in row.time)
        longest = max(longest, 2 * value)
        marks += [
            Boxes(row.learner, (1, -at - 0.42), (value, -at), role=role, fill=0.8),
            Text(f"{row.learner} words", (1, 0.25 - at), words, anchor="right"),
        ]
    title = "Bounds at d = {:,}, τ = {:g}, ε = {:g}, ρ = {:g}".format(*problem)
    axis = samples_axis("samples, without constants and logarithms", longest)
    view = (1, longest), (0.4 - len(rows), 0.6)
    panel = Panel("bounds", marks, *view, title=title, x_axis=axis)
    return Step(price_of_replicability(problem), [Frame([panel])])


def problem_of(experiment: Experiment) -> Problem:
    population, settings = experiment.population, experiment.settings
    return population.d, population.tau, settings.eps, settings.rho


def price_of_replicability(problem: Problem) -> str:
    *replicable, ordinary = ROWS
    best = min(replicable, key=lambda row: row.bound.samples(*problem))
    ratio = best.bound.samples(*problem) / ordinary.bound.samples(*problem)
    return (
        f"By the lowest bound here ({best.title}), replicability costs at most "
        f"{big_number(ratio)} times the samples of ordinary learning."
    )


def samples_axis(label: str, most: float) -> Axis:
    """Logarithmic, with a few ticks that read as the bars' own labels do."""
    decades = int(math.log10(most))
    powers = range(0, decades + 1, 2 if decades < 10 else 3 * math.ceil(decades / 15))
    ticks = {10.0**power: big_number(10**power).removeprefix("1.0 × ") for power in powers}
    return Axis(label, log=True, ticks=ticks)


def _rows(learners: Sequence[str] | None) -> list[Published]:
    if set(learners or ()) - BOUNDS.keys():
        raise InputError(f"only some learners have a bound. Use any of {', '.join(BOUNDS)}.")
    rows = {row.learner: row for row in ROWS}
    return [rows[name] for name in learners or rows]


def _table_row(row: Published) -> str:
    cells = (escape(row.title), row.source, row.bound.html, row.time, _PROPER[row.proper])
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
