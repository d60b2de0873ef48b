"""The maximum-margin halfspace through the origin, for many batches at once.

It minimises ½‖w‖² + C Σ max(0, 1 − ⟨w, y·x⟩) with C = 1/τ². Where the margin τ holds, that is the
hard-margin solution; where it does not, the margin is soft. The method is dual coordinate descent
(Hsieh et al., 2008) on a small working set, with a full pass now and then to refill it. Where the
sweeps crawl, because the support vectors are nearly dependent, conjugate gradients take over.

Each step waits for the one before it, so four batches advance side by side to keep the processor
busy. Each has the arithmetic that it would have alone.
"""

from typing import Any

import numpy as np

from replhalf_core.mechanisms.projection import unit
from replhalf_core.runtime.arrays import Floats, Ints
from replhalf_core.runtime.jit import kernel
from replhalf_core.solvers.lanes import add_scaled, dots, padded_rows

#: No point's margin is further than this, relatively, from what optimality asks of it.
TOLERANCE = 2e-3
# Every solve ends: after this many passes over its batch, or about a second's work if less.
_MAX_PASSES = 2000
_MAX_WORK = 4e9
# Stepping past each coordinate's minimum cuts the number of sweeps.
_OVERSHOOT = np.float32(1.3)
# An easy batch is done in fewer sweeps, and would only lose time on conjugate gradients.
_PATIENT_SWEEPS = 16
_ABREAST = 4
# After a batch's points come w, a move of w, and a row that lets points be read in fours.
_EXTRA_ROWS = 3
_ZERO, _ONE = np.float32(0), np.float32(1)
# Row numbers are unsigned, which spares Numba a test for a negative index at every use.
_NEXT = np.uint64(1)

_POINT = np.dtype([(name, "f4") for name in ("alpha", "step_size", "shortfall", "direction")])
# A batch under way. Its points are the rows from `first` up to `w`. Its working set is listed from
# `first` up to `end`, and the sweep has reached `slot`, keeping those before `kept`.
_SOLVE = np.dtype(
    [(name, "u8") for name in ("first", "w", "end", "slot", "kept", "shuffle")]
    + [("batch", "i8"), ("steps", "i8"), ("sweeps", "i8"), ("worst", "f4"), ("target", "f4")]
)


def solve_svm(batches: Floats, tau: float, tolerance: float = TOLERANCE) -> Floats:
    """One unit vector for each batch of signed points y·x, given as float32 (count, m, d)."""
    return _run(batches, tau, tolerance)[0]


def svm_passes(batches: Floats, tau: float) -> float:
    """How many times the solver touches each point of these batches, on average."""
    return _run(batches, tau, TOLERANCE)[1]


def _run(batches: Floats, tau: float, tolerance: float) -> tuple[Floats, float]:
    count, m, d = batches.shape
    solves = np.zeros(min(count, _ABREAST), dtype=_SOLVE)
    rows = padded_rows(len(solves) * (m + _EXTRA_ROWS), d)
    solutions = np.empty((count, d), dtype=np.float32)
    steps = _solve_all(
        np.ascontiguousarray(batches, dtype=np.float32),
        np.float32(1 / tau**2),
        np.float32(tolerance),
        int(min(_MAX_PASSES * m, _MAX_WORK / (d + 128))),
        solves,
        rows,
        np.zeros(len(rows), dtype=_POINT),
        np.empty(len(rows), dtype=np.uint32),
        solutions,
    )
    return unit(solutions), steps / (count * m)


