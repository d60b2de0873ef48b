"""A net of random unit vectors from ξ, and two ways to pick one by its mistakes on a sample.

The net is never held whole. It is drawn in blocks, and a vector is dropped as soon as its
mistakes so far show that it will not be picked.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from replhalf_core.mechanisms.streams import named, normal, uniform
from replhalf_core.runtime.arrays import Floats, Ints, Keys
from replhalf_core.runtime.workers import Tick, ordered_map

_FIRST_BLOCK, _LARGEST_BLOCK = 16, 8192
_TASK_NUMBERS = 1 << 19
_TILE_NUMBERS = 1 << 18
_FIRST_POINTS = 64
_SURENESS = 18


@dataclass(frozen=True)
class Picks:
    """For each draw of ξ, the vector that leads so far."""

    #: Its place in the net, or −1 before any vector was picked.
    index: Ints
    vectors: Floats
    scores: Floats

    @classmethod
    def none(cls, xi: Keys, k: int) -> "Picks":
        """If nothing is ever picked, the answer is a guess from ξ."""
        guesses = normal(named(xi, "net guess"), k)
        return cls(np.full(len(xi), -1), guesses, np.full(len(xi), -np.inf))


def first_accurate(
    points: Floats, xi: Keys, threshold_low: float, threshold_high: float, net_size: int, tick: Tick
) -> Picks:
    """The net's first vector whose error is at most a threshold that ξ draws from this range."""
    low, high = threshold_low, threshold_high
    allowed = len(points) * (low + (high - low) * uniform(named(xi, "net threshold"), 1))
    picks = Picks.none(xi, points.shape[1])

    def score(draws: Ints, vectors: Floats, start: int) -> Floats:
        limits = np.broadcast_to(allowed[draws], vectors.shape[:2])
        return np.where(mistakes(vectors, points, limits) <= limits, 0.0, -np.inf)

    _walk(picks, xi, net_size, score, lambda: np.flatnonzero(picks.index < 0), len(points), tick)
    return picks


def exponential_mechanism(
    points: Floats, xi: Keys, beta: float, net_size: int, tick: Tick
) -> Picks:
    """Picks a vector with probability ∝ exp(−β·error), by Gumbel noise that comes from ξ."""
    picks, per_mistake = Picks.none(xi, points.shape[1]), beta / len(points)

    def score(draws: Ints, vectors: Floats, start: int) -> Floats:
        chances = uniform(named(xi[draws], f"gumbel {start}"), vectors.shape[1])
        noise = -np.log(-np.log(np.maximum(chances, 1e-300)))
        limits = (noise - picks.scores[draws, np.newaxis]) / per_mistake
        scores: Floats = noise - per_mistake * mistakes(vectors, points, limits)
        return scores

    _walk(picks, xi, net_size, score, lambda: np.arange(len(xi)), len(points), tick)
    return picks


def mistakes(vectors: Floats, points: Floats, limits: Floats) -> Floats:
    """How many signed points each vector gets wrong. Infinity stands for "more than its limit".

    The points are in random order. So a vector within its limit is seldom far ahead of that pace:
    by Bernstein's inequality, each check drops it with a chance below e^−`_SURENESS`.
    """
    flat, most = vectors.reshape(-1, vectors.shape[-1]), np.clip(limits.ravel(), -1, len(points))
    wrong, alive = np.zeros(len(flat)), np.arange(len(flat))
    start = 0
    while len(alive) and start < len(points):
        count = min(max(_FIRST_POINTS, start), max(_FIRST_POINTS, _TILE_NUMBERS // len(alive)))
        is_wrong = points[start : start + count] @ flat.T <= 0
        # Sums of bytes are the quickest, where the count fits in one.
        wrong += is_wrong.view(np.uint8).sum(axis=0, dtype="u1" if count < 256 else "u4")
        start += count
        pace = np.maximum(most, 0) * (start / len(points))
        lead = np.sqrt(2 * _SURENESS * pace) + 2 * _SURENESS / 3
        kept = np.flatnonzero(wrong <= np.minimum(most, pace + lead))
        if len(kept) < len(alive):
            alive, wrong, most, flat = alive[kept], wrong[kept], most[kept], flat.take(kept, 0)
    counts = np.full(limits.size, np.inf)
    counts[alive] = wrong
    return counts.reshape(limits.shape)


def _walk(
    picks: Picks,
    xi: Keys,
    size: int,
    score: Callable[[Ints, Floats, int], Floats],
    unfinished: Callable[[], Ints],
    samples: int,
    tick: Tick,
) -> None:
    """Go through each unfinished draw's net, and keep its first vector of the highest score."""
    k = picks.vectors.shape[1]
    # The vectors of one task. In a large sample, those that survive are costly to try.
    room = max(1, _TASK_NUMBERS // ((k + _FIRST_POINTS) * (1 + samples // 5000)))

    def try_block(task: tuple[Ints, int, int]) -> tuple[Ints, Ints, Floats, Floats]:
        draws, start, count = task
        vectors = normal(named(xi[draws], f"net {start}"), count * k).reshape(-1, count, k)
        scores = score(draws, vectors, start)
        rows, best = np.arange(len(draws)), scores.argmax(axis=1)
        return draws, start + best, vectors[rows, best], scores[rows, best]

    for start, count in _blocks(size, k):
        left, step = unfinished(), max(1, room // count)
        if not len(left):
            return
        tasks = [(left[first : first + step], start, count) for first in range(0, len(left), step)]
        for draws, index, vectors, scores in ordered_map(try_block, tasks, tick):
            leads = scores > picks.scores[draws]
            leaders = draws[leads]
            picks.index[leaders], picks.vectors[leaders] = index[leads], vectors[leads]
            picks.scores[leaders] = scores[leads]
            tick(0)


def _blocks(size: int, k: int) -> Iterator[tuple[int, int]]:
    """The start and length of each block. They depend on k alone, so every run has one net."""
    largest, start = min(_LARGEST_BLOCK, max(_FIRST_BLOCK, _TASK_NUMBERS // k)), 0
    while start < size:
        count = min(max(_FIRST_BLOCK, start), largest, size - start)
        yield start, count
        start += count
