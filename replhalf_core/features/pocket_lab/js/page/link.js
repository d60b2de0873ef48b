// Reads the page's address. Its names and limits are the app's, and come with the file.

import { WHOLE_NUMBERS } from "../maths/runs.js";
import { DISTRIBUTIONS } from "../maths/sample.js";

/**
 * @import { Colours } from "../../../../player/js/types.js"
 * @import { Experiment } from "../maths/runs.js"
 * @typedef {{allowed: string, low: number, high: number, isWhole: boolean}} Limits
 * @typedef {[batches: number, batchSize: number, k: number, L: number]} Plan
 *
 * @typedef {object} Carried What Python wrote into the file.
 * @property {Record<string, Limits>} limits
 * @property {Record<string, number>} opening
 * @property {Plan} openingPlan
 * @property {string} data
 * @property {Record<string, number[]>} stops
 * @property {Plan[]} plans one for each combination of the stops, the last varying fastest
 * @property {Record<string, string>} fixed
 * @property {Record<string, string>} omissions each step that can be left out, and what runs in its place
 * @property {{work: number, batchNumbers: number, pointOverhead: number}} reach
 * @property {string | null} app the app's address, if it serves this page
 * @property {Record<"light" | "dark", Colours>} palette
 *
 * @typedef {object} Reading
 * @property {Record<string, number>} values every number that is set, by its name in a link
 * @property {string} without the step that is left out, or ""
 * @property {Experiment} [experiment] missing if it cannot run here
 * @property {string} [obstacle] why not
 * @property {string} [forApp] then, the same setting as a query for the app
 * @property {Plan} [planned] the planner's own choice, where the file holds it
 * @property {string[]} problems a sentence for each value that could not be used
 */

export const PLAN_NAMES = ["batches", "batch-size", "k", "L"];
export const UNALTERED = { without: "", noise: 0, drift: 0, turn: 0 };
// How many times the work it is to fit batches with flipped labels.
const NOISE_COST = 8;

/** Whether no step is left out, and no assumption is broken. @param {Experiment} experiment */
export const isPromised = ({ without, noise, drift }) => !(without || noise || drift);

/**
 * The largest run that a phone can do.
 * @param {Experiment} experiment
 * @param {Carried["reach"]} reach
 */
export function mostBatches(
  { d, batchSize, without, noise },
  { work, batchNumbers, pointOverhead },
) {
  const isOneFit = without === "batches";
  if (batchSize * d > batchNumbers || (isOneFit && noise)) return 0;
  return (
    Math.min(
      work / (d + pointOverhead) / (noise ? NOISE_COST : 1),
      isOneFit ? WHOLE_NUMBERS / d : Infinity,
    ) / batchSize
  );
}

/**
 * Keep every good value of a link, and explain each bad one.
 * @param {URLSearchParams} query
 * @param {Carried} carried
 * @returns {Reading}
 */
