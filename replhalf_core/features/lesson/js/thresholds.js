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
 * The chance that one axis sends two points the same way, by a shared threshold or by one each.
 * @type {(a: number, b: number, shared: boolean) => number}
 */
export const chanceAlike = (a, b, shared) =>
  shared ? 1 - Math.abs(a - b) : a * b + (1 - a) * (1 - b);
