// One pair of labs, compared at every number of batches and every grid length from the same runs.

import { roundCoordinate } from "../../../../player/js/maths/rounding.js";
import { keyOf } from "../../../../player/js/maths/streams.js";
import { lift, projectAndRound, round, sharedDraw } from "./algorithm.js";
import { averagesOf, degreesOf, drawsOf } from "./runs.js";
import { errorOnFreshPoints, turned } from "./sample.js";

/**
 * @import { Shared } from "./algorithm.js"
 * @import { Experiment, Progress } from "./runs.js"
 * @typedef {{experiment: Experiment, pair: number, sizes: number[], lengths: number[]}} PairJob
 *
 * @typedef {object} PairCount
 * @property {number} matches under how many of the `draws` of ξ the two models were identical
 * @property {number} draws
 * @property {boolean} agree under the first draw, which is the one that is shown
 * @property {number} error the mean, over the models that were tested
 * @property {number} within the share of those within ε
 */

/**
 * How many draws of ξ are tried on each pair. Testing a model is slow, so only the first few are
 * tested.
 */
export const [DRAWS, TESTED_DRAWS] = [100, 5];

/**
 * @param {PairJob} job
 * @param {Progress} progress
 */
export function countPair(job, progress) {
  return compareLabs(
    job,
    [0, 1].map((lab) => averagesOf({ ...job, lab }, (share) => progress((lab + share) / 2))),
  );
}

/**
 * @param {PairJob} job
 * @param {Float64Array[][]} averages by lab, and then by size
 * @returns {PairCount[][]} by size, and then by length
 */
export function compareLabs({ experiment, pair, sizes, lengths }, averages) {
  const xis = [0, 1].map((lab) => drawsOf(experiment, pair, lab, DRAWS));
  const draws = xis[0].length;
  const tested = 2 * Math.min(draws, TESTED_DRAWS);
  const errorOf = testOf(experiment, pair);
  const counts = sizes.map(() =>
    lengths.map(() => ({ matches: 0, draws, agree: false, error: 0, within: 0 })),
  );
  for (let draw = 0; draw < draws; draw++) {
    const isShared = xis[0][draw] === xis[1][draw];
    const first = sharedDraw(xis[0][draw], experiment);
    const shared = [first, isShared ? first : sharedDraw(xis[1][draw], experiment)];
    const projected = averages.map((own, lab) =>
      own.map((average) => shared[lab].projection.project(average)),
    );
    lengths.forEach((L, length) => {
      sizes.forEach((_, size) => {
        // Under another ξ, the same whole numbers name another model.
        if (!isShared || !roundAlike(projected[0][size], projected[1][size], first, L)) return;
        counts[size][length].matches++;
        counts[size][length].agree ||= draw === 0;
      });
      if (draw >= TESTED_DRAWS) return;
      projected.forEach((own, lab) => {
        let error = 0;
        own.forEach((z, size) => {
          // More batches seldom move a lab to another vertex.
          if (!size || !roundAlike(z, own[size - 1], shared[lab], L)) {
            error = errorOf(
              turned(
                lift(round(z, shared[lab], L).rounded, shared[lab]),
                -degreesOf(experiment, lab),
              ),
            );
          }
          counts[size][length].error += error;
          counts[size][length].within += Number(error <= experiment.eps);
        });
      });
    });
  }
  return counts.map((row) =>
    row.map((count) => ({ ...count, error: count.error / tested, within: count.within / tested })),
  );
}

/**
 * The error of lab A's model, and under how many of the pair's seeds all these labs get one model.
 * @param {{experiment: Experiment, pair: number, averages: Float64Array[]}} job
 */
export function sceneEnding({ experiment, pair, averages }) {
  const { L, turn, without } = experiment;
  const draws = drawsOf(experiment, pair, 0, DRAWS).map((xi) => sharedDraw(xi, experiment));
  const together = draws.filter((shared) => {
    const [first, ...others] = averages.map((average) => shared.projection.project(average));
    return without !== "sharing" && others.every((other) => roundAlike(first, other, shared, L));
  });
  const { weights } = projectAndRound(averages[0], draws[0], L);
  const error = testOf(experiment, pair)(turned(weights, -turn));
  return { error, labs: averages.length, seeds: draws.length, together: together.length };
}

/** @type {(experiment: Experiment, pair: number) => (weights: Float64Array) => number} */
const testOf = (experiment, pair) =>
  errorOnFreshPoints(
    experiment,
    keyOf("test", experiment.dataSeed, pair),
    Math.max(1000, Math.ceil(50 / experiment.eps)),
  );

/** @type {(first: Float64Array, second: Float64Array, shared: Shared, L: number) => boolean} */
function roundAlike(first, second, { grid }, L) {
  for (let i = 0; i < first.length; i++) {
    if (
      grid
        ? roundCoordinate(first, i, grid, L) !== roundCoordinate(second, i, grid, L)
        : first[i] !== second[i]
    )
      return false;
  }
  return true;
}
