// Runs for the walkthrough that need no server: this browser's workers train and count them.

import { cellName } from "../../../walkthrough/js/record.js";
import { whole } from "../../../walkthrough/js/words.js";
import { DRAWS, TESTED_DRAWS } from "../maths/count.js";
import { degreesOf } from "../maths/runs.js";
import { turned } from "../maths/sample.js";
import { isPromised, readLink } from "./link.js";
import { aboutRun } from "./parts.js";
import { sceneRecord } from "./record.js";
import { countsOf, roundSizes, Study } from "./study.js";

/**
 * @import { Values } from "../../../../ui/js/address.js"
 * @import { Source } from "../../../../ui/js/follow.js"
 * @import { Experiment } from "../maths/runs.js"
 * @import { Background } from "./background.js"
 * @import { Carried, Reading } from "./link.js"
 */

/** Always as many, so that a count does not depend on when it is read. */
export const PAIRS = 60;
const [MOST_LABS, FIRST_PAIRS] = [12, 4];
// Pairs can come faster than anyone reads, and each drawing takes time from them.
const REDRAW_MS = 100;
const METHOD = [
  `This browser tries each pair under ${DRAWS} shared seeds, or once if nothing is random. Error ` +
    `is measured on new points, under ${TESTED_DRAWS} of those seeds.`,
  "Each tile below is one pair under its first shared seed: = where the two models were " +
    "identical. Pick one to watch it.",
];

/** @type {(carried: Carried, background: Background) => Source} */
export function workerSource(carried, background) {
  /** @type {Study[]} the one that is shown and, if it breaks a promise, the whole algorithm's */
  let studies = [];
  return {
    follow(query, hear) {
      const values = Object.fromEntries(new URLSearchParams(query));
      const asked = readLink(values, carried);
      if ("problems" in asked) return soon(() => hear({ parts: {}, refusal: asked }));
      const reading = { ...asked, experiment: affordable(asked) };
      const { experiment } = reading;
      const unaltered = { ...experiment, without: "", noise: 0, drift: 0 };
      studies = (isPromised(experiment) ? [experiment] : [experiment, unaltered]).map(
        (each) =>
          studies.find((study) => study.covers(each)) ??
          new Study({ ...reading, experiment: each }),
      );
      const advance = progressOf(reading, values, studies, noticesOn(asked, experiment));
      let timer = 0;
      const tell = () => {
        const { tasks, update } = advance();
        timer = 0;
        background.work(tasks, () => (timer ||= setTimeout(tell, REDRAW_MS)));
        hear(update);
      };
      timer = setTimeout(tell);
      return () => (clearTimeout(timer), background.stop());
    },
  };
}

/** A source answers only after `follow` has returned, unless it is stopped first. */
export function soon(/** @type {() => void} */ answer) {
  const timer = setTimeout(answer);
  return () => clearTimeout(timer);
}

/** The experiment, or one with fewer batches if it is too long for a browser. */
export function affordable(/** @type {Reading} */ { experiment, most }) {
  if (experiment.batches <= most) return experiment;
  return { ...experiment, batches: Math.max(1, ...roundSizes(most / 4)) };
}

/** @type {(asked: Reading, shown: Experiment) => string[]} */
function noticesOn({ experiment, plan, isBorrowed }, shown) {
  const [samples, wanted] = [shown, experiment].map((each) => each.batches * each.batchSize);
  return [
    samples < wanted &&
      `A smaller run, which a browser can finish: ${whole(samples)} of the ` +
        `${whole(wanted)} samples a lab.`,
    isBorrowed &&
      `This page has no plan for just this setting. It borrows the one for d = ${plan.d}, ` +
        `τ = ${plan.tau}, ε = ${plan.eps} and ρ = ${plan.rho}, on ${plan.data} data.`,
    !isPromised(shown) && "The plan is unchanged, but the theorem no longer applies.",
  ].filter((words) => words !== false);
}

