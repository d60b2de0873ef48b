// Where the show stands: which step, how far into it, and whether it moves. No drawing here.
import { ease } from "./blend.js";
import { clamp } from "./layout.js";
/** @import {Deck, Frame, Stage, Step} from "./types.js" */

/** @typedef {{stage: Stage, step: Step, place: number, of: number, seconds: number}} Stop */

const WORDS_A_SECOND = 6;

export class Timeline {
  /** @param {Deck} deck */
  constructor(deck) {
    this.deck = deck;
    /** @type {Record<string, number>} the options picked, by control */
    this.picked = {};
    this.stops = this.listStops();
    this.index = 0;
    this.progress = 1;
    /** @type {"still" | "step" | "play"} "step" comes to rest at the end of this step */
    this.motion = "still";
    this.rested = 0;
  }

  get stop() {
    return this.stops[this.index];
  }

  get atEnd() {
    return this.index === this.stops.length - 1;
  }

  /** @param {Stage["controls"][number]} control */
  optionOf(control) {
    return Math.min(this.picked[control.id] ?? control.default, control.options.length - 1);
  }

  /** @param {Timeline["picked"]} picked */
  pick(picked) {
    this.picked = picked;
    this.reload(this.deck);
  }

  /** @returns {Stop[]} */
  listStops() {
    return this.deck.stages.flatMap((stage) => {
      const steps = stage.variants[stage.controls.map((control) => this.optionOf(control)).join()];
      return steps.map((step, place) => {
        const seconds = step.frames.reduce(
          (sum, frame) => sum + frame.seconds,
          step.widget?.seconds ?? 0,
        );
        return { stage, step, place, of: steps.length, seconds };
      });
    });
  }

  /**
   * Takes new data, or newly picked options, and stays at the same place of the same stage.
   * @param {Deck} deck
   */
  reload(deck) {
    const { stage, step, place } = this.stop;
    this.deck = deck;
    this.stops = this.listStops();
    const first = this.firstOf(stage.id);
    const named = this.indexOf(stage.id, step.id);
    if (first < 0) this.seek(0, 1);
    else this.index = named >= 0 ? named : first + Math.min(place, this.stops[first].of - 1);
  }

  /**
   * @param {string} stageId
   * @param {string} stepId
   */
  indexOf(stageId, stepId) {
    return stepId
      ? this.stops.findIndex(({ stage, step }) => stage.id === stageId && step.id === stepId)
      : -1;
  }

  /** @param {string | null} stageId */
  firstOf(stageId) {
    return this.stops.findIndex((stop) => stop.stage.id === stageId);
  }

  /**
   * @param {number} index
   * @param {number} progress
   * @param {Timeline["motion"]} motion
   */
  seek(index, progress, motion = "still") {
    this.index = clamp(index, 0, this.stops.length - 1);
    this.progress = progress;
    this.motion = motion;
    this.rested = 0;
  }

  /**
   * @param {number} seconds
   * @param {boolean} instant whether steps appear without moving
   */
  advance(seconds, instant) {
    if (this.motion === "still") return;
    if (this.progress < 1) {
      this.progress = instant
        ? 1
        : Math.min(1, this.progress + seconds / (this.stop.seconds || seconds || 1));
    } else {
      this.rested += seconds;
    }
    if (this.progress < 1) return;
    if (this.motion === "step" || this.atEnd) this.motion = "still";
    else if (this.rested >= this.restNeeded(instant))
      this.seek(this.index + 1, instant ? 1 : 0, "play");
  }

  /**
   * Long enough to finish reading.
   * @param {boolean} instant
   */
  restNeeded(instant) {
    const { step, seconds } = this.stop;
    const words = [step.caption, ...step.prose].join(" ").split(" ").length;
    return Math.max(1.2, words / WORDS_A_SECOND - (instant ? 0 : seconds));
  }

  /**
   * The two keyframes around this moment, and how far it is from one to the other.
   * @returns {{from?: Frame, to?: Frame, t: number}}
   */
  between() {
    const { frames } = this.stop.step;
    if (this.progress >= 1) return { to: frames.at(-1), t: 1 };
    let from = this.stops[this.index - 1]?.step.frames.at(-1);
    let left = this.progress * this.stop.seconds;
    for (const to of frames) {
      if (left < to.seconds) return { from, to, t: ease(left / to.seconds) };
      [from, left] = [to, left - to.seconds];
    }
    return { to: frames.at(-1), t: 1 };
  }
}
