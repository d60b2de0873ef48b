"""Which equal rows are copies, and which are what independent draws give."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from replhalf_core.learners.row_checks import first_copies


@pytest.mark.parametrize(
    ("answers", "columns", "people"), [(2, 24, 40), (2, 10, 100), (5, 6, 200), (10**9, 2, 300)]
)
def test_copied_answers_count_once(answers, columns, people):
    generator = np.random.default_rng(0)
    rows = generator.integers(answers, size=(people, columns)).astype(float)
    copied = rows[generator.integers(people, size=20 * people)]
    for form in (copied, sparse.csr_array(copied)):
        assert len(first_copies(form)) == len(np.unique(copied, axis=0))


def one_hot(generator, *sizes):
    words = {n: generator.integers(size, size=5000).astype(str) for n, size in enumerate(sizes)}
    return pd.get_dummies(pd.DataFrame(words))


@pytest.mark.parametrize(
    "draw",
    [
        lambda g: g.integers(2, size=(5000, 10)),
        lambda g: g.integers(1, 6, size=(5000, 4)),
        lambda g: g.random((5000, 30)) < 0.03,
        lambda g: g.normal(size=(1000, 12)) + g.normal(size=(1000, 1)) > 0,
        lambda g: one_hot(g, 2, 2, 2, 2, 2, 2, 10),
        lambda g: one_hot(g, 3, 3, 3, 4, 4, 4),
        lambda g: np.ones((50, 3)),
    ],
    ids=["yes/no", "1 to 5", "rare", "related", "two words", "three words", "constant"],
)
def test_rows_that_are_equal_by_chance_all_count(draw):
    rows = np.ascontiguousarray(draw(np.random.default_rng(0)), dtype=float)
    assert len(np.unique(rows, axis=0)) < 0.75 * len(rows) == 0.75 * len(first_copies(rows))