/**
 * Gives a function that says what is left to do, in order, and what there is to show so far.
 * @param {Reading} reading
 * @param {Values} values
 * @param {Study[]} studies
 * @param {string[]} notices
 */
function progressOf(reading, values, studies, notices) {
  const [{ experiment, most }, [study]] = [reading, studies];
  const { batches, L } = experiment;
  const pair = +values.pair || 0;
  const ownSizes = study.sizes.filter((size) => size <= batches);
  const labs = Math.min(MOST_LABS, 2 + Math.floor((2.5 * most) / Math.max(...study.sizes)));
  /** @type {(length: number, sizes: number[]) => {start: any, means: any}[]} */
  const picture = (length, sizes) =>
    Array.from({ length }, (_, lab) => ({
      start: study.task("sceneLab", { experiment: { ...experiment, L: 0 }, pair, lab }),
      means: study.task("averagesOf", { experiment: study.experiment, pair, lab, sizes }),
    }));
  // Two labs are shown first, then all of them, and then their runs with more batches.
  const pictures = [picture(2, ownSizes), picture(labs, ownSizes), picture(labs, study.sizes)];
  const training = pictures.map((each) => each.flatMap(Object.values));
  const [[own, rest = []], [unaltered] = []] = studies.map((each) => each.counting(PAIRS, batches));
  const records = pictures.map(() => /** @type {any} */ (undefined));

  return () => {
    const ready = training.findLastIndex((tasks) => tasks.every(({ result }) => result));
    const shown = pictures[ready] ?? [];
    const averages = shown.map(({ means }) => means.result[ownSizes.length - 1]);
    const ending = ready < 0 ? [] : [study.task("sceneEnding", { experiment, pair, averages })];
    const early = [
      training[0],
      ending,
      own.slice(0, FIRST_PAIRS),
      training[1],
      own,
      unaltered ?? [],
    ];
    const tasks = [...early, training[2], rest].flat();
    if (ready < 0) {
      const progress = pictures[0][0].means.share;
      return { tasks, update: { parts: {}, label: "Two labs are training", progress } };
    }
    const drawn = (records[ready] ??= sceneRecord(
      reading,
      pair,
      study,
      shown.map(({ start, means }) => ({
        ...start.result,
        means: means.result.flatMap((/** @type {Float64Array} */ row) => [...row]),
      })),
    ));
    const record = { ...drawn, own: ending[0].result, isPartial: ready < 2 };
    const counts = countsOf(rest.length ? [own, rest] : [own]);
    const edge = experiment.without === "randomness" ? edgeOf(experiment, averages) : undefined;
    const count = {
      counts,
      wholeCounts: unaltered && countsOf([unaltered]),
      counting: early.flat().some(({ result }) => !result),
      tiles: counts[cellName(batches, L)]?.tiles,
      method: METHOD,
      edge: ready ? edge : undefined,
      notices: ready && edge && !experiment.turn ? [ontoEdge(edge)] : [],
    };
    const run = aboutRun(values, record, notices);
    return { tasks, update: { parts: { run, record, count } } };
  };
}

const ontoEdge = (/** @type {number} */ edge) => ({
  words: "A fixed grid does well on some problems, and fails on others.",
  button: "Turn the problem onto an edge",
  changes: { turn: `${edge}` },
});

/**
 * The least turn, in degrees, that puts the labs' averages on a threshold of the fixed grid.
 * @type {(experiment: Experiment, averages: Float64Array[]) => number | undefined}
 */
function edgeOf(experiment, averages) {
  const middle = new Float64Array(2);
  averages.forEach((average, lab) => {
    const unturned = turned(average, -degreesOf(experiment, lab));
    for (const i of [0, 1]) middle[i] += unturned[i] / averages.length;
  });
  const vertexAt = (/** @type {number} */ degrees) =>
    turned(middle, degrees)
      .map((each) => Math.round(each / experiment.L))
      .join();
  const first = vertexAt(0);
  for (let tenths = 1; tenths <= 900; tenths++)
    if (vertexAt(tenths / 10) !== first) return tenths / 10;
}
