// Alon–Klartag rounding to the shared, shifted grid, as in mechanisms/rounding.py.

import { named, uniform } from "./streams.js";

/**
 * What ξ decides about the grid, in units of its length L, so that it serves every L.
 * @typedef {{shifts: Float64Array, thresholds: Float64Array}} Grid
 */

const offsetsKey = named("offsets");
const thresholdsKey = named("thresholds");

/**
 * @param {bigint} xi
 * @param {number} k
 * @returns {Grid}
 */
export function sharedGrid(xi, k) {
  return { shifts: uniform(offsetsKey(xi), k), thresholds: uniform(thresholdsKey(xi), k) };
}

/**
 * ⌊s⌋ + [u < s − ⌊s⌋], where s is coordinate i of z, in cells from the grid's offset.
 * @param {Float64Array} z
 * @param {number} i
 * @param {Grid} grid
 * @param {number} L
 */
export function roundCoordinate(z, i, grid, L) {
  const s = (z[i] - L * grid.shifts[i]) / L;
  const below = Math.floor(s);
  return grid.thresholds[i] < s - below ? below + 1 : below;
}

/**
 * The whole numbers that name what z is rounded to, and that point.
 * @param {Float64Array} z
 * @param {Grid} grid
 * @param {number} L
 */
export function roundToGrid(z, grid, L) {
  const vertex = z.map((_, i) => roundCoordinate(z, i, grid, L));
  return { vertex, rounded: vertex.map((cells, i) => L * grid.shifts[i] + L * cells) };
}
