// The soft-margin SVM of solvers/svm.py: it minimises ½‖w‖² + C Σ max(0, 1 − ⟨w, y·x⟩), with
// C = 1/τ², by dual coordinate descent (Hsieh et al., 2008). The lab's points all have length 1.

import { dot, unit } from "../../../../player/js/maths/vectors.js";

const TOLERANCE = 2e-3;
const MOST_PASSES = 2000;

/** Solves one batch after another of the same size, without allocating. */
export class SoftSvm {
  /**
   * @param {number} size
   * @param {number} d
   * @param {number} tau
   */
  constructor(size, d, tau) {
    this.bound = 1 / tau ** 2;
    this.w = new Float64Array(d);
    this.alpha = new Float64Array(size);
    this.working = new Int32Array(size);
  }

  /**
   * The unit vector that solves a batch of signed points. The next call overwrites it.
   * @param {Float64Array} points
   */
  solve(points) {
    const { w, alpha, working, bound } = this;
    w.fill(0);
    alpha.fill(0);
    // Settled points leave the working set. When the rest is solved, all are checked again.
    for (let size = 0, steps = 0, shuffle = 1; steps < MOST_PASSES * alpha.length;) {
      const isFullPass = size === 0;
      if (isFullPass) for (; size < working.length; size++) working[size] = size;
      let [worst, kept] = [0, 0];
      for (let slot = 0; slot < size; slot++) {
        const i = working[slot];
        const shortfall = 1 - dot(w, points, i * w.length);
        const updated = Math.min(Math.max(alpha[i] + shortfall, 0), bound);
        if (updated === alpha[i]) continue;
        worst = Math.max(worst, Math.abs(shortfall));
        for (let j = 0; j < w.length; j++) w[j] += (updated - alpha[i]) * points[i * w.length + j];
        alpha[i] = updated;
        // A new order for every sweep: a fixed one converges far more slowly.
        shuffle = Math.imul(shuffle, 1664525) + 1013904223;
        const place = (shuffle >>> 8) % (kept + 1);
        working[kept++] = working[place];
        working[place] = i;
      }
      if (isFullPass && worst <= TOLERANCE) break;
      steps += size;
      size = worst <= TOLERANCE ? 0 : kept;
    }
    return unit(w);
  }
}