export function readLink(query, carried) {
  /** @type {string[]} */
  const problems = [];
  const values = { ...carried.opening, ...givenNumbers(query, carried.limits, problems) };
  const without = leftOut(query, carried.omissions, problems);
  const data = query.get("data") ?? carried.data;
  const planned = data === carried.data ? plannedFor(values, carried) : undefined;
  const refused = (/** @type {string} */ obstacle) => {
    // The app opens on other values than this page does.
    const spelled = Object.entries(query.has("preset") ? {} : { data, ...values }).map(
      ([name, value]) => [name, String(value)],
    );
    const forApp = new URLSearchParams({
      ...Object.fromEntries(query),
      ...Object.fromEntries(spelled),
    });
    for (const name of ["view", "room"]) forApp.delete(name);
    return { values, without, obstacle, forApp: String(forApp), planned, problems };
  };

  if (query.has("preset")) return refused("This page has no presets.");
  if (!Object.hasOwn(DISTRIBUTIONS, data))
    return refused(`This page draws only ${Object.keys(DISTRIBUTIONS).join(", ")} data.`);
  for (const [name, only] of Object.entries(carried.fixed)) {
    if ((query.get(name) ?? only) !== only)
      return refused(`This page has only the ${name} ${only}.`);
  }

  const isOpening =
    data === carried.data &&
    Object.keys(carried.stops).every((name) => values[name] === carried.opening[name]);
  const usual = isOpening ? carried.openingPlan : planned;
  // Another k or batch size would need the planner, to choose the rest.
  const base = "k" in values || "batch-size" in values ? undefined : usual;
  const [plannedBatches, batchSize, k, L] = PLAN_NAMES.map((name, i) => values[name] ?? base?.[i]);
  const batches = "samples" in values ? Math.floor(values.samples / batchSize) : plannedBatches;
  const { d, tau, eps, rho, seed, "data-seed": dataSeed, noise, drift, turn } = values;
  if (
    [plannedBatches ?? values.samples, batchSize, k, L].includes(/** @type {any} */ (undefined))
  ) {
    return refused(
      `This page holds no plan for this setting. A link can bring one, by giving all of ${PLAN_NAMES.join(", ")}.`,
    );
  }
  if (k > d) return refused(`k is ${k}, but the data has only d = ${d}. Use k from 1 to ${d}.`);
  if (batches < 1)
    return refused(`samples is ${values.samples}, less than one batch of ${batchSize}.`);
  const experiment = {
    data,
    d,
    tau,
    eps,
    rho,
    seed,
    dataSeed,
    batches,
    batchSize,
    k,
    L,
    without,
    noise,
    drift,
    turn,
  };
  if (query.get("view") !== "explore" && (turn || !isPromised(experiment))) {
    return refused(
      "A phone that is one lab runs the whole algorithm, on data that is not altered. Explore can run this.",
    );
  }
  if (batches > mostBatches(experiment, carried.reach)) {
    const size = `${(batches * batchSize).toLocaleString("en")}${noise ? " noisy" : ""} points in ${d} dimensions`;
    return refused(
      `This is beyond a phone’s reach: each lab would need ${without === "batches" ? "one fit on " : ""}${size}.`,
    );
  }
  return { values, without, planned, problems, experiment };
}

/** @type {(query: URLSearchParams, omissions: Carried["omissions"], problems: string[]) => string} */
function leftOut(query, omissions, problems) {
  const step = query.get("without") ?? "nothing";
  if (Object.hasOwn(omissions, step)) return step;
  if (step !== "nothing")
    problems.push(
      `The link’s without is “${step.slice(0, 40)}”, so it was not used. Use one of ${Object.keys(omissions).join(", ")}.`,
    );
  return "";
}

/**
 * Whether labs at these two readings are meant to get one model.
 * @param {Reading} first
 * @param {Reading} second
 */
export function sameModels({ experiment: first }, { experiment: second }) {
  const deciding = /** @type {const} */ (["data", "d", "tau", "batches", "batchSize", "k", "L"]);
  return deciding.every((name) => first?.[name] === second?.[name]);
}

/**
 * Explore at this experiment, with its whole plan, so that any copy of the lab runs the same.
 * @param {Experiment} experiment
 * @param {URLSearchParams} query says which pair and step are on screen
 */
export function spelledOut({ batchSize, dataSeed, ...others }, query) {
  const values = Object.entries({
    view: "explore",
    ...others,
    "batch-size": batchSize,
    "data-seed": dataSeed,
  });
  const said = values
    .filter(([name, value]) => value || !(name in UNALTERED))
    .map(([name, value]) => [name, String(value)]);
  return new URLSearchParams([
    ...said,
    ...[...query].filter(([name]) => ["pair", "stage", "step"].includes(name)),
  ]);
}

/**
 * @param {URLSearchParams} query
 * @param {Carried["limits"]} limits
 * @param {string[]} problems
 */
function givenNumbers(query, limits, problems) {
  /** @type {Record<string, number>} */
  const values = {};
  for (const [name, { low, high, isWhole, allowed }] of Object.entries(limits)) {
    const text = query.get(name)?.trim() ?? "auto";
    if (text.toLowerCase() === "auto") continue;
    const isNumber = (isWhole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i).test(text);
    if (isNumber && low <= Number(text) && Number(text) <= high) values[name] = Number(text);
    else
      problems.push(
        `The link’s ${name} is “${text.slice(0, 40)}”, so it was left out. Use ${allowed}.`,
      );
  }
  if ("samples" in values && "batches" in values) {
    problems.push(
      "The link’s samples and batches both set the size of a run, so samples was left out.",
    );
    delete values.samples;
  }
  return values;
}

/**
 * @param {Record<string, number>} values
 * @param {Carried} carried
 */
function plannedFor(values, { stops, plans }) {
  let row = 0;
  for (const [name, offered] of Object.entries(stops)) {
    if (!offered.includes(values[name])) return undefined;
    row = row * offered.length + offered.indexOf(values[name]);
  }
  return plans[row];
}
