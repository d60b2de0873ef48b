from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from replhalf_core import ReplicableModel, read_table, tune
from replhalf_core.data.table import Table
from replhalf_core.features.own_data.computing.answer import Question, frontier_of, own_model
from replhalf_core.features.own_data.computing.baselines import (
    how_they_compare,
    ordinary_svm,
    our_outcome,
    side_by_side,
)
from replhalf_core.features.own_data.computing.check import check_by_counting
from replhalf_core.features.own_data.pictures.charts import trade_off_chart
from replhalf_core.learners.row_checks import giveaway
from replhalf_core.learners.tuning.answer import answer_for, chance
from replhalf_core.learners.tuning.result import estimator_for


def table(rows, separation, share=0.5, seed=0):
    generator = np.random.default_rng(seed)
    labels = np.where(generator.random(rows) < share, 1, -1).astype(np.int8)
    features = generator.normal(size=(rows, 3)) + separation * labels[:, np.newaxis]
    return Table(features, labels, ("a", "b", "c"), ("no", "yes"), "rows.csv")


@cache
def frontier(rows):
    return frontier_of(Question(rows, 0.05, 0.1))


@pytest.mark.parametrize(
    ("rows", "kind"),
    [(table(1500, 2), "yes"), (table(100, 0.8), "no"), (table(30, 5), "too few rows")],
)
def test_there_is_one_answer_and_the_rows_needed_agree_with_it(rows, kind):
    found = frontier(rows)
    assert answer_for(found, found.suggested).kind == kind
    for index in range(len(found.points)):
        answer = answer_for(found, index)
        assert ("would need" in answer.detail) == (answer.kind == "no")
        if answer.kind in ("yes", "no"):
            assert (found.rows_needed_at(index) <= found.rows) == (answer.kind == "yes")


def test_a_model_that_does_not_beat_the_commonest_class_never_gets_a_yes():
    rows = table(1500, 0.05, share=0.03)
    found = frontier(rows)
    assert not own_model(rows, found, found.suggested, 0).is_offered
    assert {answer_for(found, n).kind for n in range(len(found.points))} == {"useless"}


def test_a_coarse_point_is_not_called_a_plain_yes():
    found = frontier(table(100, 0.8))
    point = next(n for n, each in enumerate(found.points) if each.agreement >= 0.9)
    assert answer_for(found, point).kind == "inaccurate"


def test_copies_do_not_count_as_rows():
    rows = table(100, 0.8)
    copied = replace(
        rows, features=np.tile(rows.features, (50, 1)), labels=np.tile(rows.labels, 50)
    )
    assert frontier(copied).rows == 100


def test_a_yes_states_its_goals():
    found = frontier(table(1500, 2))
    message = answer_for(found, found.suggested).message
    assert "against a goal of 90%" in message
    assert "5 points more are allowed" in message


def test_the_answer_names_a_column_that_alone_gives_the_label_away():
    generator = np.random.default_rng(0)
    reason = generator.choice(["moved", "price", None], 200)
    frame = pd.DataFrame({"age": generator.normal(40, 9, 200), "reason": reason})
    rows = read_table(frame.assign(left=frame["reason"].notna()), "left")
    assert "Column “reason” alone gives the label away" in answer_for(frontier(rows), 0).message

    honest = table(100, 0.8)
    assert "alone" not in answer_for(frontier(honest), 0).message
    leaky = np.column_stack([honest.features, (honest.labels < 0) * (1 + generator.random(100))])
    for form in (leaky, sparse.csr_array(leaky)):
        assert "“feature 3” alone" in giveaway(form, honest.labels, None)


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
    outcomes = side_by_side(
        our_outcome(rows, found.points[found.suggested]), ordinary_svm(rows), found
    )
    assert outcomes["commonest_class"].error == np.mean(rows.labels > 0)
    # The best possible error is 7.4%, and 400 rows tell an error to within 0.013.
    assert outcomes["svm"].error == pytest.approx(0.074, abs=3 * 0.013)
    assert 0 < outcomes["svm"].differing_predictions < outcomes["svm"].error

    test, shares = table(1000, 0.8, 0.3, seed=1).features, []
    for pair in range(150):
        labs = (table(400, 0.8, 0.3, seed=2 * pair + lab) for lab in (2, 3))
        records = (own_model(lab, found, found.suggested, pair).record for lab in labs)
        shares.append(np.mean(np.not_equal(*(r.spec.scores(r.weights, test) > 0 for r in records))))
    tolerance = 3 * np.std(shares) * np.sqrt(1 / 150 + 1 / 600)
    assert outcomes["replicable"].differing_predictions == pytest.approx(
        np.mean(shares), abs=tolerance
    )
    worse = outcomes | {"replicable": replace(outcomes["replicable"], differing_predictions=0.5)}
    assert "more rows than with an ordinary SVM" in how_they_compare(worse)


@pytest.mark.filterwarnings("ignore::replhalf_core.SmallSampleWarning")
def test_the_model_on_the_page_is_the_estimators():
    rows = table(100, 0.8)
    for index, point in enumerate(frontier(rows).points):
        model = own_model(rows, frontier(rows), index, 5)
        estimator = estimator_for(point, None, 0.05).set_params(random_state=5)
        estimator.fit(rows.features, rows.labels)
        assert ReplicableModel(model.record).fingerprint == estimator.fingerprint_
        assert model.error == pytest.approx(1 - estimator.score(rows.features, rows.labels))
        assert f"gets {model.error:.1%} of your rows wrong" in model.message


def test_a_seed_whose_model_is_no_better_than_a_guess_is_not_offered():
    rows = table(100, 0.8)
    found = frontier(rows)
    last = max(n for n in range(len(found.points)) if answer_for(found, n).kind != "useless")
    models = [own_model(rows, found, last, seed) for seed in range(60)]
    useless = [model for model in models if model.error >= found.commonest_error]
    assert useless
    assert not any(model.is_offered for model in useless)
    assert min(models, key=lambda model: model.error).is_offered


def test_tune_gives_the_answer_of_the_page():
    rows = table(100, 0.8)
    found, tuning = frontier(rows), tune(rows.features, rows.labels, rows=100)
    for index in range(len(found.points)):
        answer, picked = answer_for(found, index), tuning.pick(index)
        assert (picked.answer, picked.message) == (answer.kind, answer.message)


def test_the_check_counts_on_rows_that_did_not_choose_the_settings():
    check = check_by_counting(Question(table(900, 1.5), 0.05, 0.1), 0.02, seed=0, data_seed=0)
    assert (check.pilot_rows, check.rows_each) == (300, 300)
    rates = np.array(check.matches) / check.draws_per_split
    tolerance = 0.05 + 3 * rates.std(ddof=1) / np.sqrt(len(rates))
    assert abs(check.agreement - check.predicted_agreement) <= tolerance
    assert check_by_counting(Question(table(80, 1.5), 0.05, 0.1), 0.02, 0, 0) is None


def test_the_chart_marks_the_picked_point_and_the_svm():
    found = frontier(table(100, 0.8))
    marks = {each.name: (each.x, each.y) for each in trade_off_chart(found, 2, 0.07, "dark").data}
    assert marks["your choice"] == ((found.points[2].error,), (found.points[2].agreement,))
    assert marks["ordinary SVM"] == ((0.07,), (0,))
