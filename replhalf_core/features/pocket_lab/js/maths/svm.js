// The maximum-margin halfspace through the origin, as in solvers/svm.py: it minimises
// ½‖w‖² + Σ max(0, 1 − ⟨w, y·x⟩) / τ², by dual coordinate descent on a working set.

import { dot, unit } from "./vectors.js";

/** No point's margin is further than this, relatively, from what optimality asks of it. */
const BATCH_TOLERANCE = 2e-3;
// Stepping past each coordinate's minimum cuts the number of sweeps.
const OVERSHOOT = 1.3;
// Every solve ends, after about a second's work at most.
const MAX_WORK = 5e8;

/** Solves one batch after another of the same size, without allocating. Points have length 1. */
export class Svm {
  /**
   * @param {number} size
   * @param {{d: number, tau: number}} population
   */
  constructor(size, { d, tau }, tolerance = BATCH_TOLERANCE) {
    this.bound = 1 / tau ** 2;
    this.tolerance = tolerance;
    this.w = new Float64Array(d);
    this.alpha = new Float64Array(size);
    this.working = new Int32Array(size);
    this.stepsLeft = 0;
  }

  /**
   * The unit vector that solves a batch of signed points. The next call overwrites it.
   * @param {Float32Array} points
   */
  solve(points) {
    const { w, alpha, working, bound, tolerance } = this;
    w.fill(0);
    alpha.fill(0);
    this.stepsLeft = MAX_WORK / (w.length + 16);
    // One sweep over a few points gives a direction good enough to screen the others.
    let size = Math.min(alpha.length, 4 * w.length + 8);
    for (let i = 0; i < size; i++) working[i] = i;
    for (let target = Infinity; this.stepsLeft > 0; this.stepsLeft -= alpha.length) {
      this.descend(points, size, target);
      let worst = 0;
      size = 0;
      for (let i = 0; i < alpha.length; i++) {
        const shortfall = 1 - dot(w, points, i * w.length);
        if (shortfall > 0 ? alpha[i] < bound : alpha[i] > 0) {
          working[size++] = i;
          worst = Math.max(worst, Math.abs(shortfall));
        }
      }
      if (worst <= tolerance) break;
      target = Math.max(0.15 * worst, 0.7 * tolerance);
    }
    return unit(w);
  }

  /**
   * Sweep the working set until no violation in it exceeds `target`.
   * @param {Float32Array} points
   * @param {number} size
   * @param {number} target
   */
  descend(points, size, target) {
    const { w, alpha, working, bound } = this;
    for (let shuffle = size; ; ) {
      let worst = 0;
      let kept = 0;
      for (let slot = 0; slot < size; slot++) {
        const i = working[slot];
        const start = i * w.length;
        const shortfall = 1 - dot(w, points, start);
        const updated = Math.min(Math.max(alpha[i] + OVERSHOOT * shortfall, 0), bound);
        const change = updated - alpha[i];
        if (change === 0) continue; // Settled: it leaves the set until it violates again.
        worst = Math.max(worst, Math.abs(shortfall));
        for (let j = 0; j < w.length; j++) w[j] += change * points[start + j];
        alpha[i] = updated;
        // It rejoins at a random place, because a fixed order converges far more slowly.
        shuffle = (Math.imul(shuffle, 1664525) + 1013904223) | 0;
        const place = Math.floor((shuffle >>> 8) * 2 ** -24 * (kept + 1));
        working[kept++] = working[place];
        working[place] = i;
      }
      this.stepsLeft -= size;
      size = kept;
      if (worst <= target || this.stepsLeft <= 0) return;
    }
  }
}
