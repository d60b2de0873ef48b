"""A table that is dealt to labs like cards, so that no row is in two labs or twice in one."""

from collections.abc import Hashable

import numpy as np

from replhalf_core.data.population import Population, Sample, count_wrong
from replhalf_core.data.table import Table
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.mechanisms.streams import numbered, permutation, uniform
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.errors import InputError
from replhalf_core.runtime.formatting import big_number

#: The table's first rows are the pilot's, its last are dealt, and errors are counted on the rest.
PILOT_ROWS, DEALT_ROWS = 1000, 12_000


class DealtPopulation(TablePopulation):
    """A table of images, in random order. Drawing from it directly gives only the pilot's.

    So the plan and the scaler, which all labs share, are made from images that no lab holds.
    Every pair of labs is a new deal, and its further labs (`run` 2, 3, ...) are of the same deal.
    """

    scaling_rows = PILOT_ROWS
    caveat = (
        f"Every pair is a new deal of the same {DEALT_ROWS:,} images, so pairs are not independent "
        "samples. An interval covers the luck of the deal, not of which images were collected."
    )

    def __init__(self, table: Table, working_tau: float) -> None:
        super().__init__(table, working_tau, jitter=False)
        self.error_step = 1 / PILOT_ROWS
        self.test_rows = np.arange(PILOT_ROWS, len(table.labels) - DEALT_ROWS)

    @property
    def key(self) -> Hashable:
        return ("dealt", super().key)

    @property
    def sampling(self) -> str:
        return (
            f"{DEALT_ROWS:,} images are dealt to the labs, and no image is shared, repeated or "
            f"moved. Another {PILOT_ROWS:,} made the plan, and {len(self.test_rows):,} give the "
            "error."
        )

    def most_labs(self, samples: int) -> int:
        if 2 * samples > DEALT_ROWS:
            raise InputError(
                f"This plan needs {big_number(samples)} images in each lab, and there are only "
                f"{DEALT_ROWS // 2:,} for each of two labs that share none. Use the preset "
                f"{self.table.name}, or set samples to {DEALT_ROWS // 2} or less."
            )
        return DEALT_ROWS // max(1, samples)

    def for_lab(self, deal_key: int, run: int, sample_key: int, samples: int) -> Population:
        if run >= (labs := self.most_labs(samples)):
            raise InputError(
                f"There are images for only {labs:,} labs of {samples:,}. Give each lab fewer."
            )
        order = len(self.table.labels) - DEALT_ROWS + permutation(deal_key, DEALT_ROWS)
        # Labs take from the two ends in turn, so that a smaller sample of either of the first two
        # is the start of its larger one, as it is for any other data.
        from_its_end = order[::-1] if run % 2 else order
        return _LabRows(self, from_its_end[run // 2 * samples :][:samples], sample_key)

    def for_testing(self) -> Population:
        return _Rows(self, self.test_rows)

    def _rows(self, keys: Keys, m: int) -> Ints:
        return (uniform(keys, m) * PILOT_ROWS).astype(np.intp)


class _Rows(Population):
    """Some rows of a dealt table. An error on them counts each row once."""

    def __init__(self, whole: DealtPopulation, rows: Ints) -> None:
        self._whole, self.rows = whole, rows
        self.d, self.tau, self.w_star = whole.d, whole.tau, whole.w_star
        self.has_margin, self.best_error = whole.has_margin, whole.best_error
        self.class_names = whole.class_names

    @property
    def key(self) -> Hashable:
        return (self._whole.key, self.rows.tobytes())

    def draw(self, keys: Keys, m: int) -> Floats:
        points: Floats = self._whole.geometry.signed[self._rows(keys, m)]
        return points

    def labelled(self, keys: Keys, m: int) -> Sample:
        rows = self._rows(keys, m).ravel()
        labels = self._whole.table.labels[rows]
        return Sample(self._whole.geometry.signed[rows] * labels[:, np.newaxis], labels, rows)

    def errors(self, weights: Floats, key: int, count: int) -> Floats:
        errors: Floats = count_wrong(weights, self._whole.geometry.signed[self.rows]) / len(
            self.rows
        )
        return errors

    def _rows(self, keys: Keys, m: int) -> Ints:
        count = len(self.rows)
        return np.array([np.resize(self.rows[permutation(int(key), count)], m) for key in keys])


class _LabRows(_Rows):
    """One lab's rows, which are its sample whether it is drawn whole or in batches."""

    def __init__(self, whole: DealtPopulation, rows: Ints, sample_key: int) -> None:
        super().__init__(whole, rows)
        batch_keys = numbered(sample_key, len(rows)).tolist()
        self._batch_numbers = {sample_key: 0} | {key: at for at, key in enumerate(batch_keys)}

    def _rows(self, keys: Keys, m: int) -> Ints:
        numbers = np.array([self._batch_numbers.get(key, len(self.rows)) for key in keys.tolist()])
        if (numbers.max() + 1) * m > len(self.rows):
            raise InputError(
                f"This needs new images beyond the {len(self.rows):,} that its lab was dealt, and "
                "none is used twice. Use the learner svm or sgd, or other data."
            )
        rows: Ints = self.rows[numbers[:, np.newaxis] * m + np.arange(m)]
        return rows
