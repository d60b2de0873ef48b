import numpy as np
import pytest

from replhalf_core import Settings
from replhalf_core.data.table import Table
from replhalf_core.learners.averaging.pilot import quick_pilot, run_pilot
from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import population_of, prepare
from replhalf_core.mechanisms.streams import numbered
from replhalf_core.runtime.workers import no_tick
from replhalf_core.solvers import SVM


def small_and_wide(**settings):
    y = np.arange(60) % 2
    X = np.random.default_rng(0).normal(size=(60, 30)) + 0.7 * y[:, None]
    table = Table(X, (2 * y - 1).astype(np.int8), tuple(map(str, range(30))), ("a", "b"), "wide")
    return Settings(data="own", table=table, **settings)


def test_the_pilot_grows_until_it_has_seen_the_rare_batches():
    population = population_of(small_and_wide())
    solutions = SVM.solve(population.draw(numbered(1, 3000), 400), population.tau)
    squares = np.sum((solutions - solutions.mean(axis=0)) ** 2, axis=1)
    spread = run_pilot(population, SVM, 400, no_tick).spread
    allowed = 4 * np.hypot(squares.std() / np.sqrt(len(squares)), spread.variance_error)
    assert spread.variance == pytest.approx(squares.mean(), abs=allowed)
    assert not quick_pilot(population, SVM, 400, no_tick).is_final


@pytest.mark.parametrize("jitter", [True, False])
def test_a_small_wide_table_gets_what_was_predicted(jitter):
    counted = count_agreement(prepare(small_and_wide(jitter=jitter, rho=0.2)))
    predicted = counted.experiment.plan.predicted_agreement
    assert counted.agreement == pytest.approx(predicted, abs=2 * counted.half_width)
    assert counted.verdict == "kept"


def test_a_thin_margin_needs_no_more_samples_by_codebook_than_by_box():
    box, codebook = (prepare(small_and_wide(rounding=name)).plan for name in ("box", "codebook"))
    assert codebook.samples <= box.samples
    assert codebook.warnings == ()


def test_errors_that_come_in_whole_rows_still_meet_the_target():
    counted = count_agreement(
        prepare(Settings(data="iris", classes="versicolor,virginica", rho=0.3))
    )
    assert counted.verdict == "kept"
