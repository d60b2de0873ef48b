// All that a browser computes for one problem. Its runs serve every grid length and number of
// batches on its map, so moving either starts no count again.

import { cellName } from "../../../walkthrough/js/record.js";
import { rateInterval } from "../maths/interval.js";
import { Task } from "./background.js";

/**
 * @import { Count } from "../../../walkthrough/js/record.js"
 * @import { Jobs } from "../lab_worker.entry.js"
 * @import { PairCount } from "../maths/count.js"
 * @import { Experiment } from "../maths/runs.js"
 * @import { Reading } from "./link.js"
 */

const LENGTHS = [
  0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2,
];
const PAST_THE_PLAN = 3;

/** @param {number[]} numbers */
const rising = (...numbers) => [...new Set(numbers)].sort((a, b) => a - b);

/** Round numbers up to `most`, closer together near it. @param {number} most */
export function roundSizes(most) {
  const times = (/** @type {number[]} */ leading) =>
    leading.flatMap((digits) =>
      [0, 1, 2, 3, 4, 5, 6].map((power) => Math.ceil(digits * 10 ** power)),
    );
  return [...times([1, 3]), ...times([1.5, 2, 5, 7]).filter((size) => size > most / 10)].filter(
    (size) => size <= most,
  );
}

/** Equal for experiments on the same samples. @param {Experiment} experiment */
export const runsOf = (experiment) => JSON.stringify({ ...experiment, L: 0, batches: 0 });

export class Study {
  /** @param {Reading} reading */
  constructor({ experiment, plan, most }) {
    const { batches, L, without } = experiment;
    this.experiment = experiment;
    const sizes = [plan.batches, ...roundSizes(Math.min(PAST_THE_PLAN * plan.batches, most / 4))];
    this.sizes = rising(batches, ...sizes.filter((size) => size <= most / 2));
    this.lengths = without === "rounding" ? [L] : rising(L, plan.L, ...LENGTHS);
    /** The sizes up to the one that was asked for are counted first, and the larger ones after. */
    this.passes = [
      this.sizes.filter((size) => size <= batches),
      this.sizes.filter((size) => size > batches),
    ].filter((sizes) => sizes.length);
    /** @type {Record<string, Task<any>>} */
    this.tasks = {};
  }

  /** @param {Experiment} experiment */
  covers(experiment) {
    return (
      runsOf(experiment) === runsOf(this.experiment) &&
      this.sizes.includes(experiment.batches) &&
      this.lengths.includes(experiment.L)
    );
  }

  /**
   * The same job is the same task, so it is done once.
   * @type {<Name extends keyof Jobs>(name: Name, job: Parameters<Jobs[Name]>[0]) => Task<Name>}
   */
  task(name, job) {
    const key = JSON.stringify([name, job]);
    return (this.tasks[key] ??= new Task(name, job));
  }

  /** For each pass, a task for each pair. The pass with so many batches comes first. */
  counting(/** @type {number} */ pairs, /** @type {number} */ batches) {
    const { experiment, lengths, passes } = this;
    return (passes[0].includes(batches) ? passes : [...passes].reverse()).map((sizes) =>
      Array.from({ length: pairs }, (_, pair) =>
        this.task("countPair", { experiment, pair, sizes, lengths }),
      ),
    );
  }
}

/**
 * What has been counted so far in each cell, by its name.
 * @param {Task<"countPair">[][]} passes
 * @returns {Record<string, Count & {tiles: boolean[]}>}
 */
export function countsOf(passes) {
  const cells = passes.flatMap((tasks) => {
    const waiting = tasks.findIndex(({ result }) => !result);
    const pairs = tasks
      .slice(0, waiting < 0 ? undefined : waiting)
      .map(({ result = [] }) => result);
    const { sizes, lengths } = tasks[0].job;
    return (pairs.length ? sizes : []).flatMap((batches, size) =>
      lengths.map((L, length) => [
        cellName(batches, L),
        pooled(pairs.map((pair) => pair[size][length])),
      ]),
    );
  });
  return Object.fromEntries(cells);
}

/**
 * An interval is slow to find, and only one cell's is ever shown, so each waits until it is read.
 * @param {PairCount[]} pairs
 */
export function pooled(pairs) {
  const [{ draws }] = pairs;
  const mean = (/** @type {"matches" | "error" | "within"} */ part) =>
    pairs.reduce((sum, pair) => sum + pair[part], 0) / pairs.length;
  /** @type {number[] | undefined} */
  let found;
  const interval = () =>
    (found ??= rateInterval(
      pairs.map(({ matches }) => matches),
      draws,
    ));
  return {
    pairs: pairs.length,
    tiles: pairs.map(({ agree }) => agree),
    agreement: mean("matches") / draws,
    error: mean("error"),
    within: mean("within"),
    get low() {
      return interval()[0];
    },
    get high() {
      return interval()[1];
    },
  };
}
