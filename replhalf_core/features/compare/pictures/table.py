"""The samples that were enough for each learner, as a table with bars, grouped by origin."""

import math
from collections.abc import Sequence
from html import escape
from itertools import groupby

from replhalf_core.features.compare.computing.search import Result
from replhalf_core.features.compare.pictures.styles import ROLES
from replhalf_core.runtime.formatting import big_number, percent, short_time

_HEADS = ("Learner", "Too few", "Enough samples", "(log scale)", "Agree", "Error", "Time")


def results_table(results: Sequence[Result], budget: int) -> str:
    bodies = []
    for group, members in groupby(results, key=lambda result: result.entry.group):
        head = f'<tr><th scope="rowgroup" colspan="{len(_HEADS)}">{escape(group.value)}</th></tr>'
        rows = "".join(_row(result, budget) for result in members)
        bodies.append(f'<tbody style="--group:var(--rh-{ROLES[group]})">{head}{rows}</tbody>')
    heads = "".join(f'<th scope="col">{head}</th>' for head in _HEADS)
    return (
        '<table class="rh-results" aria-label="Samples with which each lab keeps the promise">'
        f"<thead><tr>{heads}</tr></thead>{''.join(bodies)}</table>"
    )


def _row(result: Result, budget: int) -> str:
    entry, count = result.entry, result.decisive
    cells = ["", result.samples_in_words, *[""] * 4]
    if count:
        share = math.log(max(count.samples, 1)) / math.log(budget)
        cells = [
            big_number(result.too_few.samples) if result.too_few and count.samples else "–",
            f"<b>{result.samples_in_words}</b>",
            f'<span data-verdict="{count.verdict}" style="width:{share:.1%}"></span>',
            f"{count.agreement.value:.0%}",
            percent(count.error.value),
            short_time(result.timing.median) if result.timing else "–",
        ]
    cost = f" <small>({entry.cost})</small>" if entry.cost else ""
    return (
        f'<tr data-learner="{entry.name}"><th scope="row">{entry.title}{cost}</th>'
        f"{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
    )