@kernel(exact=True)
def _solve_all(
    batches: Floats,
    bound: np.float32,
    tolerance: np.float32,
    max_steps: int,
    solves: Any,
    rows: Floats,
    points: Any,
    working: Ints,
    solutions: Floats,
) -> int:
    count, m, d = batches.shape
    busy, started, all_steps = len(solves), 0, 0
    for n in range(busy):
        solve, first = solves[n], n * (m + _EXTRA_ROWS)
        solve.first, solve.w, solve.batch = first, first + m, -1
    while busy:
        _sweep(solves, busy, rows, points, working, bound)
        for n in range(busy - 1, -1, -1):
            solve = solves[np.uint64(n)]
            if solve.slot < solve.end:
                continue
            if solve.batch >= 0:
                if solve.worst > solve.target and solve.steps < max_steps:
                    _sweep_again(solve, rows, points, working, bound)
                    continue
                worst = _pick_working_set(solve, rows, points, working, bound)
                if worst > tolerance and solve.steps < max_steps:
                    _aim(solve, max(np.float32(0.15) * worst, np.float32(0.7) * tolerance))
                    continue
                all_steps += solve.steps
                for j in range(d):
                    solutions[solve.batch, j] = rows[solve.w, j]
            if started < count:
                solve.batch = started
                _start(solve, batches, rows, points, working)
                started += 1
            else:
                busy -= 1
                solves[n] = solves[busy]
    return all_steps


@kernel(exact=True, inner=True)
def _start(solve: Any, batches: Floats, rows: Floats, points: Any, working: Ints) -> None:
    batch, first, (_, m, d) = np.uint64(solve.batch), solve.first, batches.shape
    for start in range(first, solve.w, np.uint64(4)):
        for i in range(start, min(start + np.uint64(4), solve.w)):
            for j in range(d):
                rows[i, j] = batches[batch, i - first, j]
            working[i], points[i].alpha = i, 0
        four = _four_from(start)
        squares = dots(rows, four, four)
        for k in range(4):
            points[four[k]].step_size = _OVERSHOOT / max(squares[k], np.float32(1e-12))
    for j in range(d):
        rows[solve.w, j] = 0
    # One sweep over a few points gives a direction good enough to screen the others.
    solve.kept, solve.steps = first + np.uint64(min(m, 4 * d + 8)), 0
    _aim(solve, np.float32(np.inf))


@kernel(exact=True, inner=True)
def _pick_working_set(
    solve: Any, rows: Floats, points: Any, working: Ints, bound: np.float32
) -> np.float32:
    """Keep the points that could still move w. Returns the worst violation."""
    w, kept, worst = solve.w, solve.first, _ZERO
    for start in range(solve.first, w, np.uint64(4)):
        four = _four_from(start)
        margins = dots(rows, four, (w, w, w, w))
        for k in range(4):
            shortfall, alpha = _ONE - margins[k], points[four[k]].alpha
            could_move = (shortfall > 0) & (alpha < bound) | (shortfall <= 0) & (alpha > 0)
            could_move &= four[k] < w
            working[kept] = four[k]
            kept += np.uint64(could_move)
            worst = max(worst, abs(shortfall) * np.float32(could_move))
    solve.kept = kept
    solve.steps += np.int64(w - solve.first)
    return worst


@kernel(exact=True, inner=True)
def _four_from(i: Any) -> tuple[Any, ...]:
    return i, i + _NEXT, i + np.uint64(2), i + np.uint64(3)


@kernel(exact=True, inner=True)
def _aim(solve: Any, target: np.float32) -> None:
    """Have the working set swept until no violation in it exceeds `target`."""
    solve.target, solve.sweeps, solve.shuffle = target, 0, solve.kept - solve.first
    _rewind(solve)


@kernel(exact=True, inner=True)
def _rewind(solve: Any) -> None:
    solve.steps += np.int64(solve.kept - solve.first)
    solve.end, solve.slot, solve.kept, solve.worst = solve.kept, solve.first, solve.first, 0


