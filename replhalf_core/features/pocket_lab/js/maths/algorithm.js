// The paper's five steps, as in algorithm.py. Steps 1 and 2 see the sample and bring two labs
// close. Steps 3 to 5 see the shared randomness ξ, and make close identical.

import { Projection } from "../../../../player/js/maths/projection.js";
import { roundToGrid, sharedGrid } from "../../../../player/js/maths/rounding.js";
import { Svm } from "./svm.js";
import { unit } from "../../../../player/js/maths/vectors.js";

/** @import { Sampler } from "./sample.js" */

/**
 * What labs must agree on beforehand, beside ξ. The number of batches is no part of it.
 * @typedef {import("../../../../player/js/maths/fingerprint.js").Recipe} Recipe
 */

/**
 * w̄ = (w₁ + … + w_B) / B, where wᵢ is the unit vector that solves batch i.
 * @param {Sampler} sampler
 * @param {Recipe} recipe
 * @param {number} batches
 * @param {(index: number, points: Float64Array, solution: Float64Array) => void} [watch]
 */
export function solveAndAverage(sampler, recipe, batches, watch) {
  const svm = new Svm(recipe.batchSize, recipe.d);
  const points = new Float64Array(recipe.batchSize * recipe.d);
  const total = new Float64Array(recipe.d);
  for (let index = 0; index < batches; index++) {
    // 1. Solve each batch.
    const solution = svm.solve(sampler.draw(points));
    // 2. Average. Two labs' averages are about 1/√B apart.
    for (let j = 0; j < total.length; j++) total[j] += solution[j];
    watch?.(index, points, solution);
  }
  return total.map((sum) => sum / batches);
}

/**
 * Everything that one draw of ξ decides.
 * @param {bigint} xi
 * @param {Recipe} recipe
 */
export function sharedDraw(xi, { d, k }) {
  return { projection: new Projection(xi, d, k), grid: sharedGrid(xi, k) };
}

/**
 * w = Aᵀb / ‖Aᵀb‖, where b is A·w̄ rounded.
 * @param {Float64Array} average
 * @param {ReturnType<typeof sharedDraw>} shared
 * @param {number} L
 */
export function projectAndRound(average, { projection, grid }, L) {
  // 3. Project to k coordinates with the random matrix A.
  const projected = projection.project(average);
  // 4. Round on a randomly shifted grid. Points that are close most likely get one vertex.
  const { vertex, rounded } = roundToGrid(projected, grid, L);
  // 5. Lift the vertex back to d coordinates, and scale it to length 1.
  const weights = unit(projection.lift(rounded));
  return { projected, vertex, rounded, weights };
}
