from dataclasses import replace

import pytest

from replhalf_core.measurement.count import count_agreement
from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.grid_lengths import count_each_grid_length, grid_lengths
from replhalf_core.measurement.settings import Settings

SMALL = Settings(d=3, tau=0.5, data="clouds", batch_size=8)


@pytest.mark.parametrize("own", [None, 0.01, 0.333, 2.0])
def test_the_lengths_are_allowed_and_hold_the_experiments_own(own):
    experiment = prepare(replace(SMALL, L=own))
    lengths = grid_lengths(experiment)
    assert experiment.averaging.recipe.grid.L in lengths
    assert lengths == sorted(set(lengths))
    assert 0.01 <= lengths[0] < experiment.plan.suggested.L < lengths[-1] <= 2


def test_each_length_is_counted_on_the_same_runs():
    experiment = prepare(SMALL)
    counts = count_each_grid_length(experiment, most_pairs=5)
    assert [count.experiment.averaging.recipe.grid.L for count in counts] == grid_lengths(
        experiment
    )
    for count in counts:
        assert count.experiment.run_key(0, 0) == experiment.run_key(0, 0)
        alone = count_agreement(
            prepare(replace(SMALL, L=count.experiment.averaging.recipe.grid.L)), pairs=5
        )
        assert count.results == alone.results
    assert counts[0].agreement < counts[-1].agreement
    assert counts[0].error < counts[-1].error
