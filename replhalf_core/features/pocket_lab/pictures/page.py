"""The pocket lab as one file: its page, its two scripts and its plans."""

import json
from pathlib import Path
from string import Template
from typing import Any

from replhalf_core.features.pocket_lab.computing import plans
from replhalf_core.features.pocket_lab.computing.plans import PlanTable
from replhalf_core.learners.averaging.learner import AveragingPlan
from replhalf_core.learners.averaging.steps import WITHOUT
from replhalf_core.measurement.settings import PAIR, SETTINGS
from replhalf_core.player.page import bundle, player_css
from replhalf_core.player.palette import PALETTE

_HERE = Path(__file__).parent
_OPENING = ("d", "tau", "eps", "rho", "seed", "data-seed", "noise", "drift", "turn")
_IN_LINKS = (
    *(SETTINGS[name] for name in (*_OPENING, "L", "k", "batches", "batch-size", "samples")),
    PAIR,
)


def lab_html(table: PlanTable, *, app: str | None = None) -> str:
    """`app` is the full app's address, for settings that a phone cannot run."""
    return Template(_text("lab.html")).substitute(
        css=styles("lab.css") + player_css(),
        carried=json.dumps(_carried(table, app), separators=(",", ":")),
        worker=f'"use strict";\n{bundle("lab_worker")}',
        script=bundle("lab"),
    )


def styles(name: str) -> str:
    """A page's own styles, after the colours and the styles that all pages share."""
    light, dark = (
        "".join(f"--{role}:{colour};" for role, colour in PALETTE[theme].items())
        for theme in PALETTE
    )
    colours = f":root{{{light}}}@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}}}"
    return "\n".join([colours, _text("base.css"), _text(name)])


def _text(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")


def _carried(table: PlanTable, app: str | None) -> dict[str, Any]:
    """`Carried`, of js/page/link.js."""
    limits = {
        each.name: {
            "low": each.low,
            "high": each.high,
            "isWhole": each.kind is int,
            "allowed": each.allowed,
        }
        for each in _IN_LINKS
    }
    return {
        "limits": limits,
        "opening": {name: getattr(table.opening, SETTINGS[name].attribute) for name in _OPENING},
        "openingPlan": _row(table.opening_plan),
        "data": table.opening.data,
        "stops": table.stops,
        "plans": [_row(plan) for plan in table.plans],
        "fixed": plans.FIXED,
        "omissions": WITHOUT,
        "reach": {
            "work": plans.MOST_WORK,
            "batchNumbers": plans.MOST_BATCH_NUMBERS,
            "pointOverhead": plans.POINT_OVERHEAD,
        },
        "app": app,
        "palette": PALETTE,
    }


def _row(plan: AveragingPlan) -> list[float]:
    return [plan.n_batches, plan.recipe.batch_size, plan.recipe.k, plan.recipe.grid.L]
