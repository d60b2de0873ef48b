// The distributions of data/synthetic.py. Samples are private, so a cheaper generator draws them.

import { numbered } from "./streams.js";
import { dot } from "./vectors.js";

/** @typedef {{data: string, d: number, tau: number}} Population */

/**
 * A signed point's margin is τ + reach · Beta(2, uniforms − 1), or uniform where `uniforms` is 1.
 * The rest of it is noise, which most points have pushed one way along the second axis.
 * @type {Record<string, {uniforms: number, push: number, reach: (tau: number) => number}>}
 */
export const DISTRIBUTIONS = {
  clouds: { uniforms: 5, push: 0, reach: (tau) => 1 - tau },
  lopsided: { uniforms: 7, push: 2, reach: (tau) => 1 - tau },
  "near-margin": { uniforms: 1, push: 0, reach: (tau) => Math.min(0.2 * tau, 1 - tau) },
};
const MAJORITY = 0.85;

/** A source of signed points y·x, whose first coordinate is their margin. */
export class Sampler {
  /**
   * @param {Population} population
   * @param {bigint} key
   */
  constructor({ data, d, tau }, key) {
    const { uniforms, push, reach } = DISTRIBUTIONS[data];
    this.shape = { d, tau, uniforms, push: push * Math.sqrt(d), reach: reach(tau) };
    this.state = new Int32Array(numbered(key, 2).buffer);
  }

  /** A uniform number in (0, 1), by xoshiro128+ (Blackman and Vigna). */
  uniform() {
    const s = this.state;
    const bits = s[0] + s[3];
    const shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = (s[3] << 11) | (s[3] >>> 21);
    return ((bits >>> 8) + 0.5) * 2 ** -24;
  }

  /**
   * Fill `points` with fresh ones, and return it.
   * @param {Float32Array} points
   */
  draw(points) {
    const { d, tau, push, reach } = this.shape;
    for (let start = 0; start < points.length; start += d) {
      this.fillNormal(points, start + 1, start + d);
      points[start + 1] += this.uniform() < MAJORITY ? push : -push;
      const margin = tau + reach * this.shareOfReach();
      let squares = 1e-30;
      for (let j = start + 1; j < start + d; j++) squares += points[j] * points[j];
      const scale = Math.sqrt((1 - margin * margin) / squares);
      for (let j = start + 1; j < start + d; j++) points[j] *= scale;
      points[start] = margin;
    }
    return points;
  }

  /** The second smallest of several uniform numbers, or the only one. */
  shareOfReach() {
    const { uniforms } = this.shape;
    let smallest = this.uniform();
    let second = 1;
    for (let n = 1; n < uniforms; n++) {
      const u = this.uniform();
      second = Math.min(second, Math.max(smallest, u));
      smallest = Math.min(smallest, u);
    }
    return uniforms === 1 ? smallest : second;
  }

  /**
   * Marsaglia's polar method, which gives two at a time.
   * @param {Float32Array} numbers
   * @param {number} from
   * @param {number} to
   */
  fillNormal(numbers, from, to) {
    while (from < to) {
      const x = 2 * this.uniform() - 1;
      const y = 2 * this.uniform() - 1;
      const squared = x * x + y * y;
      if (squared >= 1) continue;
      const scale = Math.sqrt((-2 * Math.log(squared)) / squared);
      numbers[from++] = x * scale;
      if (from < to) numbers[from++] = y * scale;
    }
  }
}

/**
 * Fresh points to measure errors on. It gives the share of them that a unit vector gets wrong.
 * @param {Population} population
 * @param {bigint} key
 * @param {number} count
 */
export function errorOnFreshPoints(population, key, count) {
  const { d } = population;
  const points = new Sampler(population, key).draw(new Float32Array(count * d));
  return (/** @type {Float64Array} */ w) => {
    // A model at angle θ from the true one can be wrong only where the margin is at most sin θ.
    const atRisk = w[0] > 0 ? Math.sqrt(Math.max(0, 1 - w[0] * w[0])) + 1e-6 : 1;
    let wrong = 0;
    for (let start = 0; start < points.length; start += d) {
      if (points[start] <= atRisk && dot(w, points, start) <= 0) wrong++;
    }
    return wrong / count;
  };
}
