// The distributions of data/synthetic.py. Samples are private, so a cheaper generator draws them.

import { numbered } from "../../../../player/js/maths/streams.js";
import { dot } from "../../../../player/js/maths/vectors.js";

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

const asUniform = (/** @type {number} */ bits) => (bits + 0.5) * 2 ** -32 + 0.5;
const bell = (/** @type {number} */ x) => Math.exp((-x * x) / 2);

// Layers of equal area cover the normal density. The lowest stands in for the tail too.
const [LAYERS, LAYER_AREA, TAIL] = [128, 9.91256303526217e-3, 3.442619855899];
const WIDTHS = new Float64Array(LAYERS + 1);
WIDTHS.set([LAYER_AREA / bell(TAIL), TAIL]);
for (let i = 1; i < LAYERS - 1; i++)
  WIDTHS[i + 1] = Math.sqrt(-2 * Math.log(LAYER_AREA / WIDTHS[i] + bell(WIDTHS[i])));

/** A source of signed points y·x, whose first coordinate is their margin. */
export class Sampler {
  /**
   * @param {Population} population
   * @param {bigint} key
   * @param {number} noise the share of labels that are flipped
   */
  constructor({ data, d, tau }, key, noise = 0) {
    const { uniforms, push, reach } = DISTRIBUTIONS[data];
    this.shape = { d, tau, uniforms, push: push * Math.sqrt(d), reach: reach(tau), noise };
    this.state = new Int32Array(numbered(key, 2).buffer);
    this.words = new Int32Array(4096);
    this.used = this.words.length;
  }

  /** 32 random bits, as a signed number. */
  bits() {
    if (this.used === this.words.length) this.refill();
    return this.words[this.used++];
  }

  /**
   * xoshiro128++ (Blackman and Vigna), many words at a time so that its state stays in registers.
   */
  refill() {
    const { state, words } = this;
    let [a, b, c, d] = [state[0], state[1], state[2], state[3]];
    for (let i = 0; i < words.length; i++) {
      const sum = (a + d) | 0;
      const shifted = b << 9;
      words[i] = ((sum << 7) | (sum >>> 25)) + a;
      c ^= a;
      d ^= b;
      b ^= c;
      a ^= d;
      c ^= shifted;
      d = (d << 11) | (d >>> 21);
    }
    state.set([a, b, c, d]);
    this.used = 0;
  }

  /** In (0, 1). */
  uniform() {
    return asUniform(this.bits());
  }

  /**
   * Fill `points` with fresh ones, and return it.
   * @param {Float64Array} points
   */
  draw(points) {
    const { d, tau, push, reach, noise } = this.shape;
    for (let start = 0; start < points.length; start += d) {
      for (let j = start + 1; j < start + d; j++) points[j] = this.normal();
      points[start + 1] += this.uniform() < MAJORITY ? push : -push;
      const margin = tau + reach * this.shareOfReach();
      let squares = 1e-30;
      for (let j = start + 1; j < start + d; j++) squares += points[j] * points[j];
      const scale = Math.sqrt((1 - margin * margin) / squares);
      for (let j = start + 1; j < start + d; j++) points[j] *= scale;
      points[start] = margin;
      if (noise && this.uniform() < noise) for (let j = start; j < start + d; j++) points[j] *= -1;
    }
    return points;
  }

  /** The second smallest of several uniform numbers, or the only one. */
  shareOfReach() {
    const { uniforms } = this.shape;
    let smallest = this.bits();
    let second = 2 ** 31 - 1;
    for (let n = 1; n < uniforms; n++) {
      const u = this.bits();
      second = Math.min(second, Math.max(smallest, u));
      smallest = Math.min(smallest, u);
    }
    return asUniform(uniforms === 1 ? smallest : second);
  }

  /**
   * Marsaglia and Tsang's ziggurat: a point of a random layer nearly always lies under the bell.
   */
  normal() {
    for (;;) {
      const bits = this.bits();
      const layer = bits & (LAYERS - 1);
      const x = ((bits >> 7) + 0.5) * 2 ** -24 * WIDTHS[layer];
      if (Math.abs(x) < WIDTHS[layer + 1]) return x;
      if (layer === 0) return Math.sign(x) * this.tail();
      const bottom = bell(WIDTHS[layer]);
      if (bottom + this.uniform() * (bell(WIDTHS[layer + 1]) - bottom) < bell(x)) return x;
    }
  }

  /** A normal number, given that it is beyond `TAIL`. */
  tail() {
    for (;;) {
      const beyond = -Math.log(this.uniform()) / TAIL;
      if (-2 * Math.log(this.uniform()) > beyond * beyond) return TAIL + beyond;
    }
  }
}

/**
 * A copy, rotated from the first axis towards the second, as in data/altered.py.
 * @param {Float64Array} vector
 * @param {number} degrees
 */
export function turned(vector, degrees) {
  const angle = (degrees * Math.PI) / 180;
  const [copy, cosine, sine] = [vector.slice(), Math.cos(angle), Math.sin(angle)];
  copy[0] = cosine * vector[0] - sine * vector[1];
  copy[1] = sine * vector[0] + cosine * vector[1];
  return copy;
}

/**
 * Fresh points to measure errors on. It gives the share of them that a unit vector gets wrong.
 * @param {Population} population
 * @param {bigint} key
 * @param {number} count
 */
export function errorOnFreshPoints(population, key, count) {
  const { d } = population;
  const points = new Sampler(population, key).draw(new Float64Array(count * d));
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
