// Alon–Klartag rounding within one cell of width 1. A draw is one threshold for each axis.
// These repeat `mechanisms/rounding.py`, and a test holds the two equal.

export const CORNERS = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 1],
];

/**
 * @param {number[]} point
 * @param {number[]} thresholds
 */
export function roundByThresholds(point, thresholds) {
  return point.map((at, axis) => Number(thresholds[axis] < at));
}

/**
 * The chance that shared thresholds send two points to one corner. With a corner as `other`, it is
 * the chance of going there.
 * @param {number[]} point
 * @param {number[]} other
 */
export function sharedChance(point, other) {
  return point.reduce((chance, at, axis) => chance * (1 - Math.abs(at - other[axis])), 1);
}

/**
 * The same chance, when each point has thresholds of its own.
 * @param {number[]} point
 * @param {number[]} other
 */
export function separateChance(point, other) {
  return point.reduce(
    (chance, at, axis) => chance * (at * other[axis] + (1 - at) * (1 - other[axis])),
    1,
  );
}
