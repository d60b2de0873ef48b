import numpy as np
import pytest

from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.features.own_data.pictures.charts import margin_chart


@pytest.mark.parametrize("separation", [0.3, 3])
def test_the_margin_chart_holds_every_row_on_its_true_side(separation):
    labels = np.repeat(np.array([-1, 1], dtype=np.int8), [70, 130])
    features = np.random.default_rng(0).normal(size=(200, 3)) + separation * labels[:, np.newaxis]
    table = Table(features, labels, ("a", "b", "c"), ("<b>no</b>", "yes"), "rows.csv")
    population = TablePopulation(table, 0.3, jitter=True)
    bars = margin_chart(population, "light").data
    assert [sum(bar.y) for bar in bars] == [70, 130]
    wrong = sum(y for bar in bars for x, y in zip(bar.x, bar.y, strict=True) if x < 0)
    assert wrong == round(200 * population.best_error)
    assert bars[0].name == "&lt;b&gt;no&lt;/b&gt;"
