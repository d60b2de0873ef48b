"""Ways to scale the features and solve the batches, each tried on pilot rows by cross-validation.

The projection is a random rotation, so any rounding turns the average by some angle toward a random
direction. A trial therefore finds the error at every angle, and serves all roundings at once.
"""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from replhalf_core.algorithm import solve_and_average
from replhalf_core.data.population import Population
from replhalf_core.data.table import Scaler, signed_on_sphere
from replhalf_core.learners.averaging.spread import Spread
from replhalf_core.mechanisms.projection import unit
from replhalf_core.mechanisms.streams import key_of, normal, numbered, uniform
from replhalf_core.runtime.arrays import Bools, Floats, Ints, Keys
from replhalf_core.runtime.batches import Recorder
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map
from replhalf_core.solvers import SVM

_ACUTE = np.concatenate([[0], np.geomspace(0.01, 0.2, 8), np.arange(0.26, 1.56, 0.065)])
#: In radians, from none to a half turn: a coarse rounding can make a model point the other way.
ANGLES = np.concatenate([_ACUTE, math.pi - _ACUTE[::-1]])
BATCH_SIZES = (5, 12, 30, 80, 200, 500, 1250)
#: The SVM's C is 1/τ², so these run from a nearly hard margin to little more than class means.
MARGINS = (0.1, 0.3, 0.9)
_FOLDS, _DIRECTIONS = 4, 192
# Each fold draws this many rows or batches, whichever is more, unless they cost too many numbers.
_FOLD_ROWS, _FOLD_BATCHES, _FOLD_NUMBERS = 5000, 24, 1_500_000
# A trial keeps every batch's solution. Wider rows get fewer batches, and one trial at a time.
_WIDE = 5001


class Resamples(Population):
    """Signed rows, drawn with replacement."""

    def __init__(self, signed: Floats, tau: float) -> None:
        self.signed, self.d, self.tau = signed, signed.shape[1], tau

    @property
    def key(self) -> tuple[bytes, int, float]:
        return hashlib.sha256(self.signed.data).digest(), self.d, self.tau

    def draw(self, keys: Keys, m: int) -> Floats:
        points: Floats = self.signed[(uniform(keys, m) * len(self.signed)).astype(np.intp)]
        return points


@dataclass(frozen=True, eq=False)
class Scaling:
    """The pilot under one scaler. None sees labels, or the pilot would do the learning."""

    scaler: Scaler | None
    intercept: bool
    signed: Floats
    #: Random directions, and their inner products with the rows: (directions, rows).
    directions: Floats
    products: Floats

    def resamples(self, margin: float, rows: Ints | slice = slice(None)) -> Resamples:
        return Resamples(self.signed[rows], margin / math.sqrt(2) if self.intercept else margin)


@dataclass(frozen=True, eq=False)
class Trial:
    scaling: Scaling
    margin: float
    batch_size: int
    #: Rough: enough to compare trials.
    spread: Spread
    #: On held-out rows, with the average turned by each of `ANGLES`: (angles, directions).
    errors: Floats


def run_trials(features: Floats, signs: Ints, tick: Tick) -> list[Trial]:
    """The rows must be in random order within each class."""
    count, d = features.shape
    largest = max(BATCH_SIZES[0], min(count // 3, _FOLD_NUMBERS // (8 * d)))
    ways = [
        (scaling, margin, m)
        for scaling in _scalings(features, signs)
        for margin in MARGINS
        for m in BATCH_SIZES
        # Large batches serve to find a thin margin, which a soft one gives up anyway.
        if m <= largest and m * margin**2 <= 30
    ]
    if d > _WIDE:
        return [_trial(*way) for way in ways]
    return list(ordered_map(lambda way: _trial(*way), ways, tick))


def _scalings(features: Floats, signs: Ints) -> Iterator[Scaling]:
    """Each feature in its own unit, all in one unit, a mixture of those, and as they are."""
    scalers = [_shortened(Scaler.fit(features, standardise)) for standardise in (True, False)]
    is_flag = ((features == 0) | (features == 1)).all(axis=0)
    if is_flag.any() and not is_flag.all():
        scalers.append(_shortened(_with_flags_as_they_are(features, is_flag)))
    for scaler in (*scalers[: 1 if features.shape[1] == 1 else None], None):
        intercept = scaler is not None or features.shape[1] == 1
        signed = signed_on_sphere(features, signs, scaler, intercept)
        directions = normal(numbered(key_of("tune", "directions"), _DIRECTIONS), signed.shape[1])
        yield Scaling(scaler, intercept, signed, directions, directions @ signed.T)


def _with_flags_as_they_are(features: Floats, is_flag: Bools) -> Scaler:
    """Standardising a column of 0 and 1 makes a rare word huge, and its weight is mostly noise.

    So only the other columns are, to the spread of a fair coin (Gelman, 2008).
    """
    units = np.where(is_flag, 1.0, 2 * features.std(axis=0))
    units[units == 0] = 1
    in_one_unit = Scaler.fit(features / units, standardise=False)
    return Scaler(in_one_unit.centre * units, in_one_unit.scale * units)


def _shortened(scaler: Scaler) -> Scaler:
    """With few enough digits to be read, and typed by another lab."""
    places = [3 - math.floor(math.log10(scale)) for scale in scaler.scale]
    centre, scale = (
        np.array(
            [round(number, each) for number, each in zip(numbers.tolist(), places, strict=True)]
        )
        for numbers in (scaler.centre, scaler.scale)
    )
    return Scaler(centre + 0.0, scale)


def _trial(scaling: Scaling, margin: float, m: int) -> Trial:
    count, d = scaling.signed.shape
    batches = max(_FOLD_ROWS // m, min(_FOLD_BATCHES, _FOLD_NUMBERS // (m * d)))
    batches = min(batches, _FOLD_ROWS // BATCH_SIZES[0] * _WIDE // d)
    wrong, solutions = np.zeros((len(_ACUTE), _DIRECTIONS)), []
    for fold in range(_FOLDS):
        held_out = slice(fold, None, _FOLDS)
        rest = scaling.resamples(margin, np.delete(np.arange(count), held_out))
        recorder = Recorder(keep=batches)
        sample = rest.batches(key_of("tune", m, fold), batches, m, no_tick, recorder)
        average = solve_and_average(sample, SVM, rest.tau)
        wrong += _mistakes(unit(average).astype(np.float32), scaling, held_out)
        solutions.append(recorder.solutions)
    # The opposite model is wrong exactly where this one is right.
    errors = np.concatenate([wrong, count - wrong[::-1]]) / count
    return Trial(scaling, margin, m, Spread.of(np.concatenate(solutions)), errors)


def _mistakes(w: Floats, scaling: Scaling, rows: slice) -> Floats:
    """How many rows are wrong under w + tan θ · u, for each angle θ and each u at right angles."""
    margins, along = scaling.signed[rows] @ w, scaling.directions @ w
    lengths = np.linalg.norm(scaling.directions - np.outer(along, w), axis=1, keepdims=True)
    across = (scaling.products[:, rows] - np.outer(along, margins)) / np.maximum(lengths, 1e-9)
    tangents = np.tan(np.maximum(_ACUTE, 1e-9)).astype(np.float32)
    is_wrong = (np.packbits(across <= -margins / each, axis=1) for each in tangents)
    return np.array([np.bitwise_count(each).sum(axis=1) for each in is_wrong])
