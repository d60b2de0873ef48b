// The maximum-margin halfspace through the origin. The lab's data always has a margin, so this is
// the direction of the shortest vector in the convex hull of the signed points y·x. Wolfe's method
// (1976) finds it exactly, and in a browser sooner than solvers/svm.py's coordinate descent.

import { Cholesky } from "./cholesky.js";
import { dot, unit } from "../../../../player/js/maths/vectors.js";

/** No point's margin is further than this, relatively, below the support vectors'. */
const TOLERANCE = 1e-9;

/** Solves one batch after another of the same size, without allocating. */
export class Svm {
  /**
   * @param {number} size
   * @param {number} d
   */
  constructor(size, d) {
    const most = Math.min(size, d + 1);
    this.w = new Float64Array(d);
    this.working = new Int32Array(size);
    /** Where the support vectors start. w is their mixture, in `shares`. */
    this.support = new Int32Array(most);
    this.shares = new Float64Array(most);
    this.scratch = new Float64Array(most + 1);
    /** Of 1 + ⟨xᵢ, xⱼ⟩, over the support vectors. */
    this.gram = new Cholesky(most);
  }

  /**
   * The unit vector that solves a batch of signed points. The next call overwrites it.
   * @param {Float64Array} points
   */
  solve(points) {
    const { w, working } = this;
    this.gram.size = 0;
    this.add(points, 0);
    // Points that meet the margin leave the working set. When it is empty, all are checked again.
    for (let size = 0, before = Infinity; ;) {
      const squared = dot(w, w, 0);
      if (!(squared < before)) break; // Each step shortens w, until rounding errors take over.
      const isFullPass = size === 0;
      if (isFullPass) for (; size < working.length; size++) working[size] = size * w.length;
      const needed = squared * (1 - TOLERANCE);
      let [least, worst, kept] = [needed, -1, 0];
      for (let slot = 0; slot < size; slot++) {
        const start = working[slot];
        const margin = dot(w, points, start);
        if (margin >= needed) continue;
        working[kept++] = start;
        if (margin < least) [least, worst] = [margin, start];
      }
      size = kept;
      if (worst >= 0) {
        before = squared;
        this.add(points, worst);
      } else if (isFullPass) break;
    }
    return unit(w);
  }

  /**
   * Make one more point a support vector, and move w to the shortest mixture of them.
   * @param {Float64Array} points
   * @param {number} start
   */
  add(points, start) {
    const { w, support, shares, scratch, gram } = this;
    const d = w.length;
    for (let i = 0; i <= gram.size; i++) {
      const other = i < gram.size ? support[i] : start;
      let sum = 1;
      for (let j = 0; j < d; j++) sum += points[start + j] * points[other + j];
      scratch[i] = sum;
    }
    if (!gram.append(scratch)) return;
    support[gram.size - 1] = start;
    shares[gram.size - 1] = 0;
    while (this.stepToShortest());
    for (let j = 0; j < d; j++) {
      let sum = 0;
      for (let i = 0; i < gram.size; i++) sum += shares[i] * points[support[i] + j];
      w[j] = sum;
    }
  }

  /**
   * Go toward the shortest affine combination. Returns whether a share reached 0 first, and left.
   */
  stepToShortest() {
    const { support, shares, scratch: shortest, gram } = this;
    gram.solveForOnes(shortest);
    let [step, leaving] = [1, -1];
    for (let i = 0; i < gram.size; i++) {
      if (shortest[i] >= 0) continue;
      const reach = shares[i] / (shares[i] - shortest[i]);
      if (reach <= step) [step, leaving] = [reach, i];
    }
    for (let i = 0; i < gram.size; i++) shares[i] += step * (shortest[i] - shares[i]);
    if (leaving < 0) return false;
    gram.remove(leaving);
    support.copyWithin(leaving, leaving + 1);
    shares.copyWithin(leaving, leaving + 1);
    return true;
  }
}
