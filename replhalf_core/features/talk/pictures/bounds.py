"""The table of bounds, with its exponents set as mathematics so that a hall can read them."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from replhalf_core.features.compare.pictures.published import ROWS
from replhalf_core.features.compare.pictures.slides import bounds_table_step
from replhalf_core.learners.bounds import Published
from replhalf_core.player.deck import Step
from replhalf_core.player.formulas import typeset
from replhalf_core.runtime.errors import InputError

_HEADS = ("Learner", "From", "Samples, up to logarithms", "Time")


def _row(row: Published) -> str:
    bound = typeset(row.bound.latex, display=False).replace('">d</span>', ' rh-dimension">d</span>')
    cells = (escape(row.title), escape(row.source), bound, escape(row.time))
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def typeset_bounds_step(learners: Sequence[str] | None) -> Step:
    rows = {row.learner: row for row in ROWS}
    if set(learners or ()) - rows.keys():
        raise InputError(f"only some learners have a bound. Use any of {', '.join(rows)}.")
    heads = "".join(f"<th>{head}</th>" for head in _HEADS)
    body = "".join(_row(rows[name]) for name in learners or rows)
    table = f'<table class="rh-bounds"><tr>{heads}</tr>{body}</table>'
    return replace(bounds_table_step(), frames=(), html=table)
