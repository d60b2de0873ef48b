"""What `measure` says about a file: would another lab with as many rows get its model?"""

import argparse
import sys
from dataclasses import asdict
from typing import Any

from replhalf_core.cli.terminal import sample_bar
from replhalf_core.features.own_data.computing.answer import Question, frontier_of, own_model
from replhalf_core.features.own_data.computing.baselines import (
    Outcome,
    how_they_compare,
    ordinary_svm,
    our_outcome,
    side_by_side,
)
from replhalf_core.features.own_data.computing.check import check_by_counting
from replhalf_core.learners.saved.model import ReplicableModel
from replhalf_core.learners.tuning.answer import answer_for, chance
from replhalf_core.learners.tuning.result import checked_point, described, estimator_for
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import percent

_MODELS = {"replicable": "ours", "svm": "ordinary SVM", "commonest_class": "commonest class"}


def two_labs_report(settings: Settings, arguments: argparse.Namespace) -> dict[str, Any]:
    """The trade-off for labs with as many rows as the file, and all about one point on it."""
    table = settings.table
    assert table is not None
    rounding = settings.rounding if arguments.rounding else None
    question = Question(table, settings.eps, settings.rho, rounding)
    with sample_bar(0) as tick:
        frontier = frontier_of(question, tick)
        asked = frontier.suggested if arguments.point is None else arguments.point
        index = checked_point(asked, frontier)
        point, answer = frontier.points[index], answer_for(frontier, index)
        model = own_model(table, frontier, index, settings.seed, tick)
        if arguments.save_model and not model.is_offered:
            reason = f"{answer.message} " if answer.kind == "useless" else ""
            raise InputError(f"{arguments.save_model} was not written. {reason}{model.message}")
        ours, svm = our_outcome(table, point, tick), ordinary_svm(table, tick)
        check = check_by_counting(question, point.error, settings.seed, settings.data_seed, tick)
    published = ReplicableModel(model.record)
    if arguments.save_model:
        published.save(arguments.save_model)
        wrote = f"Wrote the model {published.fingerprint} to {arguments.save_model}."
        print(wrote, model.record.columns.words_held, file=sys.stderr)
    estimator = estimator_for(point, table.feature_names, settings.eps)
    offered = {"fingerprint": published.fingerprint, "error": model.error}
    return {
        "rows_each": frontier.rows,
        "answer": answer.kind,
        "message": f"{answer.message} {model.message}",
        "rows_needed": answer.rows_needed,
        "model": offered if model.is_offered else None,
        "frontier": [described(each) for each in frontier.points],
        "suggested_point": frontier.suggested,
        "point": index,
        "estimator": estimator.get_params() | {"random_state": settings.seed},
        "predicted": {
            name: asdict(each) for name, each in side_by_side(ours, svm, frontier).items()
        },
        "check": check and {name: each for name, each in vars(check).items() if name != "matches"},
    }


def two_labs_text(report: dict[str, Any]) -> str:
    lines = ["Would another lab with as many rows get your model?", report["message"]]
    # Where no point is useful, figures of agreement would only mislead.
    if report["answer"] == "useless" and report["point"] == report["suggested_point"]:
        return "\n".join(lines)
    if check := report["check"]:
        lines.append(
            f"\nA check on smaller labs: settings from {check['pilot_rows']:,} rows predicted "
            f"{chance(check['predicted_agreement'])} identical and {check['predicted_error']:.1%} "
            f"error for {check['rows_each']:,} rows each. Halves of the other rows, counted, gave "
            f"{chance(check['agreement'])} and {check['error']:.1%}."
        )
    outcomes = {name: Outcome(**each) for name, each in report["predicted"].items()}
    lines += [
        f"\n  {'predicted':<16}{'identical':>10}{'predictions differ':>20}{'mean error':>12}",
        *(
            f"  {_MODELS[name]:<16}{chance(each.agreement):>10}"
            f"{percent(each.differing_predictions):>20}{each.error:>12.1%}"
            for name, each in outcomes.items()
        ),
        how_they_compare(outcomes),
        "\nOther roundings, predicted. --point N picks one, and --save-model FILE saves it:",
        f"  {'point':>5}{'mean error':>12}{'identical':>11}  rounding",
        *(
            f"{'>' if index == report['point'] else ' '} {index:>5}{each['error']:>12.1%}"
            f"{chance(each['agreement']):>11}  {each['rounding']}"
            for index, each in enumerate(report["frontier"])
        ),
    ]
    return "\n".join(lines)
