// The paper's five steps, as in algorithm.py. Steps 1 and 2 see the sample and bring two labs
// close. Steps 3 to 5 see the shared randomness ξ, and make close identical.

import { NO_MATRIX, Projection } from "../../../../player/js/maths/projection.js";
import { roundToGrid, sharedGrid } from "../../../../player/js/maths/rounding.js";
import { unit } from "../../../../player/js/maths/vectors.js";
import { SoftSvm } from "./soft_svm.js";
import { Svm } from "./svm.js";

/**
 * @import { Experiment } from "./runs.js"
 * @import { Sampler } from "./sample.js"
 * @typedef {ReturnType<typeof sharedDraw>} Shared
 */

/** @param {Experiment} experiment */
export const hasMatrix = ({ without }) => without !== "projection" && without !== "randomness";

/**
 * Flipped labels leave no margin, so they need the soft one.
 * @param {Experiment} experiment
 * @param {number} size
 */
export const solverFor = ({ d, tau, noise }, size) =>
  noise ? new SoftSvm(size, d, tau) : new Svm(size, d);

/**
 * w̄ = (w₁ + … + w_B) / B, where wᵢ is the unit vector that solves batch i, for each of several B.
 * @param {Sampler} sampler
 * @param {Experiment} experiment
 * @param {number[]} sizes numbers of batches, in rising order
 * @param {(index: number, points: Float64Array, solution: Float64Array) => void} [watch]
 */
export function solveAndAverage(sampler, experiment, sizes, watch) {
  const { batchSize, d } = experiment;
  const svm = solverFor(experiment, batchSize);
  const points = new Float64Array(batchSize * d);
  const total = new Float64Array(d);
  let index = 0;
  return sizes.map((batches) => {
    for (; index < batches; index++) {
      // 1. Solve each batch.
      const solution = svm.solve(sampler.draw(points));
      // 2. Average. Two labs' averages are about 1/√B apart.
      for (let j = 0; j < d; j++) total[j] += solution[j];
      watch?.(index, points, solution);
    }
    return total.map((sum) => sum / batches);
  });
}

/**
 * Everything that one draw of ξ decides, or what stands in for a step that is left out.
 * @param {bigint} xi
 * @param {Experiment} experiment
 */
export function sharedDraw(xi, experiment) {
  const { d, without } = experiment;
  const k = hasMatrix(experiment) ? experiment.k : d;
  const fixedGrid = () => ({
    shifts: new Float64Array(k),
    thresholds: new Float64Array(k).fill(0.5),
  });
  return {
    projection: hasMatrix(experiment) ? new Projection(xi, d, k) : NO_MATRIX,
    grid:
      without === "rounding" ? null : without === "randomness" ? fixedGrid() : sharedGrid(xi, k),
  };
}

/**
 * w = Aᵀb / ‖Aᵀb‖, where b is A·w̄ rounded.
 * @param {Float64Array} average
 * @param {Shared} shared
 * @param {number} L
 */
export function projectAndRound(average, shared, L) {
  // 3. Project to k coordinates with the random matrix A.
  const projected = shared.projection.project(average);
  // 4. Round on a randomly shifted grid. Points that are close most likely get one vertex.
  const { vertex, rounded } = round(projected, shared, L);
  // 5. Lift the vertex back to d coordinates, and scale it to length 1.
  return { vertex, weights: lift(rounded, shared) };
}

/**
 * @type {(projected: Float64Array, shared: Shared, L: number) => ReturnType<typeof roundToGrid>}
 */
export const round = (projected, { grid }, L) =>
  grid
    ? roundToGrid(projected, grid, L)
    : { vertex: projected.slice(), rounded: projected.slice() };

/** @type {(rounded: Float64Array, shared: Shared) => Float64Array} */
export const lift = (rounded, { projection }) => unit(projection.lift(rounded));
