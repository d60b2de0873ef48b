from dataclasses import replace

import pytest

from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.dimensions import DIMENSIONS, count_dimensions
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.errors import InputError


@pytest.fixture(scope="module")
def counts():
    return count_dimensions()


def test_only_the_dimension_changes(counts):
    for row in (counts.projected, counts.unprojected):
        assert tuple(count.experiment.population.d for count in row) == DIMENSIONS
    plans = [count.experiment.plan for count in counts.projected + counts.unprojected]
    assert all(plan.parameters == plans[0].parameters for plan in plans)
    assert "full plan" not in counts.method
    alone = prepare(replace(counts.projected[0].experiment.settings, without="projection"))
    assert count_agreement(alone, 3).results == counts.unprojected[0].results[:3]


def test_agreement_holds_with_the_projection_and_falls_without(counts):
    lows, highs = zip(*(count.interval for count in counts.projected), strict=True)
    assert max(lows) < min(highs)
    assert counts.unprojected[-1].interval[1] < min(lows)
    assert f"to {counts.unprojected[-1].agreement:.0%}." in counts.statement


def test_a_plan_that_is_too_slow_is_cut_down_and_says_so():
    counts = count_dimensions(Settings(tau=0.7, rounding="codebook"), seconds=0.1)
    assert len({count.experiment.plan.samples for count in counts.projected}) == 1
    assert "too slow to count here" in counts.method


def test_a_table_is_refused():
    with pytest.raises(InputError, match="cannot be varied"):
        count_dimensions(Settings(data="iris"))
