"""A table treated as the whole population: samples are its rows, drawn with replacement."""

import math
import warnings
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from replhalf_core.data.population import Population, Sample
from replhalf_core.data.table import Scaler, Table, signed_on_sphere
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import key_of, named, normal, numbered, permutation, uniform
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.cache import cached
from replhalf_core.solvers.svm import solve_svm

#: A thinner margin counts as none: no plan for it could be run.
THINNEST_MARGIN = 0.05
#: The jitter's length, as a share of the margin.
JITTER = 0.1

_FIT_NUMBERS = 2_000_000
_TRIAL_ROWS = 3000
_SEARCHED_DIMENSIONS = 10


@dataclass(frozen=True)
class Geometry:
    """A table on the unit sphere, with the best halfspace that could be found for it."""

    scaler: Scaler
    #: y·x for every row.
    signed: Floats
    w_star: Floats
    #: y⟨w*, x⟩ for every row.
    margins: Floats


class TablePopulation(Population):
    """Rows of a table, each moved by a small jitter unless that is switched off.

    A large resample of a small table holds every row, and on that a plain SVM already replicates.
    The jitter makes every sample truly new. τ is what is left of the margin after it.
    """

    #: How many of the first rows the scaler is fitted to, if not all.
    scaling_rows: int | None = None

    def __init__(self, table: Table, working_tau: float, jitter: bool) -> None:
        self.table = table
        self.geometry = _geometry(table, self.scaling_rows)
        self.class_names = table.class_names
        self.d = self.geometry.signed.shape[1]
        self.w_star = self.geometry.w_star
        self.error_step = 1 / len(table.labels)
        #: The smallest margin of a row, before the jitter: negative if a row is misclassified.
        self.measured_margin = float(self.geometry.margins.min())
        self.has_margin = self.measured_margin >= THINNEST_MARGIN
        margin = min(self.measured_margin, 0.999) if self.has_margin else working_tau
        self.jitter = round(JITTER * margin, 4) if jitter else 0.0
        if self.has_margin:
            # A jitter turns a point by at most asin(its length).
            left = math.sin(math.asin(margin) - math.asin(self.jitter))
            self.tau = math.floor(left * 1000) / 1000
        else:
            self.tau = working_tau
            self.best_error = float(np.mean(self.geometry.margins <= 0))

    @property
    def key(self) -> Hashable:
        return (self.table.digest, self.tau, self.jitter)

    @property
    def sampling(self) -> str:
        """How samples are made, as a sentence."""
        jitter = f"each moved by {self.jitter:g} at random" if self.jitter else "unmoved"
        return f"Samples are its {len(self.table.labels):,} rows, drawn with replacement, {jitter}."

    def draw(self, keys: Keys, m: int) -> Floats:
        points: Floats = self.geometry.signed[self._rows(keys, m)]
        if self.jitter:
            noise = normal(named(keys, "jitter"), m * self.d).reshape(points.shape)
            noise *= np.float32(self.jitter) / _lengths(noise)
            points += noise
            points /= _lengths(points)
        return points

    def labelled(self, keys: Keys, m: int) -> Sample:
        rows = self._rows(keys, m).ravel()
        labels = self.table.labels[rows].astype(np.int8)
        return Sample(self.draw(keys, m).reshape(-1, self.d) * labels[:, np.newaxis], labels, rows)

    def _rows(self, keys: Keys, m: int) -> Ints:
        return (uniform(named(keys, "rows"), m) * len(self.table.labels)).astype(np.intp)


def _lengths(points: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("bij,bij->bi", points, points))[:, :, np.newaxis]
    return lengths


@cached(megabytes=256)
def _geometry(table: Table, scaling_rows: int | None) -> Geometry:
    scaler = Scaler.fit(table.features[:scaling_rows], table.standardise)
    signed = signed_on_sphere(table.features, table.labels, scaler)
    w_star = _best_halfspace(signed)
    return Geometry(scaler, signed, w_star, signed @ w_star.astype(np.float32))


def _best_halfspace(signed: Floats) -> Floats:
    """The widest margin if there is one. Otherwise the fewest errors among a few good fits."""
    # Finding that there is no margin is slow, and a part of a large table usually shows it.
    for rows in (_spaced_rows(signed), signed):
        widest = solve_svm(np.ascontiguousarray(rows)[np.newaxis], THINNEST_MARGIN / 2, 1e-4)[0]
        if len(rows) == len(signed) or (rows @ widest).min() <= 0:
            break
    candidates = [widest]
    if (signed @ widest).min() <= 0:
        candidates += _logistic_fits(signed)
        if signed.shape[1] <= _SEARCHED_DIMENSIONS:
            candidates.append(_random_search(signed, candidates[-1]))
    usable = [w for w in candidates if w.any()] or [np.eye(1, signed.shape[1], dtype="f4")[0]]
    return unit(min(usable, key=lambda w: np.count_nonzero(signed @ w <= 0)).astype(np.float64))


def _spaced_rows(signed: Floats) -> Floats:
    return signed[:: -(-len(signed) // _TRIAL_ROWS)]


def _random_search(signed: Floats, start: Floats) -> Floats:
    """Convex fits can miss the fewest errors by far, as on XOR. In few dimensions, look around."""
    rows, best = _spaced_rows(signed), unit(start)
    for step, radius in enumerate((3, 1, 0.3, 0.1, 0.03)):
        moves = normal(numbered(key_of("best halfspace", step), 500), len(best))
        tried = np.vstack([best, unit(best + radius * moves)])
        best = tried[np.count_nonzero(tried @ rows.T <= 0, axis=1).argmin()]
    return best


def _logistic_fits(signed: Floats) -> list[Floats]:
    # Imported here: scikit-learn takes a second to load, and most runs never need it.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    most = max(2, _FIT_NUMBERS // signed.shape[1])
    rows = signed[permutation(key_of("best halfspace"), len(signed))[:most]].astype(np.float64)
    labels = np.resize([1, -1], len(rows))  # With no intercept, only y·x matters.
    # scikit-learn 1.10 replaced C by its inverse, alpha.
    has_alpha = "alpha" in LogisticRegression().get_params()
    penalties = [{"alpha": 1 / c} if has_alpha else {"C": c} for c in (10.0, 1e4)]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return [
            LogisticRegression(**penalty, fit_intercept=False, max_iter=100)
            .fit(rows * labels[:, np.newaxis], labels)
            .coef_[0]
            .astype(np.float32)
            for penalty in penalties
        ]
