"""Where an audit's rows come from: a function, a table that is dealt, or our own data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from replhalf_core.data.altered import altered
from replhalf_core.data.population import Population
from replhalf_core.data.table_population import TablePopulation
from replhalf_core.learners.protocol import Plan
from replhalf_core.learners.row_checks import first_copies
from replhalf_core.measurement.experiment import Experiment, prepare
from replhalf_core.measurement.settings import MAX_SEED, Settings, without_overrides
from replhalf_core.mechanisms.streams import key_of
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.errors import InputError, blamed_on

#: Each pair has its own, so the error rests on many more.
TEST_ROWS = 500
_FEWEST_TEST_ROWS = 20
# Labs must share this much of their rows in every trial. With few possible rows, as for coin
# tosses, independent labs do so by chance in at most two trials of three.
_MOST_SHARED, _TRIALS = 0.1, 30


class Rows(NamedTuple):
    X: Any
    y: Any

    def at(self, places: Ints | slice) -> "Rows":
        return Rows(getattr(self.X, "iloc", self.X)[places], self.y[places])


class Source(Protocol):
    @property
    def caveat(self) -> str:
        """What must be said beside a figure that is counted on it."""

    def check(self, rows: int) -> None:
        """Refuse, before any fit, a size that it cannot give to two labs."""

    def draw(self, rows: int, pair: int) -> tuple[Rows, Rows, Rows]:
        """The rows of lab A, of lab B, and for testing."""


def source_of(sample: Any, seed: int) -> Source:
    if isinstance(sample, Settings):
        return _OurData(replace(sample, data_seed=seed_of("data", sample.data_seed, seed)))
    if callable(sample):
        return _Sampler(sample, seed)
    whole = _as_rows(sample, "sample is")
    return _Table(whole, first_copies(_as_numbers(whole.X)), seed)


def seed_of(*path: int | str) -> int:
    """A seed that NumPy and scikit-learn accept."""
    return key_of("audit", *path) % (MAX_SEED + 1)


@dataclass(frozen=True)
class _Sampler:
    function: Callable[[int, int], Any]
    seed: int
    caveat = ""

    def check(self, rows: int) -> None:
        labs = ((self._rows(rows, pair, lab) for lab in "AB") for pair in range(_TRIALS))
        if all(_share_in_common(*pair) >= _MOST_SHARED for pair in labs):
            raise InputError(
                "sample(rows, seed) gives both labs the same rows, or many of them, so they would "
                "agree for the wrong reason. Draw new rows from the seed, or pass the table "
                "itself as (X, y), which is dealt so that labs share no row."
            )

    def draw(self, rows: int, pair: int) -> tuple[Rows, Rows, Rows]:
        first, second = (self._rows(rows, pair, lab) for lab in "AB")
        return first, second, self._rows(TEST_ROWS, pair, "test")

    def _rows(self, rows: int, pair: int, purpose: str) -> Rows:
        seed = seed_of("sample", self.seed, rows, pair, purpose)
        call = f"sample({rows}, {seed})"
        with blamed_on(f"Your sample function failed in pair {pair}, with seed {seed}, as {call}"):
            returned = self.function(rows, seed)
        drawn = _as_rows(returned, f"{call} returned")
        if len(drawn.y) != rows:
            raise InputError(
                f"{call} returned {len(drawn.y):,} rows. Return as many as it is asked."
            )
        return drawn


@dataclass(frozen=True)
class _Table:
    whole: Rows
    #: The places of the rows that are dealt: all but the copies.
    kept: Ints
    seed: int

    @property
    def _size(self) -> str:
        copies = len(self.whole.y) - len(self.kept)
        return f"{len(self.kept):,} rows" + f" ({copies:,} copies are left out)" * (copies > 0)

    @property
    def caveat(self) -> str:
        return (
            f"Every pair is a new deal of the same {self._size}, so pairs are not independent "
            "samples. An interval covers the luck of the deal, not of which rows were collected."
        )

    def check(self, rows: int) -> None:
        most = (len(self.kept) - _FEWEST_TEST_ROWS) // 2
        if rows > most:
            raise InputError(
                f"Two labs of {rows:,} and {_FEWEST_TEST_ROWS} test rows need more than the "
                f"table's {self._size}, and no row is used twice. "
                + (f"Use rows={most} or less." if most > 0 else "Give a larger table.")
            )

    def draw(self, rows: int, pair: int) -> tuple[Rows, Rows, Rows]:
        dealer = np.random.default_rng(seed_of("deal", self.seed, rows, pair))
        size = min(len(self.kept), 2 * rows + TEST_ROWS)
        at = self.whole.at(dealer.choice(self.kept, size, replace=False)).at
        return at(slice(rows)), at(slice(rows, 2 * rows)), at(slice(2 * rows, None))


@dataclass(frozen=True)
class _OurData:
    settings: Settings

    @property
    def caveat(self) -> str:
        population = _unplanned(self.settings).population
        if isinstance(population, TablePopulation) and not population.caveat:
            return f"The labs share one table. {population.sampling}"
        return population.caveat

    def check(self, rows: int) -> None:
        _unplanned(self.settings).population.most_labs(rows)

    def draw(self, rows: int, pair: int) -> tuple[Rows, Rows, Rows]:
        experiment = replace(_unplanned(self.settings), plan=Plan(samples=rows, seconds=0))
        first, second = (
            _labelled(experiment.lab_population(pair, run), experiment.sample_key(pair, run), rows)
            for run in (0, 1)
        )
        test_key = key_of("test", self.settings.data_seed, pair)
        truth = altered(experiment.population.for_testing(), experiment.degrees(0), noise=0)
        return first, second, _labelled(truth, test_key, TEST_ROWS)


@lru_cache(maxsize=2)
def _unplanned(settings: Settings) -> Experiment:
    """Only the data is wanted, and the constant learner needs no pilot."""
    return prepare(replace(without_overrides(settings), learner="constant", without=None))


def _labelled(population: Population, key: int, rows: int) -> Rows:
    drawn = population.labelled(np.array([key], dtype=np.uint64), rows)
    return Rows(drawn.points.astype(np.float64), drawn.labels.astype(np.int64))


def _as_rows(given: Any, subject: str) -> Rows:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError(
            f"{subject} a {type(given).__name__}, not features and labels. Give them as (X, y)."
        )
    X, y = given[0], np.asarray(given[1])
    if sparse.issparse(X):
        X = X.tocsr()
    elif not (isinstance(X, pd.Series) or (hasattr(X, "columns") and hasattr(X, "to_numpy"))):
        X = np.asarray(X)
    if y.ndim != 1 or X.shape[:1] != y.shape or 0 in X.shape:
        raise InputError(
            f"{subject} X of shape {X.shape} and y of shape {y.shape}. Give one label for each row."
        )
    return Rows(X, y)


def _share_in_common(first: Rows, second: Rows) -> float:
    """The share of rows that both labs hold, beyond what repeats within a lab lead one to expect.

    For independent labs, a row that is seen a and b times, with frequency p, has (a − b)² near
    (a + b)(1 − p). A shared row adds nothing to the left side.
    """
    _, kinds = np.unique(np.concatenate([_hashes(first), _hashes(second)]), return_inverse=True)
    a, b = (np.bincount(half, minlength=kinds.max() + 1) for half in np.split(kinds, 2))
    expected = np.sum((a + b) * (1 - (a + b) / len(kinds)))
    return 1 - float(np.sum((a - b) ** 2) / expected) if expected else 1.0


def _hashes(rows: Rows) -> Floats:
    X = rows.X
    if sparse.issparse(X):
        X = X @ np.random.default_rng(0).random(X.shape[1])
    frame = pd.DataFrame(np.asarray(X).reshape(len(rows.y), -1))
    hashes: Floats = pd.util.hash_pandas_object(frame.set_axis(rows.y)).to_numpy()
    return hashes


def _as_numbers(X: Any) -> Any:
    """A matrix of floats whose rows are equal where those of X are."""
    if not sparse.issparse(X):
        X = np.asarray(X)
        X = X.reshape(len(X), -1)
        if X.dtype.kind not in "biuf":
            X = np.column_stack([_codes(column) for column in X.T])
    return X if X.dtype.kind == "f" else X.astype(np.float64)


def _codes(column: Any) -> Any:
    try:
        return pd.factorize(column)[0]
    except TypeError:  # Lists and dictionaries have no hash.
        return pd.factorize(pd.Series(column).map(str))[0]
