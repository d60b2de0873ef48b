// Reads the page's address. Its names and limits are the app's, and come with the file.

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
 * @property {{work: number, batchNumbers: number, pointOverhead: number}} reach
 * @property {string | null} app the app's address, if it serves this page
 * @property {Record<"light" | "dark", Colours>} palette
 *
 * @typedef {object} Reading
 * @property {Record<string, number>} values every number that is set, by its name in a link
 * @property {Experiment} [experiment] missing if it cannot run here
 * @property {string} [obstacle] why not
 * @property {string} [forApp] then, the same setting as a query for the app
 * @property {Plan} [planned] the planner's own choice, where the file holds it
 * @property {string[]} problems a sentence for each value that could not be used
 */

export const PLAN_NAMES = ["batches", "batch-size", "k", "L"];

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
  const data = query.get("data") ?? carried.data;
  const planned = data === carried.data ? plannedFor(values, carried) : undefined;
  const refused = (/** @type {string} */ obstacle) => {
    // The app opens on other values than this page does.
    const spelled = Object.entries(query.has("preset") ? {} : { data, ...values }).map(([name, value]) => [name, String(value)]);
    const forApp = new URLSearchParams({ ...Object.fromEntries(query), ...Object.fromEntries(spelled) });
    for (const name of ["view", "room"]) forApp.delete(name);
    return { values, obstacle, forApp: String(forApp), planned, problems };
  };

  if (query.has("preset")) return refused("This page has no presets.");
  if (!Object.hasOwn(DISTRIBUTIONS, data)) return refused(`This page draws only ${Object.keys(DISTRIBUTIONS).join(", ")} data.`);
  for (const [name, only] of Object.entries(carried.fixed)) {
    if ((query.get(name) ?? only) !== only) return refused(`This page has only the ${name} ${only}.`);
  }

  const isOpening = data === carried.data && Object.keys(carried.stops).every((name) => values[name] === carried.opening[name]);
  const usual = isOpening ? carried.openingPlan : planned;
  // Another k or batch size would need the planner, to choose the rest.
  const base = "k" in values || "batch-size" in values ? undefined : usual;
  const [plannedBatches, batchSize, k, L] = PLAN_NAMES.map((name, i) => values[name] ?? base?.[i]);
  const batches = "samples" in values ? Math.floor(values.samples / batchSize) : plannedBatches;
  const { d, tau, eps, rho, seed, "data-seed": dataSeed } = values;
  if ([plannedBatches ?? values.samples, batchSize, k, L].includes(/** @type {any} */ (undefined))) {
    return refused(`This page holds no plan for this setting. A link can bring one, by giving all of ${PLAN_NAMES.join(", ")}.`);
  }
  if (k > d) return refused(`k is ${k}, but the data has only d = ${d}. Use k from 1 to ${d}.`);
  if (batches < 1) return refused(`samples is ${values.samples}, less than one batch of ${batchSize}.`);
  const { work, batchNumbers, pointOverhead } = carried.reach;
  if (batches * batchSize * (d + pointOverhead) > work || batchSize * d > batchNumbers) {
    const size = `${(batches * batchSize).toLocaleString("en")} points in ${d} dimensions`;
    return refused(`This is beyond a phone’s reach: each lab would need ${size}.`);
  }
  return { values, planned, problems, experiment: { data, d, tau, eps, rho, seed, dataSeed, batches, batchSize, k, L } };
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
 */
export function spelledOut({ batchSize, dataSeed, ...others }) {
  const values = { view: "explore", ...others, "batch-size": batchSize, "data-seed": dataSeed };
  return new URLSearchParams(Object.entries(values).map(([name, value]) => [name, String(value)]));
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
    else problems.push(`The link’s ${name} is “${text.slice(0, 40)}”, so it was left out. Use ${allowed}.`);
  }
  if ("samples" in values && "batches" in values) {
    problems.push("The link’s samples and batches both set the size of a run, so samples was left out.");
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
