"""The table of bounds, with its exponents set as mathematics so that a hall can read them."""

from dataclasses import replace
from html import escape

from replhalf_core.features.compare.pictures.published import ROWS, role_of
from replhalf_core.features.compare.pictures.slides import bounds_table_step
from replhalf_core.features.talk.computing.formulas import mathml
from replhalf_core.player.deck import Step

_HEADS = ("Learner", "From", "Samples, up to logarithms", "Time")


def typeset_bounds_step() -> Step:
    heads = "".join(f"<th>{head}</th>" for head in _HEADS)
    rows = "".join(
        f'<tr style="color: var(--rh-{role_of(row)})"><td>{escape(row.title)}</td>'
        f"<td>{escape(row.source)}</td><td>{mathml(row.bound.latex, display=False)}</td>"
        f"<td>{escape(row.time)}</td></tr>"
        for row in ROWS
    )
    table = f'<table class="rh-bounds"><tr>{heads}</tr>{rows}</table>'
    return replace(bounds_table_step(), frames=(), html=table)
