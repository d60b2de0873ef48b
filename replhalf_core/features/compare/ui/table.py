"""The samples that each learner needs, as a table with bars, grouped by where it comes from."""

import math
from collections.abc import Sequence
from html import escape
from itertools import groupby

from replhalf_core.features.compare.computing.search import Result
from replhalf_core.features.compare.pictures.styles import ROLES, marker_of
from replhalf_core.runtime.formatting import percent, short_time

_HEADS = ("Learner", "Samples per lab", "(log scale)", "Agree", "Error", "Time")


def results_table(results: Sequence[Result], budget: int) -> str:
    bodies = []
    for group, members in groupby(results, key=lambda result: result.entry.group):
        colour = f"light-dark(var(--{ROLES[group]}-light), var(--{ROLES[group]}-dark))"
        head = f'<tr><th scope="rowgroup" colspan="{len(_HEADS)}">{escape(group.value)}</th></tr>'
        rows = "".join(_row(result, budget) for result in members)
        bodies.append(f'<tbody style="--group:{colour}">{head}{rows}</tbody>')
    heads = "".join(f'<th scope="col">{head}</th>' for head in _HEADS)
    return (
        '<table class="rh-results" aria-label="What each lab needs to keep the promise">'
        f"<thead><tr>{heads}</tr></thead>{''.join(bodies)}</table>"
    )


def _row(result: Result, budget: int) -> str:
    entry, count = result.entry, result.decisive if result.is_final else None
    cells = [f"<b>{result.samples_in_words}</b>" if count else result.samples_in_words, *[""] * 4]
    if count:
        share = math.log(max(count.samples, 1)) / math.log(budget)
        cells[1:] = [
            f'<span data-verdict="{count.verdict}" style="width:{share:.1%}"></span>',
            f"{count.agreement.value:.0%}",
            percent(count.error.value),
            short_time(result.timing.median) if result.timing else "–",
        ]
    cost = f" <em>{entry.cost}</em>" if entry.cost else ""
    return (
        f'<tr data-learner="{entry.name}"><th scope="row"><i aria-hidden="true">'
        f"{marker_of(entry).glyph}</i>{entry.title}{cost}</th>"
        f"{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
    )