@kernel(exact=True, inner=True)
def _sweep(
    solves: Any, busy: int, rows: Floats, points: Any, working: Ints, bound: np.float32
) -> None:
    """Step on until one batch is at the end of its working set."""
    a = solves[0]
    if busy < _ABREAST:
        for _ in range(a.end - a.slot):
            i = working[a.slot]
            change = _step(a, i, dots(rows, (i,), (a.w,))[0], points, working, bound)
            if change != 0:
                add_scaled(rows, (i,), (a.w,), (change,))
        return
    b, c, d = solves[1], solves[2], solves[3]
    w = (a.w, b.w, c.w, d.w)
    for _ in range(min(a.end - a.slot, b.end - b.slot, c.end - c.slot, d.end - d.slot)):
        four = (working[a.slot], working[b.slot], working[c.slot], working[d.slot])
        margins = dots(rows, four, w)
        changes = (
            _step(a, four[0], margins[0], points, working, bound),
            _step(b, four[1], margins[1], points, working, bound),
            _step(c, four[2], margins[2], points, working, bound),
            _step(d, four[3], margins[3], points, working, bound),
        )
        add_scaled(rows, four, w, changes)


@kernel(exact=True, inner=True)
def _step(
    solve: Any, i: int, margin: np.float32, points: Any, working: Ints, bound: np.float32
) -> np.float32:
    """Update one α, and return its change. There is no branch, as none could be predicted."""
    point, shortfall = points[i], _ONE - margin
    updated = min(max(point.alpha + shortfall * point.step_size, _ZERO), bound)
    change: np.float32 = updated - point.alpha
    has_moved, point.alpha = updated != point.alpha, updated
    # A settled point leaves the set until it violates again.
    working[solve.kept] = i
    solve.kept += np.uint64(has_moved)
    solve.worst = max(solve.worst, abs(shortfall) * np.float32(has_moved))
    solve.slot += _NEXT
    return change


@kernel(exact=True, inner=True)
def _sweep_again(solve: Any, rows: Floats, points: Any, working: Ints, bound: np.float32) -> None:
    solve.sweeps += 1
    if solve.sweeps % _PATIENT_SWEEPS == 0:
        _conjugate_gradients(solve, rows, points, working[solve.first : solve.kept], bound)
    # A new order for every sweep: a fixed one converges far more slowly.
    first, shuffle = solve.first, solve.shuffle
    for slot in range(solve.kept - first):
        shuffle = shuffle * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        place = first + (((shuffle >> np.uint64(32)) * (slot + _NEXT)) >> np.uint64(32))
        working[first + slot], working[place] = working[place], working[first + slot]
    solve.shuffle = shuffle
    _rewind(solve)


@kernel(exact=True, inner=True)
def _conjugate_gradients(
    solve: Any, rows: Floats, points: Any, working: Ints, bound: np.float32
) -> None:
    """Move every α that is strictly inside [0, bound] at once.

    A step that takes an α to a limit ends there, and the search starts afresh without it.
    """
    w, move, afresh = (solve.w,), (solve.w + _NEXT,), np.float32(np.inf)
    for i in working:
        points[i].direction = 0
    last_squares = afresh
    for _ in range(2 * len(working)):
        squares, worst = _ZERO, _ZERO
        for i in working:
            point = points[i]
            point.shortfall = _ONE - dots(rows, (i,), w)[0] if 0 < point.alpha < bound else _ZERO
            squares += point.shortfall * point.shortfall
            worst = max(worst, abs(point.shortfall))
        if worst <= np.float32(0.5) * solve.target:
            break
        momentum, last_squares = squares / last_squares, squares
        for j in range(rows.shape[1]):
            rows[move[0], j] = 0
        slope, room, first_to_stop = _ZERO, afresh, points[working[0]]
        for i in working:
            point = points[i]
            point.direction = speed = point.shortfall + momentum * point.direction
            add_scaled(rows, (i,), move, (speed,))
            slope += speed * point.shortfall
            until_limit = (bound - point.alpha if speed > 0 else point.alpha) / abs(speed)
            if until_limit < room:
                room, first_to_stop = until_limit, point
        length = min(slope / dots(rows, move, move)[0], room)
        if not length > 0:
            break
        for i in working:
            points[i].alpha = min(max(points[i].alpha + length * points[i].direction, _ZERO), bound)
        add_scaled(rows, move, w, (length,))
        if length == room:
            first_to_stop.alpha = bound if first_to_stop.direction > 0 else _ZERO
            last_squares = afresh
        solve.steps += len(working)
