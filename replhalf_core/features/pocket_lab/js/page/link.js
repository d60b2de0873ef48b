// Turns the address's settings into an experiment, with a plan from those that the page carries.

import { OVERLAPPING_SAMPLES, WHOLE_NUMBERS } from "../maths/runs.js";
import { DISTRIBUTIONS } from "../maths/sample.js";

/**
 * @import { Refusal, Table, Values } from "../../../../ui/js/address.js"
 * @import { Experiment } from "../maths/runs.js"
 * @typedef {{data: string, d: number, tau: number, eps: number, rho: number}} Problem
 * @typedef {Problem & {batches: number, batchSize: number, k: number, L: number, isOwn?: boolean}}
 *   Plan `isOwn` if the teacher set a part of it
 *
 * @typedef {object} Carried What `pictures/page.py` wrote into the file.
 * @property {Table} table
 * @property {Plan[]} plans
 * @property {Values} fixed the only learner and rounding that a browser has
 * @property {{work: number, batchNumbers: number, pointOverhead: number}} reach
 * @property {object} deck the scene's
 *
 * @typedef {object} Reading
 * @property {Experiment} experiment
 * @property {Plan} plan what runs where the address leaves all to the planner
 * @property {boolean} isBorrowed whether a part of the run was planned for another problem
 * @property {number} most batches that a browser can run
 */

// How many times the work it is to fit batches with flipped labels.
const NOISE_COST = 8;
const PROBLEM = /** @type {const} */ (["d", "tau", "eps", "rho"]);

/** Whether no step is left out, and no assumption is broken. @param {Experiment} experiment */
export const isPromised = ({ without, noise, drift }) => !(without || noise || drift);

/** @type {(experiment: Experiment, reach: Carried["reach"]) => number} */
function mostBatches({ d, batchSize, without, noise }, { work, pointOverhead }) {
  const inBatches = work / (d + pointOverhead) / (noise ? NOISE_COST : 1);
  const inOneFit = noise ? OVERLAPPING_SAMPLES : WHOLE_NUMBERS / d;
  return Math.min(inBatches, without === "batches" ? inOneFit : Infinity) / batchSize;
}

/** @type {(plan: Plan, problem: Problem) => number} */
const distance = (plan, problem) =>
  PROBLEM.reduce(
    (sum, name) => sum + Math.abs(Math.log(plan[name] / problem[name])),
    plan.data === problem.data ? 0 : 0.01,
  );

/**
 * @param {Values} values of every setting, already checked against the table of settings
 * @param {Carried} carried
 * @returns {Reading | Refusal}
 */
export function readLink(values, { plans, fixed, reach }) {
  /** @type {(problem: string, used: Values) => Refusal} */
  const refusal = (problem, used) => ({ problems: [problem], used });
  const { data } = values;
  if (!Object.hasOwn(DISTRIBUTIONS, data)) {
    const kinds = Object.keys(DISTRIBUTIONS).join(", ");
    return refusal(`This page draws only ${kinds} data. The app also has ${data}.`, { data: "" });
  }
  for (const [name, only] of Object.entries(fixed))
    if (values[name] !== only) return refusal(`This page has only the ${name} ${only}.`, fixed);

  // "auto" is no number, so it leaves the choice to the plan.
  const [d, tau, eps, rho] = PROBLEM.map((name) => +values[name]);
  const problem = { data, d, tau, eps, rho };
  const nearest = plans.reduce((best, each) =>
    distance(each, problem) < distance(best, problem) ? each : best,
  );
  const batchSize = +values["batch-size"] || nearest.batchSize;
  const k = +values.k || Math.min(d, nearest.k);
  const plan = {
    ...nearest,
    batches: Math.ceil((nearest.batches * nearest.batchSize) / batchSize),
  };
  const asked = +values.batches || Math.floor(+values.samples / batchSize);
  if (k > d) return refusal(`k is ${k}, but d is ${d}. Use k from 1 to ${d}.`, { k: "" });
  if (asked === 0)
    return refusal(`samples is less than one batch of ${batchSize}.`, { samples: "" });
  if (+values.batches && +values.samples)
    return refusal("samples and batches both set the size of a run.", { samples: "" });

  const experiment = {
    ...problem,
    seed: +values.seed,
    dataSeed: +values["data-seed"],
    batches: asked || plan.batches,
    batchSize,
    k,
    L: +values.L || plan.L,
    without: values.without === "nothing" ? "" : values.without,
    noise: +values.noise,
    drift: +values.drift,
    turn: +values.turn,
  };
  const most = mostBatches(experiment, reach);
  if (most < 1 || batchSize * d > reach.batchNumbers)
    return refusal(`A batch of ${batchSize} is too large for a browser.`, { "batch-size": "" });
  const isExact = !distance(nearest, problem) && batchSize === nearest.batchSize && k === nearest.k;
  const isWhole = asked && +values.L && +values.k && +values["batch-size"];
  return { experiment, plan, isBorrowed: !isExact && !isWhole, most };
}
