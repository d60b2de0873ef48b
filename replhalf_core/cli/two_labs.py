"""What `measure` says about a file."""

import argparse
import csv
from dataclasses import asdict
from typing import Any

from replhalf_core.cli.terminal import sample_bar
from replhalf_core.features.own_data.computing import two_labs
from replhalf_core.features.own_data.computing.answer import (
    answer_for,
    chance,
    frontier_of,
    model_of_table,
)
from replhalf_core.features.own_data.computing.baselines import (
    Outcome,
    how_they_compare,
    side_by_side,
)
from replhalf_core.learners.averaging.learner import AVERAGING
from replhalf_core.learners.saved.model import ReplicableModel
from replhalf_core.learners.saved.record import Columns, Record
from replhalf_core.learners.tuning.result import checked_point, described, estimator_for
from replhalf_core.measurement.experiment import Experiment
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import counted, percent

_MODELS = {"replicable": "ours", "svm": "ordinary SVM", "commonest_class": "commonest class"}


def two_labs_report(settings: Settings, arguments: argparse.Namespace) -> dict[str, Any]:
    """The trade-off for labs with as many rows as the file, and all about one point on it."""
    table = settings.table
    assert table is not None
    rounding = settings.rounding if arguments.rounding else None
    with sample_bar(0) as tick:
        frontier = frontier_of(table, settings.eps, settings.rho, rounding, tick)
        asked = frontier.suggested if arguments.point is None else arguments.point
        index = checked_point(asked, frontier)
        point, outcomes = frontier.points[index], side_by_side(table, frontier, index, tick)
        check = two_labs.check_by_counting(settings, rounding, point.error, tick)
        if arguments.save_model:
            is_one_class = len(next(csv.reader([" ".join((arguments.classes or "").split())]))) == 1
            columns = Columns(
                table.feature_names, table.label_name, table.class_names, is_one_class
            )
            _save(model_of_table(table, point, settings.seed, columns, tick), arguments.save_model)
    answer = answer_for(frontier, index, settings.rho)
    estimator = estimator_for(point, table.feature_names, settings.eps)
    return {
        "rows_each": frontier.rows,
        "answer": answer.kind,
        "message": f"{answer.headline} {answer.detail}",
        "frontier": [described(each) for each in frontier.points],
        "suggested_point": frontier.suggested,
        "point": index,
        "rows_needed": frontier.rows_needed_at(index),
        "estimator": estimator.get_params() | {"random_state": settings.seed},
        "predicted": {name: asdict(outcome) for name, outcome in outcomes.items()},
        "check": check
        and {
            "pilot_rows": check.pilot_rows,
            "predicted_agreement": check.predicted.agreement,
            "predicted_error": check.predicted.error,
            **_halves(check.counted),
        },
    }


def _save(record: Record, path: str) -> None:
    try:
        ReplicableModel(record).save(path)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror}. Name another file.") from None


def table_report(experiment: Experiment) -> dict[str, Any]:
    """The last two are for the experiment's own plan, and None for other learners."""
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
    if experiment.learner.name in AVERAGING:
        with sample_bar(0) as tick:
            report["halves"] = _halves(two_labs.count_halves(experiment, tick))
        report["predicted_rows_needed"] = two_labs.rows_needed(experiment)
    return report


def _halves(halves: two_labs.Halves) -> dict[str, Any]:
    return {
        "rows_each": halves.rows_each,
        "agreement": halves.agreement,
        "error": halves.error,
        "splits": len(halves.matches),
        "draws_per_split": halves.draws_per_split,
    }


def table_lines(report: dict[str, Any]) -> dict[str, str]:
    """`table_report` in words, by heading."""
    halves = report["halves"]
    if halves is None:
        return {}
    return {
        "Real halves": f"with that plan, agreement {halves['agreement']:.3f} and error "
        f"{halves['error']:.3f}, counted on disjoint halves of {halves['rows_each']:,} rows, split "
        f"{counted(halves['splits'], 'way')}. Splits of one file are not independent samples."
    }


def two_labs_text(report: dict[str, Any]) -> str:
    outcomes = {name: Outcome(**each) for name, each in report["predicted"].items()}
    lines = [
        "Would another lab with as many rows get your model?",
        report["message"],
        "",
        f"  {'predicted':<16}{'identical':>10}{'predictions differ':>20}{'error':>8}",
        *(
            f"  {_MODELS[name]:<16}{chance(each.agreement):>10}"
            f"{percent(each.differing_predictions):>20}{each.error:>8.1%}"
            for name, each in outcomes.items()
        ),
        how_they_compare(outcomes),
        "",
        "The trade-off (predicted). --point N picks, and --save-model FILE writes that model:",
        f"  {'point':>5}{'error':>8}{'identical':>11}  rounding",
        *(
            f"{'>' if index == report['point'] else ' '} {index:>5}{each['error']:>8.1%}"
            f"{chance(each['agreement']):>11}  {each['rounding']}"
            for index, each in enumerate(report["frontier"])
        ),
    ]
    if check := report["check"]:
        lines.append(
            f"\nA check on smaller labs: settings from {check['pilot_rows']:,} rows predicted "
            f"{chance(check['predicted_agreement'])} identical and {check['predicted_error']:.1%} "
            f"error for {check['rows_each']:,} rows each. Halves of the other rows, counted, gave "
            f"{chance(check['agreement'])} and {check['error']:.1%}."
        )
    lines.append("\nWith the paper's own plan, on as many resamples of the file as that needs:")
    return "\n".join(lines)
