"""What `measure` says about a file."""

from typing import Any

from replhalf_core.cli.terminal import sample_bar
from replhalf_core.features.own_data.computing.two_labs import (
    count_halves,
    has_recipe,
    rows_needed,
    rows_to_split,
)
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.runtime.formatting import counted


def own_data_report(experiment: Experiment) -> dict[str, Any]:
    """The keys that `measure` adds for a file. The last two are None for other learners."""
    table = experiment.settings.table
    assert table is not None
    report: dict[str, Any] = {
        "rows": len(table.labels),
        "features": list(table.feature_names),
        "classes": list(table.class_names),
        "notes": list(table.notes),
        "halves": None,
        "predicted_rows_needed": None,
    }
    if has_recipe(experiment):
        with sample_bar(rows_to_split(experiment)) as tick:
            halves = count_halves(experiment, tick)
        report["halves"] = {
            "rows_each": halves.rows_each,
            "agreement": halves.agreement,
            "error": halves.error,
            "splits": len(halves.matches),
            "draws_per_split": halves.draws_per_split,
        }
        report["predicted_rows_needed"] = rows_needed(experiment)
    return report


def own_data_lines(report: dict[str, Any]) -> dict[str, str]:
    """`own_data_report` in words, by heading."""
    halves = report["halves"]
    if halves is None:
        return {}
    return {
        "Real halves": (
            f"agreement {halves['agreement']:.3f} and error {halves['error']:.3f}, counted on "
            f"disjoint halves of {halves['rows_each']:,} rows, split "
            f"{counted(halves['splits'], 'way')}. Splits of one file are not independent samples."
        ),
        "Rows needed": (
            f"about {report['predicted_rows_needed']:,} in each lab for 1 − ρ (predicted). "
            f"Resampling does not show that two labs with {report['rows']:,} rows would agree."
        ),
    }
