"""The overview picture: a pair's summary, which `player/js/overview.js` draws."""

import math
from typing import Any

import numpy as np

from replhalf_core.features.walkthrough.pictures.space import Space
from replhalf_core.measurement.trace import EarlyStop, Trace
from replhalf_core.mechanisms.rounding import GridRounding
from replhalf_core.player.deck import Frame, Panel, Step
from replhalf_core.player.marks import Overview
from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.formatting import counted, number

_POINTS, _SOLUTIONS, _MATRIX_ROWS, _COLUMNS = 40, 6, 14, 48


def listed(values: Floats) -> list[Any]:
    return list(np.round(np.asarray(values, dtype=float), 3).tolist())


def apart(first: Floats, second: Floats) -> float:
    return float(np.linalg.norm(first - second))


def typical_gap(trace: Trace) -> float:
    """The root mean square distance between two of the batches' solutions that the trace kept."""
    solutions = np.concatenate([run.record.solutions for run in trace.runs])
    return float(np.sqrt(2 * solutions.var(axis=0, ddof=1).sum()))


def pair_summary(trace: Trace) -> dict[str, Any]:
    """A `PairSummary`."""
    space, records = Space(trace), [run.record for run in trace.runs]
    points = [
        np.column_stack([space.view(shown.points[:_POINTS])[:, :2], shown.labels[:_POINTS]])
        for shown in space.samples
    ]
    reach = np.maximum(np.abs(np.concatenate(points)).max(axis=0), 1e-9)
    return {
        **rounding_summary(trace, trace.early_stops[-1]),
        "points": [listed(each / reach) for each in points],
        "solutions": [listed(record.solutions[:_SOLUTIONS, :_COLUMNS]) for record in records],
        "matrix": listed(trace.matrix_rows(min(_MATRIX_ROWS, trace.recipe.k))[:, :_COLUMNS]),
        "undersized": trace.experiment.is_undersized,
        "rounding": "grid" if isinstance(trace.recipe.rounding, GridRounding) else "codebook",
    }


def rounding_summary(trace: Trace, stop: EarlyStop) -> dict[str, Any]:
    """The parts of a `PairSummary` that depend on how many batches were averaged."""
    # Cut in proportion, so that the projected strip is as much shorter as it really is.
    share = min(1, _COLUMNS / trace.recipe.d)
    return {
        "batches": stop.batches,
        "averages": listed(stop.averages[:, :_COLUMNS]),
        "projected": listed(stop.projected[:, : math.ceil(share * trace.recipe.k)]),
        "vertices": stop.vertices.tolist(),
        "fingerprints": [model.fingerprint for model in stop.models],
        "gaps": {
            "solutions": typical_gap(trace),
            "averages": apart(*stop.averages),
            "projected": apart(*stop.projected),
            "rounded": apart(*stop.rounded),
        },
    }


def _frame(summary: dict[str, Any], shown: float, seconds: float) -> Frame:
    mark = Overview("overview", (0, 0), (1, 1), summary, shown=shown, grow=True)
    return Frame([Panel("overview", [mark], (0, 1), (0, 1), tall=1.35)], seconds, steady=True)


def _outcome(trace: Trace) -> str:
    if trace.agree:
        return "Rounding with shared randomness makes close identical."
    if trace.experiment.is_undersized:
        return "With less data than they need, they are not yet close enough to round alike."
    return "Here the rounding parted them, as it sometimes does."


def overview_step(trace: Trace) -> Step:
    """The whole picture, drawn from left to right."""
    caption = f"Each lab keeps its own data. Averaging brings the labs close. {_outcome(trace)}"
    return Step(caption, [_frame(pair_summary(trace), 1, 1.8)], id="overview")


def overview_steps(trace: Trace) -> list[Step]:
    """The picture in six steps, each adding a column. Their ids are the stages'."""
    summary = pair_summary(trace)
    gaps = {name: number(gap) for name, gap in summary["gaps"].items()}
    captions = {
        "samples": "Two labs each collect their own data. They share only a random seed.",
        "batches": f"Each lab fits a small model to {counted(trace.n_batches, 'batch', 'batches')} "
        f"of its data, one at a time. These are typically {gaps['solutions']} apart.",
        "average": f"Each lab averages its models. The averages are {gaps['averages']} apart.",
        "projection": "The seed draws one matrix, and both labs multiply their average by it.",
        "rounding": _outcome(trace),
        "verdict": "Equal numbers give the same model, and so the same badge."
        if trace.agree
        else "Different numbers give different models, and so different badges.",
    }
    return [
        Step(caption, [_frame(summary, (place + 1) / len(captions), 0.6)], id=id)
        for place, (id, caption) in enumerate(captions.items())
    ]
