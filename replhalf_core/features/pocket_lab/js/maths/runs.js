// Whole runs: what one phone trains, and what Explore counts. The worker does these.

import { projectAndRound, sharedDraw, solveAndAverage } from "./algorithm.js";
import { ordinaryFingerprint, replicableFingerprint } from "../../../../player/js/maths/fingerprint.js";
import { errorOnFreshPoints, Sampler } from "./sample.js";
import { keyOf, sharedRandomness } from "../../../../player/js/maths/streams.js";
import { Svm } from "./svm.js";

/**
 * @import { Recipe } from "./algorithm.js"
 * @import { Population } from "./sample.js"
 * @typedef {Recipe & Population & {batches: number, eps: number, rho: number, seed: number, dataSeed: number}} Experiment
 * @typedef {{fingerprint: string, error: number}} Model
 * @typedef {(share: number) => void} Progress
 */

/** How many draws of ξ a count tries on each pair of samples. */
export const DRAWS = 100;
const SHOWN_POINTS = 160;
const SHOWN_SOLUTIONS = 6;
// As for Python's plain SVM, which holds its sample in memory.
const ORDINARY_NUMBERS = 5e6;

/**
 * @param {Experiment} experiment
 * @param {(string | number)[]} name
 */
function testOf(experiment, ...name) {
  return errorOnFreshPoints(experiment, keyOf("test", ...name), Math.max(4000, Math.ceil(100 / experiment.eps)));
}

/**
 * Steps 1 and 2 on one sample, keeping its first `keep` points and its first few solutions.
 * @param {Experiment} experiment
 * @param {bigint} key
 * @param {number} keep
 * @param {Progress} progress
 */
function summarise(experiment, key, keep, progress) {
  const { d, batches, batchSize } = experiment;
  const points = new Float64Array(Math.min(keep, batches * batchSize) * d);
  /** @type {Float64Array[]} */
  const solutions = [];
  const average = solveAndAverage(new Sampler(experiment, key), experiment, batches, (index, batch, solution) => {
    const start = index * batch.length;
    if (start < points.length) points.set(batch.subarray(0, points.length - start), start);
    if (index < SHOWN_SOLUTIONS) solutions.push(solution.slice());
    progress(index / batches);
  });
  return { points, solutions, average };
}

/**
 * Some labelled points in a flat view, as [across, up, y]. Learners see only y·x, so any y will do.
 * @param {Float64Array} signed
 * @param {number} d
 * @returns {[number, number, number][]}
 */
function shownPoints(signed, d) {
  return Array.from({ length: Math.min(SHOWN_POINTS, signed.length / d) }, (_, i) => {
    const label = i % 2 ? 1 : -1;
    const [across, second, third] = signed.subarray(i * d, (i + 1) * d);
    // Seen along the second axis alone, a lopsided cluster is a speck.
    return [label * across, label * (d > 2 ? 0.6 * second + 0.8 * third : second), label];
  });
}

/**
 * An ordinary SVM and the replicable learner, both on the one sample that `secret` names.
 * @param {{experiment: Experiment, secret: string}} job
 * @param {Progress} progress
 */
export function trainLab({ experiment, secret }, progress) {
  const { d, L, seed } = experiment;
  const { points, average } = summarise(experiment, keyOf("sample", secret), Math.floor(ORDINARY_NUMBERS / d), progress);
  const [xi] = sharedRandomness(seed);
  const { vertex, weights } = projectAndRound(average, sharedDraw(xi, experiment), L);
  const ordinary = new Svm(points.length / d, d).solve(points);
  const errorOf = testOf(experiment, "room"); // One test for all, so identical models show one error.
  return {
    points: shownPoints(points, d),
    ordinary: { fingerprint: ordinaryFingerprint(ordinary), error: errorOf(ordinary) },
    replicable: { fingerprint: replicableFingerprint(experiment, vertex, xi), error: errorOf(weights) },
  };
}

/**
 * Everything that two averages need to be rounded under each draw of ξ, for any L.
 * @param {Experiment} experiment
 * @param {number} index
 * @param {Float64Array[]} averages
 */
export function projectPair(experiment, index, averages) {
  return Array.from(sharedRandomness(experiment.seed, index, DRAWS), (xi) => {
    const { projection, grid } = sharedDraw(xi, experiment);
    return { grid, projected: averages.map((average) => projection.project(average)) };
  });
}

/**
 * Two labs on independent samples, up to the rounding.
 * @param {{experiment: Experiment, index: number}} job
 * @param {Progress} progress
 */
export function runPair({ experiment, index }, progress) {
  const labs = [0, 1].map((lab) => {
    const key = keyOf("sample", experiment.dataSeed, index, lab);
    const run = summarise(experiment, key, SHOWN_POINTS, (share) => progress((lab + share) / 2));
    return { ...run, points: shownPoints(run.points, experiment.d) };
  });
  const averages = labs.map((lab) => lab.average);
  return { labs, draws: projectPair(experiment, index, averages) };
}

/**
 * Over both labs and all draws of ξ: the mean error, and the share of models within ε.
 * @param {{experiment: Experiment, index: number, averages: Float64Array[]}} job
 */
export function testPair({ experiment, index, averages }) {
  const errorOf = testOf(experiment, experiment.dataSeed, index);
  const errors = Array.from(sharedRandomness(experiment.seed, index, DRAWS)).flatMap((xi) => {
    const shared = sharedDraw(xi, experiment);
    const [first, second] = averages.map((average) => projectAndRound(average, shared, experiment.L));
    const error = errorOf(first.weights);
    return [error, first.vertex.every((cells, i) => cells === second.vertex[i]) ? error : errorOf(second.weights)];
  });
  return {
    error: errors.reduce((sum, error) => sum + error) / errors.length,
    withinEps: errors.filter((error) => error <= experiment.eps).length / errors.length,
  };
}
