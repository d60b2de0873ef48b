"""One row of a sweep. It holds no timing, so it is the same wherever it is counted."""

from importlib.metadata import version
from typing import Any
from urllib.parse import urlencode

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.sweep.grid import GridPoint
from replhalf_core.measurement.count import Measurement, count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.reports import PLAN_KEYS, measurement_report
from replhalf_core.measurement.settings import SETTINGS
from replhalf_core.measurement.waiting import longest_seconds
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number, duration
from replhalf_core.runtime.workers import Tick, no_tick

FORMAT_COLUMN, FORMAT = "replhalf_sweep_format", "3"
COUNTED, REFUSED = "counted", "refused"
# fmt: off
#: `status` is last, so a line that ends with one is whole.
COLUMNS = (
    FORMAT_COLUMN, "learner", "rounding", "data", "table", "classes", "jitter", "d", "tau", "eps",
    "rho", "L", "blocks", "codebook_size", "k", "batches", "batch_size", "samples", "seed",
    "data_seed", "without", "noise", "drift", "turn", "samples_per_run",
    "agreement", "agreement_low", "agreement_high", "predicted_agreement", "error",
    "share_within_eps", "best_linear_error", "promise_kept", "verdict", "pairs", "draws_per_pair",
    "theorem_samples", "tuning", "note", "asked", "version", "status",
)
# fmt: on


def count_row(point: GridPoint, tick: Tick = no_tick) -> dict[str, Any]:
    """Count one point. A setting that its learner refuses gets a row that says why."""
    settings = point.settings
    row = {each.attribute: getattr(settings, each.attribute) for each in SETTINGS.values()}
    row |= {FORMAT_COLUMN: FORMAT, "asked": urlencode(point.asked), "version": version("replhalf")}
    if settings.data == OWN and settings.table is not None:
        row |= {"table": settings.table.name, "classes": ",".join(settings.table.class_names)}
    try:
        row |= _results(_count(point, tick))
    except InputError as refusal:
        row |= {"status": REFUSED, "note": str(refusal)}
    return {column: row.get(column) for column in COLUMNS}


def _count(point: GridPoint, tick: Tick) -> Measurement:
    experiment = prepare(point.settings, tick)
    plan = experiment.plan
    if plan.seconds > longest_seconds(experiment):
        raise InputError(
            f"One run needs {big_number(plan.samples)} samples, and about "
            f"{duration(plan.seconds)} of one core. Raise tau, eps or rho, or set fewer samples."
        )
    return count_agreement(experiment, point.pairs, tick=tick)


def _results(measurement: Measurement) -> dict[str, Any]:
    report, plan = measurement_report(measurement, 0.0), measurement.experiment.plan
    return {
        **report,
        **report["plan"],
        "batches": report["plan"]["n_batches"],
        "tuning": urlencode(
            {name: plan.parameters[name] for name in plan.parameters if name not in PLAN_KEYS}
        ),
        "note": " ".join(filter(None, (*measurement.experiment.warnings, report["caveat"]))),
        "status": COUNTED,
    }
