"""What samples are drawn from."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.streams import named, numbered, uniform
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.batches import Batches, Recorder
from replhalf_core.runtime.jit import kernel
from replhalf_core.runtime.workers import Tick

_CHUNK_NUMBERS = 1 << 19
# So many models are tested at once, so that their scores stay in cache.
_TILE_ROWS = 256


@dataclass(frozen=True)
class Sample:
    """Labelled points on the unit sphere."""

    points: Floats
    labels: Ints
    #: For a table, the row that each point came from.
    rows: Ints | None = None


class Population(ABC):
    """A distribution of labelled unit vectors.

    Learners need only the signed points y·x, so that is what it draws. Each batch has a key of its
    own, so a batch is the same however the work is divided.
    """

    d: int
    #: The margin of every point or, where `has_margin` is false, the working τ.
    tau: float
    has_margin: bool = True
    #: A unit vector that achieves the margin, or else the best halfspace that was found.
    w_star: Floats
    #: The error of `w_star`. A learner's target is this plus ε.
    best_error: float = 0.0
    #: The least by which two errors can differ: 1 / rows, for a table.
    error_step: float = 0.0
    #: The names of the labels −1 and +1.
    class_names: tuple[str, str] = ("−1", "+1")
    #: What must be said beside any figure that is counted on it.
    caveat: str = ""

    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Equal for populations that draw the same points."""

    @abstractmethod
    def draw(self, keys: Keys, m: int) -> Floats:
        """One batch of m signed points for each key: float32, (len(keys), m, d)."""

    def most_labs(self, samples: int) -> int | None:
        """How many labs can have so many samples and share none, or None for any number.

        Raises `InputError` if not even two can.
        """
        return None

    def for_lab(self, deal_key: int, run: int, sample_key: int, samples: int) -> "Population":
        """What one lab draws from. The labs of one deal share no row of a table that is dealt."""
        return self

    def for_testing(self) -> "Population":
        """What errors are counted on."""
        return self

    def batches(
        self, key: int, count: int, m: int, tick: Tick, recorder: Recorder | None = None
    ) -> Batches:
        """The sample with this key, as `count` batches of m points."""

        def draw(start: int, number: int) -> Floats:
            return self.draw(numbered(key, number, start), m)

        return Batches(draw, count, m, self.d, tick, recorder)

    def labelled(self, keys: Keys, m: int) -> Sample:
        """The very points of `draw`, one batch after another, with their labels."""
        labels = np.where(uniform(named(keys, "labels"), m).ravel() < 0.5, -1, 1).astype(np.int8)
        return Sample(self.draw(keys, m).reshape(-1, self.d) * labels[:, np.newaxis], labels)

    def signed_points(self, key: int, count: int) -> Floats:
        """One batch, as (count, d)."""
        points: Floats = self.draw(np.array([key], dtype=np.uint64), count)[0]
        return points

    def errors(self, weights: Floats, key: int, count: int) -> Floats:
        """For each row of `weights`, the share of `count` fresh points that it gets wrong."""
        chunks = -(-count * max(self.d, 256) // _CHUNK_NUMBERS)
        size = -(-count // chunks)
        wrong = np.zeros(len(weights))
        for chunk_key in numbered(key, chunks):
            wrong += count_wrong(weights, self.signed_points(int(chunk_key), size))
        return wrong / (chunks * size)


def count_wrong(weights: Floats, signed: Floats) -> Ints:
    """For each row of `weights`, how many of the signed points are not on its positive side.

    A model's count depends on no library, and not on the models that are tested with it: whatever
    BLAS leaves in doubt is worked out again in a fixed order. All rows have length at most 1.
    """
    weights, signed = (np.ascontiguousarray(each, dtype=np.float32) for each in (weights, signed))
    wrong = np.empty(len(weights), dtype=np.int64)
    for start in range(0, len(weights), _TILE_ROWS):
        tile = slice(start, start + _TILE_ROWS)
        _count_wrong(weights[tile] @ signed.T, weights[tile], signed, wrong[tile])
    return wrong


@kernel(exact=True)
def _count_wrong(scores: Floats, weights: Floats, signed: Floats, wrong: Ints) -> None:
    # More than float32 can be off by in a product of unit vectors, in any order of summation.
    slack = np.float32((signed.shape[1] + 4) * 2.0**-23)
    for row in range(len(scores)):
        surely, maybe = np.int32(0), np.int32(0)
        for point in range(scores.shape[1]):
            surely = np.int32(surely + np.int32(scores[row, point] < -slack))
            maybe = np.int32(maybe + np.int32(scores[row, point] <= slack))
        wrong[row] = surely
        for point in range(scores.shape[1] if maybe > surely else 0):
            if abs(scores[row, point]) <= slack:
                score = 0.0
                for j in range(signed.shape[1]):
                    score += np.float64(weights[row, j]) * np.float64(signed[point, j])
                wrong[row] += score <= 0
