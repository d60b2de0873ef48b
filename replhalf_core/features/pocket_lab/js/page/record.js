// The phone's own runs, as the record that the walkthrough's scene is drawn from.

import { recipeTerms } from "../../../../player/js/maths/fingerprint.js";
import { hasMatrix } from "../maths/algorithm.js";
import { degreesOf, drawsOf } from "../maths/runs.js";
import { turned } from "../maths/sample.js";

/**
 * @import { SceneRecord } from "../../../walkthrough/js/record.js"
 * @import { Experiment, sceneOpening } from "../maths/runs.js"
 * @import { Study } from "./study.js"
 */

/** @type {Record<string, string | undefined>} What is drawn in place of the rounding. */
const STAND_INS = { rounding: "none", randomness: "fixed" };

/** @param {Float64Array[]} rows */
const flat = (rows) => rows.flatMap((row) => [...row]);

/**
 * With nothing counted yet.
 * @param {{experiment: Experiment, pair: number, study: Study, opening: ReturnType<typeof sceneOpening>, averages?: Float64Array[][]}} runs
 * @returns {SceneRecord}
 */
export function sceneRecord({ experiment, pair, study, opening, averages }) {
  const { d, without, noise, drift, batches, batchSize, L } = experiment;
  const k = hasMatrix(experiment) ? experiment.k : d;
  const truthOf = (/** @type {number} */ lab) =>
    turned(new Float64Array(d).fill(1, 0, 1), degreesOf(experiment, lab));
  const marked =
    without === "projection" || without === "randomness" ? [`"without ${without}"`] : [];
  return {
    runs: JSON.stringify(study.experiment),
    pair,
    d,
    k,
    projects: hasMatrix(experiment),
    without,
    noise,
    drift,
    solver: "SVM",
    batchSize,
    sizes: study.sizes,
    batches,
    plannedBatches: study.planned.batches,
    ordinarySamples: opening.samples,
    rounding: {
      name: STAND_INS[without] ?? "alon-klartag",
      setting: without === "rounding" ? "" : "L",
      label: "Grid length L",
      values: study.lengths,
      value: L,
      planned: study.planned.L,
      recipes: study.lengths.map((L) =>
        [...recipeTerms({ ...experiment, k, L }), ...marked].join(", "),
      ),
    },
    classNames: ["−1", "+1"],
    hasMargin: true,
    truth: truthOf(0),
    otherTruth: drift ? truthOf(1) : [],
    points: flat(opening.points),
    labels: opening.labels,
    solutions: flat(opening.solutions),
    labs: opening.ordinary.map((ordinary, lab) => ({
      xi: String(drawsOf(experiment, pair, lab, 1)[0]),
      ordinary,
      means: flat(averages?.[lab] ?? []),
    })),
    target: 1 - experiment.rho,
    errorTarget: experiment.eps,
    counts: {},
  };
}
