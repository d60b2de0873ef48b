// A pair under its first draw of ξ, as the overview picture takes it.

import { projectAndRound, sharedDraw } from "../maths/algorithm.js";
import { replicableFingerprint } from "../../../../player/js/maths/fingerprint.js";
import { sharedRandomness } from "../../../../player/js/maths/streams.js";

/**
 * @import { PairSummary } from "../../../../player/js/overview.js"
 * @import { Experiment } from "../maths/runs.js"
 * @import { Pair } from "./running_count.js"
 */

const SUMMARY_POINTS = 40;
const SUMMARY_MATRIX_ROWS = 14;

/** @param {Float64Array[]} vectors */
const distanceOf = ([first, second]) => Math.hypot(...first.map((value, i) => value - second[i]));

/**
 * @param {Experiment} experiment
 * @param {Pair} pair
 * @param {number} index
 * @returns {PairSummary}
 */
export function summaryOf(experiment, { labs }, index) {
  const { k, L, seed, batches } = experiment;
  const [xi] = sharedRandomness(seed, index);
  const shared = sharedDraw(xi, experiment);
  const decisions = labs.map((lab) => projectAndRound(lab.average, shared, L));
  const matrixRow = (/** @type {number} */ row) => shared.projection.lift(new Float64Array(k).fill(1, row, row + 1));
  return {
    batches,
    points: labs.map((lab) => lab.points.slice(0, SUMMARY_POINTS)),
    solutions: labs.map((lab) => lab.solutions.map((solution) => [...solution])),
    averages: labs.map((lab) => [...lab.average]),
    matrix: Array.from({ length: Math.min(k, SUMMARY_MATRIX_ROWS) }, (_, row) => [...matrixRow(row)]),
    projected: decisions.map(({ projected }) => [...projected]),
    vertices: decisions.map(({ vertex }) => [...vertex]),
    fingerprints: decisions.map(({ vertex }) => replicableFingerprint(experiment, vertex, xi)),
    gaps: {
      solutions: distanceOf(labs.map((lab) => lab.solutions[0])),
      averages: distanceOf(labs.map((lab) => lab.average)),
      projected: distanceOf(decisions.map(({ projected }) => projected)),
      rounded: distanceOf(decisions.map(({ rounded }) => rounded)),
    },
    rounding: "grid",
  };
}
