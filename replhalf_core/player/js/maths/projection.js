// The shared random projection A, as in mechanisms/projection.py: k Householder reflections drawn
// from ξ, scaled by √(d/k).

import { named, normal } from "./streams.js";

const projectionKey = named("projection");

export class Projection {
  /**
   * @param {bigint} xi
   * @param {number} d
   * @param {number} k
   */
  constructor(xi, d, k) {
    this.d = d;
    this.k = k;
    this.gaussians = normal(projectionKey(xi), k * d - (k * (k - 1)) / 2);
  }

  /**
   * A·v, in k coordinates.
   * @param {Float64Array} vector
   */
  project(vector) {
    const rotated = vector.slice();
    for (let axis = 0; axis < this.k; axis++) this.reflect(rotated, axis, false);
    return rotated.subarray(0, this.k).map((value) => value * Math.sqrt(this.d / this.k));
  }

  /**
   * Aᵀ·b, in d coordinates.
   * @param {Float64Array} point
   */
  lift(point) {
    const padded = new Float64Array(this.d);
    for (let i = 0; i < this.k; i++) padded[i] = point[i] * Math.sqrt(this.d / this.k);
    for (let axis = this.k - 1; axis >= 0; axis--) this.reflect(padded, axis, true);
    return padded;
  }

  /**
   * One reflection of the coordinates from `axis` on, in place.
   * @param {Float64Array} v
   * @param {number} axis
   * @param {boolean} backwards
   */
  reflect(v, axis, backwards) {
    const { d, gaussians: g } = this;
    const row = axis * d - (axis * (axis + 1)) / 2; // g[row + j] goes with v[j].
    let squares = 0;
    for (let j = axis; j < d; j++) squares += g[row + j] * g[row + j];
    // The mirror's normal is g + shift·e₁; this sign of the shift avoids cancellation.
    const sign = g[row + axis] >= 0 ? 1 : -1;
    const shift = sign * Math.sqrt(squares);
    if (backwards) v[axis] *= -sign;
    let along = shift * v[axis];
    for (let j = axis; j < d; j++) along += g[row + j] * v[j];
    along /= Math.max(squares + shift * g[row + axis], 1e-300);
    for (let j = axis; j < d; j++) v[j] -= along * g[row + j];
    v[axis] -= along * shift;
    if (!backwards) v[axis] *= -sign;
  }
}

/**
 * Stands in where the projection is left out.
 * @type {Pick<Projection, "project" | "lift">}
 */
export const NO_MATRIX = { project: (vector) => vector.slice(), lift: (point) => point.slice() };
