// All that Explore computes for one problem. Its runs serve every grid length and number of batches
// on its map, so moving either starts nothing again.

import { cellName } from "../../../walkthrough/js/record.js";
import { rateInterval } from "../maths/interval.js";
import { ordinarySamples } from "../maths/runs.js";
import { Task } from "./background.js";
import { mostBatches } from "./link.js";

/**
 * @import { Count } from "../../../walkthrough/js/record.js"
 * @import { PairCount } from "../maths/count.js"
 * @import { Experiment } from "../maths/runs.js"
 * @import { Carried, Plan } from "./link.js"
 */

/** Always as many, so that a count does not depend on when it is read. */
export const PAIRS = 60;
const MOST_LABS = 12;
const LENGTHS = [
  0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2,
];
const PAST_THE_PLAN = 3;

/** @param {number[]} numbers */
const rising = (...numbers) => [...new Set(numbers)].sort((a, b) => a - b);

/** Round numbers up to `most`, closer together near it. @param {number} most */
function roundSizes(most) {
  const times = (/** @type {number[]} */ leading) =>
    leading.flatMap((digits) =>
      [0, 1, 2, 3, 4, 5, 6].map((power) => Math.ceil(digits * 10 ** power)),
    );
  return [...times([1, 3]), ...times([1.5, 2, 5, 7]).filter((size) => size > most / 10)].filter(
    (size) => size <= most,
  );
}

export class Study {
  /**
   * @param {Experiment} experiment
   * @param {Plan | undefined} plan the planner's, if it is for this batch size and k
   * @param {Carried["reach"]} reach
   */
  constructor(experiment, plan, reach) {
    const { batches, L, without } = experiment;
    const most = mostBatches(experiment, reach);
    this.experiment = experiment;
    this.planned = { batches: plan?.[0] ?? batches, L: plan?.[3] ?? L };
    const sizes = [
      this.planned.batches,
      ...roundSizes(Math.min(PAST_THE_PLAN * this.planned.batches, most / 4)),
    ];
    this.sizes = rising(batches, ...sizes.filter((size) => size <= most / 2));
    this.lengths = without === "rounding" ? [L] : rising(L, this.planned.L, ...LENGTHS);
    this.labs = Math.min(MOST_LABS, 2 + Math.floor(most / 2 / Math.max(...this.sizes)));
    /** The sizes up to the one that was asked for are counted first, and the rest of the map after. */
    this.passes = [
      this.sizes.filter((size) => size <= batches),
      this.sizes.filter((size) => size > batches),
    ]
      .filter((sizes) => sizes.length)
      .map((sizes) => ({
        sizes,
        pairs: Array.from(
          { length: PAIRS },
          (_, pair) => new Task("countPair", { experiment, pair, sizes, lengths: this.lengths }),
        ),
      }));
    /** @type {Task<"sceneAverages">[]} of the pair that is shown, one for each pass */
    this.averages = [];
    /** @type {Task<"sceneOpening"> | undefined} */
    this.opening = undefined;
  }

  /** @param {Experiment} experiment */
  covers(experiment) {
    const isSameProblem =
      JSON.stringify({ ...experiment, L: 0, batches: 0 }) ===
      JSON.stringify({ ...this.experiment, L: 0, batches: 0 });
    return (
      isSameProblem &&
      this.sizes.includes(experiment.batches) &&
      this.lengths.includes(experiment.L)
    );
  }

  /**
   * Sets the tasks that the scene needs.
   * @param {Experiment} experiment one that this covers
   * @param {number} pair
   */
  showPair(experiment, pair) {
    const { labs, opening } = this;
    if (opening?.job.pair !== pair) {
      const upTo = (/** @type {number[]} */ sizes) =>
        this.sizes.filter((size) => size <= Math.max(...sizes));
      this.averages = this.passes.map(
        ({ sizes }) => new Task("sceneAverages", { experiment, pair, labs, sizes: upTo(sizes) }),
      );
    }
    if (
      opening?.job.pair !== pair ||
      ordinarySamples(opening.job.experiment) !== ordinarySamples(experiment)
    ) {
      this.opening = new Task("sceneOpening", { experiment, pair, labs });
    }
  }

  /**
   * Each pair's count in one cell, where it has one yet.
   * @param {{batches: number, L: number}} cell
   */
  pairsAt({ batches, L }) {
    const { sizes, pairs } =
      this.passes.find(({ sizes }) => sizes.includes(batches)) ?? this.passes[0];
    const [size, length] = [sizes.indexOf(batches), this.lengths.indexOf(L)];
    return pairs.map(({ result }) => result?.[size][length]);
  }

  /** @returns {Record<string, Count>} */
  counts() {
    const cells = this.sizes.flatMap((batches) => this.lengths.map((L) => ({ batches, L })));
    return Object.fromEntries(
      cells.flatMap((cell) => {
        const pairs = this.pairsAt(cell).filter((count) => count !== undefined);
        return pairs.length ? [[cellName(cell.batches, cell.L), pooled(pairs)]] : [];
      }),
    );
  }
}

/**
 * An interval is slow to find, and only one cell's is ever shown, so each waits until it is read.
 * @param {PairCount[]} pairs
 * @returns {Count}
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
