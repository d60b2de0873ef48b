from replhalf_core.measurement.fitting import prepare_what_fits
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.workers import no_tick


def test_a_refused_batch_size_leaves_a_valid_k():
    experiment, (notice,) = prepare_what_fits(Settings(d=10, k=7, batch_size=900_000), no_tick)
    assert (experiment.settings.k, experiment.settings.batch_size) == (7, None)
    assert "too large to solve at once" in notice
