// A browser's own runs, as the record that the walkthrough's scene is drawn from.

import { recipeTerms } from "../../../../player/js/maths/fingerprint.js";
import { hasMatrix } from "../maths/algorithm.js";
import { degreesOf, ordinarySamples } from "../maths/runs.js";
import { turned } from "../maths/sample.js";
import { runsOf } from "./study.js";

/**
 * @import { LabRecord, SceneRecord } from "../../../walkthrough/js/record.js"
 * @import { sceneLab } from "../maths/runs.js"
 * @import { Reading } from "./link.js"
 * @import { Study } from "./study.js"
 */

/** @type {Record<string, string | undefined>} What is drawn in place of the rounding. */
const STAND_INS = { rounding: "none", randomness: "fixed" };

/**
 * With nothing counted yet.
 * @param {Reading} reading
 * @param {number} pair
 * @param {Study} study
 * @param {(ReturnType<typeof sceneLab> & LabRecord)[]} labs
 * @returns {SceneRecord}
 */
export function sceneRecord({ experiment, plan }, pair, { sizes, lengths }, labs) {
  const { d, without, noise, drift, batches, batchSize, L } = experiment;
  const k = hasMatrix(experiment) ? experiment.k : d;
  const truthOf = (/** @type {number} */ lab) =>
    turned(new Float64Array(d).fill(1, 0, 1), degreesOf(experiment, lab));
  const marked = hasMatrix(experiment) ? [] : [`"without ${without}"`];
  const [{ points, labels, solutions }] = labs;
  return {
    ...{ pair, d, k, without, noise, drift, batchSize, sizes, batches },
    ...{ points, labels, solutions, labs },
    runs: runsOf(experiment),
    projects: hasMatrix(experiment),
    solver: "SVM",
    plannedBatches: plan.batches,
    ordinarySamples: ordinarySamples(experiment),
    rounding: {
      name: STAND_INS[without] ?? "alon-klartag",
      setting: without === "rounding" ? "" : "L",
      label: "Grid length L",
      values: lengths,
      value: L,
      planned: plan.L,
      recipes: lengths.map((L) => [...recipeTerms({ ...experiment, k, L }), ...marked].join(", ")),
    },
    classNames: ["−1", "+1"],
    hasMargin: true,
    truth: truthOf(0),
    otherTruth: drift ? truthOf(1) : [],
    target: 1 - experiment.rho,
    errorTarget: experiment.eps,
    counts: {},
  };
}
