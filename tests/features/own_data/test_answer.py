from dataclasses import replace

import numpy as np
import pytest

from replhalf_core import ReplicableModel
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.answer import (
    answer_for,
    chance,
    frontier_of,
    model_of_table,
)
from replhalf_core.features.own_data.computing.baselines import how_they_compare, side_by_side
from replhalf_core.features.own_data.pictures.charts import trade_off_chart
from replhalf_core.learners.saved.record import Columns
from replhalf_core.learners.tuning.result import estimator_for


def table(rows, separation, share=0.5, seed=0):
    generator = np.random.default_rng(seed)
    labels = np.where(generator.random(rows) < share, 1, -1).astype(np.int8)
    features = generator.normal(size=(rows, 3)) + separation * labels[:, np.newaxis]
    return Table(features, labels, ("a", "b", "c"), ("no", "yes"), "rows.csv")


def frontier(rows):
    return frontier_of(rows, 0.05, 0.1, None)


@pytest.mark.parametrize(
    ("rows", "kind"),
    [(table(3000, 2), "yes"), (table(100, 0.8), "no"), (table(30, 5), "too few rows")],
)
def test_there_is_one_answer_and_the_rows_needed_agree_with_it(rows, kind):
    found = frontier(rows)
    assert answer_for(found, found.suggested, 0.1).kind == kind
    for index in range(len(found.points)):
        answer = answer_for(found, index, 0.1)
        assert ("would need" in answer.detail) == (answer.kind == "no")
        if answer.kind in ("yes", "no"):
            assert (found.rows_needed_at(index) <= found.rows) == (answer.kind == "yes")


def test_a_model_that_does_not_beat_the_commonest_class_never_gets_a_yes():
    found = frontier(table(3000, 0.05, share=0.03))
    assert {answer_for(found, n, 0.1).kind for n in range(len(found.points))} == {"useless"}


def test_a_coarse_point_is_not_called_a_plain_yes():
    found = frontier(table(100, 0.8))
    point = next(n for n, each in enumerate(found.points) if each.agreement >= 0.9)
    assert answer_for(found, point, 0.1).kind == "inaccurate"


def test_copies_do_not_count_as_rows():
    rows = table(100, 0.8)
    copied = replace(
        rows, features=np.tile(rows.features, (50, 1)), labels=np.tile(rows.labels, 50)
    )
    assert frontier(copied).rows == 100


def test_a_near_miss_does_not_read_as_the_goal():
    assert [chance(each) for each in (0.8996, 0.9, 0.9999, 0.004)] == [
        "89%",
        "90%",
        "99%",
        "under 1%",
    ]


def test_the_baselines_are_what_fresh_labs_find():
    rows = table(400, 0.8, share=0.3)
    found = frontier(rows)
    outcomes = side_by_side(rows, found, found.suggested)
    assert outcomes["commonest_class"].error == np.mean(rows.labels > 0)
    # The best possible error is 7.4%, and 400 rows tell an error to within 0.013.
    assert outcomes["svm"].error == pytest.approx(0.074, abs=3 * 0.013)
    assert 0 < outcomes["svm"].differing_predictions < outcomes["svm"].error

    point, test, shares = found.points[found.suggested], table(1000, 0.8, 0.3, seed=1).features, []
    columns = Columns(None, None, (-1, 1))
    for pair in range(150):
        labs = (table(400, 0.8, 0.3, seed=2 * pair + lab) for lab in (2, 3))
        models = (ReplicableModel(model_of_table(lab, point, pair, columns)) for lab in labs)
        shares.append(np.mean(np.not_equal(*(model.predict(test) for model in models))))
    tolerance = 3 * np.std(shares) * np.sqrt(1 / 150 + 1 / 600)
    assert outcomes["replicable"].differing_predictions == pytest.approx(
        np.mean(shares), abs=tolerance
    )
    worse = outcomes | {"replicable": replace(outcomes["replicable"], differing_predictions=0.5)}
    assert "more rows than with an ordinary SVM" in how_they_compare(worse)


@pytest.mark.filterwarnings("ignore::replhalf_core.SmallSampleWarning")
def test_the_model_on_the_page_is_the_estimators():
    rows = table(100, 0.8)
    for point in frontier(rows).points:
        record = model_of_table(rows, point, 5, Columns(None, None, (-1, 1)))
        estimator = estimator_for(point, None, 0.05).set_params(random_state=5)
        assert ReplicableModel(record).compare(estimator.fit(rows.features, rows.labels))


def test_the_chart_marks_the_picked_point_and_the_svm():
    found = frontier(table(100, 0.8))
    marks = {
        each.name: (each.x, each.y) for each in trade_off_chart(found, 2, 0.07, 0.9, "dark").data
    }
    assert marks["your model"] == ((found.points[2].error,), (found.points[2].agreement,))
    assert marks["ordinary SVM"] == ((0.07,), (0,))
