// One setting's count, as it grows. Its pairs serve every L, so only their errors are found again.

/**
 * @import { Experiment, runPair, testPair } from "../maths/runs.js"
 * @import { Background } from "./background.js"
 * @typedef {ReturnType<typeof runPair> & {test?: ReturnType<typeof testPair> & {L: number}}} Pair
 */

/** Always as many, so that a count does not depend on where L has been. */
export const PAIRS = 60;

export class RunningCount {
  /**
   * @param {Experiment} experiment
   * @param {{running: Background, testing: Background}} workers
   * @param {(share?: number) => void} changed told of each result, and of a slow pair's progress
   */
  constructor(experiment, workers, changed) {
    this.experiment = experiment;
    this.workers = workers;
    this.changed = changed;
    /** @type {Pair[]} */
    this.pairs = [];
  }

  /** @param {Experiment} experiment */
  differsOnlyInL(experiment) {
    return JSON.stringify({ ...experiment, L: 0 }) === JSON.stringify({ ...this.experiment, L: 0 });
  }

  /** The errors found so far at this L. */
  get tests() {
    return this.pairs.flatMap(({ test }) => (test?.L === this.experiment.L ? [test] : []));
  }

  /** Start whatever is left to do. */
  carryOn() {
    void this.runPairs();
    void this.testPairs();
  }

  stop() {
    this.workers.running.stop();
    this.workers.testing.stop();
  }

  async runPairs() {
    while (this.pairs.length < PAIRS && !this.workers.running.isBusy) {
      const job = { experiment: this.experiment, index: this.pairs.length };
      this.pairs.push(await this.workers.running.run("runPair", job, this.changed));
      this.changed();
      void this.testPairs();
    }
  }

  async testPairs() {
    while (!this.workers.testing.isBusy) {
      const { experiment } = this;
      const index = this.pairs.findIndex(({ test }) => test?.L !== experiment.L);
      if (index < 0) return;
      const averages = this.pairs[index].labs.map((lab) => lab.average);
      const tested = await this.workers.testing.run("testPair", { experiment, index, averages });
      this.pairs[index].test = { ...tested, L: experiment.L };
      this.changed();
    }
  }
}
