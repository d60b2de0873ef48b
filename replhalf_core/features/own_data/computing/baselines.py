"""Our model beside an ordinary SVM, for two labs that are simulated by resampling a table."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from replhalf_core.data.table import Table
from replhalf_core.learners.row_checks import first_copies
from replhalf_core.learners.row_fit import average_rows
from replhalf_core.learners.tuning.frontier import Frontier, Point
from replhalf_core.mechanisms.streams import (
    key_of,
    numbered,
    permutation,
    shared_randomness,
    uniform,
)
from replhalf_core.runtime.arrays import Bools, Ints
from replhalf_core.runtime.formatting import percent
from replhalf_core.runtime.workers import Tick, no_tick, on_pool

_FOLDS, _MOST_PAIRS, _MOST_TEST_ROWS, _DRAWS = 5, 20, 2000, 30
# How many of the table's numbers all the pairs together may hold, on one side.
_NUMBERS = 1_000_000


@dataclass(frozen=True)
class Outcome:
    """All predicted, for two labs."""

    #: The chance of the identical model.
    agreement: float
    error: float
    #: The share of new rows that the two labs' models put in different classes.
    differing_predictions: float


def side_by_side(ours: Outcome, svm: Outcome, frontier: Frontier) -> dict[str, Outcome]:
    commonest = Outcome(1.0, frontier.commonest_error, 0.0)
    return {"replicable": ours, "svm": svm, "commonest_class": commonest}


def how_they_compare(outcomes: dict[str, Outcome]) -> str:
    ours, svm = (outcomes[name].differing_predictions for name in ("replicable", "svm"))
    if percent(ours) == percent(svm):
        return "Two labs disagree on about as many rows as with an ordinary SVM."
    if ours < svm:
        return "Two labs disagree on fewer rows than with an ordinary SVM."
    return (
        "Two labs disagree on more rows than with an ordinary SVM: when rounded models are not "
        "identical, they are far apart."
    )


@dataclass(frozen=True)
class _Pair:
    #: Both labs are drawn with replacement from `rest`, which holds no test row.
    test: Ints
    rest: Ints
    labs: Ints


def _pairs(table: Table) -> list[_Pair]:
    rows = first_copies(table.features)
    rows = rows[permutation(key_of("baselines"), len(rows))]
    folds, found = min(_FOLDS, len(rows)), []
    for pair in range(int(np.clip(_NUMBERS / table.features.size, 1, _MOST_PAIRS))):
        held_out = np.arange(pair % folds, len(rows), folds)[:_MOST_TEST_ROWS]
        rest = np.delete(rows, held_out)
        draws = uniform(numbered(key_of("baselines", pair), 2), len(rows))
        found.append(_Pair(rows[held_out], rest, rest[(draws * len(rest)).astype(np.intp)]))
    return found


def our_outcome(table: Table, point: Point, tick: Tick = no_tick) -> Outcome:
    signed, recipe, shares = point.spec(0).signed(table.features, table.labels), point.recipe, []
    for number, pair in enumerate(_pairs(table)):
        xi = shared_randomness(0, number, _DRAWS)
        models = (recipe.decide(average_rows(signed, lab, recipe, tick), xi) for lab in pair.labs)
        first, second = (signed[pair.test] @ model.weights.T > 0 for model in models)
        shares.append(np.mean(first != second))
    return Outcome(point.agreement, point.error, float(np.mean(shares)))


def ordinary_svm(table: Table, tick: Tick = no_tick) -> Outcome:
    def predict(rows: Ints, test: Ints) -> Bools:
        def fit() -> Bools:
            labels = table.labels[rows]
            if (labels == labels[0]).all():
                return np.full(len(test), labels[0] > 0)
            svm = make_pipeline(StandardScaler(), LinearSVC(dual=False))
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm.fit(table.features[rows], labels)
            return np.asarray(svm.predict(table.features[test]) > 0)

        return on_pool(fit, tick)

    pairs = _pairs(table)
    # A resample lacks a third of the rows, so the error comes from fits to all of them.
    wrong = [
        predict(each.rest, each.test) != (table.labels[each.test] > 0) for each in pairs[:_FOLDS]
    ]
    apart = [predict(each.labs[0], each.test) != predict(each.labs[1], each.test) for each in pairs]
    # Its weights are real numbers that move with every row.
    return Outcome(0.0, float(np.concatenate(wrong).mean()), float(np.concatenate(apart).mean()))
