// Whole runs: what one phone trains, and the labs of Explore. The worker does these.

import {
  ordinaryFingerprint,
  replicableFingerprint,
} from "../../../../player/js/maths/fingerprint.js";
import { keyOf, numbered, sharedRandomness } from "../../../../player/js/maths/streams.js";
import { projectAndRound, sharedDraw, solveAndAverage, solverFor } from "./algorithm.js";
import { errorOnFreshPoints, Sampler, turned } from "./sample.js";

/**
 * @import { Recipe } from "../../../../player/js/maths/fingerprint.js"
 * @import { Population } from "./sample.js"
 * @typedef {{without: string, noise: number, drift: number, turn: number}} Alterations
 * @typedef {Recipe & Population & Alterations & {batches: number, eps: number, rho: number,
 *   seed: number, dataSeed: number}} Experiment
 * @typedef {{experiment: Experiment, pair: number, lab: number}} Lab
 * @typedef {(share: number) => void} Progress
 */

/** A sample that is fitted whole is held in memory. */
export const WHOLE_NUMBERS = 5e6;
// One fit takes far longer where the classes overlap.
export const OVERLAPPING_SAMPLES = 2000;
const [OWN_POINTS, SCENE_POINTS, POINTS_OF_EACH_LAB, SCENE_SOLUTIONS] = [160, 240, 24, 150];

/**
 * The ordinary SVM gets a lab's whole sample wherever that is quick.
 * @param {Experiment} experiment
 */
export const ordinarySamples = ({ batches, batchSize, d, noise }) =>
  Math.min(
    batches * batchSize,
    noise ? OVERLAPPING_SAMPLES : Infinity,
    Math.floor(WHOLE_NUMBERS / d),
  );

/** Learners see only y·x, so any labels will do for the signed points. @param {number} i */
const labelOf = (i) => (i % 2 ? 1 : -1);

/**
 * An ordinary SVM and the replicable learner, both on the one sample that `secret` names.
 * @param {{experiment: Experiment, secret: string}} job
 * @param {Progress} progress
 */
export function trainLab({ experiment, secret }, progress) {
  const { d, L, seed, batches, eps } = experiment;
  const points = new Float64Array(ordinarySamples(experiment) * d);
  const [average] = solveAndAverage(
    new Sampler(experiment, keyOf("sample", secret)),
    experiment,
    [batches],
    (index, batch) => {
      const start = index * batch.length;
      if (start < points.length) points.set(batch.subarray(0, points.length - start), start);
      progress(index / batches);
    },
  );
  const [xi] = sharedRandomness(seed);
  const { vertex, weights } = projectAndRound(average, sharedDraw(xi, experiment), L);
  const ordinary = solverFor(experiment, points.length / d).solve(points);
  // One test for all, so identical models show one error.
  const errorOf = errorOnFreshPoints(
    experiment,
    keyOf("test", "room"),
    Math.max(4000, Math.ceil(100 / eps)),
  );
  return {
    points: flatView(points, d),
    ordinary: { fingerprint: ordinaryFingerprint(ordinary), error: errorOf(ordinary) },
    replicable: {
      fingerprint: replicableFingerprint(experiment, vertex, xi),
      error: errorOf(weights),
    },
  };
}

/**
 * Some labelled points, as [across, up, y].
 * @param {Float64Array} signed
 * @param {number} d
 */
function flatView(signed, d) {
  return Array.from({ length: Math.min(OWN_POINTS, signed.length / d) }, (_, i) => {
    const [across, second, third] = signed.subarray(i * d, (i + 1) * d);
    // Seen along the second axis alone, a lopsided cluster is a speck.
    return [
      labelOf(i) * across,
      labelOf(i) * (d > 2 ? 0.6 * second + 0.8 * third : second),
      labelOf(i),
    ];
  });
}

/**
 * How far this lab's population is turned. Only the second lab of a pair drifts.
 * @type {(experiment: Experiment, lab: number) => number}
 */
export const degreesOf = ({ turn, drift }, lab) => turn + (lab === 1 ? drift : 0);

/**
 * This lab's draws of ξ, which all labs share unless that is what is left out.
 * @type {(experiment: Experiment, pair: number, lab: number, draws: number) => bigint[]}
 */
export function drawsOf({ seed, without }, pair, lab, draws) {
  if (without === "randomness") return [0n];
  return [
    ...(without === "sharing" && lab
      ? numbered(keyOf("own xi", seed, pair, lab), draws)
      : sharedRandomness(seed, pair, draws)),
  ];
}

/** Before any turn: turning a sample turns its solutions with it. @param {Lab} job */
const samplerOf = ({ experiment, pair, lab }) =>
  new Sampler(experiment, keyOf("sample", experiment.dataSeed, pair, lab), experiment.noise);

/** @type {(job: Lab) => (vector: Float64Array) => Float64Array} */
const turnOf =
  ({ experiment, lab }) =>
  (vector) =>
    turned(vector, degreesOf(experiment, lab));

/**
 * One SVM on each of several starts of a lab's sample.
 * @type {(job: Lab, counts: number[]) => Float64Array[]}
 */
function wholeFits(job, counts) {
  const { d } = job.experiment;
  const points = samplerOf(job).draw(new Float64Array(Math.max(...counts) * d));
  return counts
    .map((count) => solverFor(job.experiment, count).solve(points.subarray(0, count * d)))
    .map(turnOf(job));
}

/**
 * A lab's w̄ after each number of batches. Without batches, its one fit on as many points.
 * @type {(job: Lab & {sizes: number[]}, progress?: Progress) => Float64Array[]}
 */
export function averagesOf(job, progress) {
  const { experiment, sizes } = job;
  if (experiment.without === "batches")
    return wholeFits(
      job,
      sizes.map((batches) => batches * experiment.batchSize),
    );
  const most = Math.max(...sizes);
  return solveAndAverage(samplerOf(job), experiment, sizes, (index) =>
    progress?.(index / most),
  ).map(turnOf(job));
}

/**
 * One lab of the scene, apart from its averages. The first two labs are the pair that is counted.
 * @param {Lab} job
 */
export function sceneLab(job) {
  const { experiment, pair, lab } = job;
  const { d, batches, batchSize } = experiment;
  const turn = turnOf(job);
  const count = Math.min(lab ? POINTS_OF_EACH_LAB : SCENE_POINTS, batches * batchSize);
  const signed = samplerOf(job).draw(new Float64Array(count * d));
  const labels = Array.from({ length: count }, (_, i) => labelOf(i));
  /** @type {number[]} */
  const solutions = [];
  if (!lab)
    solveAndAverage(
      samplerOf(job),
      experiment,
      [Math.min(SCENE_SOLUTIONS, batches)],
      (_, __, solution) => solutions.push(...turn(solution)),
    );
  return {
    xi: String(drawsOf(experiment, pair, lab, 1)[0]),
    ordinary: wholeFits(job, [ordinarySamples(experiment)])[0],
    points: labels.flatMap((label, i) =>
      [...turn(signed.subarray(i * d, (i + 1) * d))].map((value) => label * value),
    ),
    labels,
    solutions,
  };
}
