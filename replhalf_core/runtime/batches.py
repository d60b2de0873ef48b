"""A sample in batches: drawn, solved and dropped in chunks, on all cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from replhalf_core.runtime.arrays import Floats
from replhalf_core.runtime.workers import Tick, no_tick, ordered_map

# Each task draws about two megabytes and solves them while they are still in cache.
_TASK_NUMBERS = 1 << 19


@dataclass
class Recorder:
    """Keeps the first `keep` solutions."""

    keep: int
    _kept: list[Floats] = field(default_factory=list)

    def add(self, chunk: Floats, done: int) -> None:
        if done < self.keep:
            self._kept.append(chunk[: self.keep - done])

    @property
    def solutions(self) -> Floats:
        return np.concatenate(self._kept)


@dataclass(frozen=True)
class Batches:
    #: `draw(start, n)` gives n batches of signed points y·x, as (n, size, d).
    draw: Callable[[int, int], Floats]
    count: int
    size: int
    d: int
    tick: Tick = no_tick
    recorder: Recorder | None = None
    #: How many batches, in whole chunks, are passed over.
    first: int = 0

    @property
    def chunk_size(self) -> int:
        return max(1, _TASK_NUMBERS // (self.size * (self.d + 16)))

    def map(self, solve: Callable[[Floats], Floats]) -> Iterator[Floats]:
        """In order, and in chunks that depend on the shape alone, so threads change nothing."""
        step = self.chunk_size
        starts = range(self.first, self.count, step)
        solved = ordered_map(
            lambda start: solve(self.draw(start, min(step, self.count - start))), starts, self.tick
        )
        for start, chunk in zip(starts, solved, strict=True):
            if self.recorder:
                self.recorder.add(chunk, start)
            self.tick(len(chunk) * self.size)
            yield chunk
