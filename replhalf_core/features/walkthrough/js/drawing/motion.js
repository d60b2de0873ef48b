// Where each model stands at a moment. Both panels read this, which keeps them linked.
import { between } from "../geometry.js";
/** @import {Colours} from "../../../../player/js/types.js" */
/** @import {Moment} from "./stage.js" */

/** Labs A and B are the pair that is followed. @type {(colours: Colours, lab: number) => string} */
export const labColour = (colours, lab) => [colours.run1, colours.run2][lab] ?? colours.muted;

/**
 * How many of lab A's batches are solved: slowly at first, so that each can be followed.
 * @param {Moment} moment
 */
export function solvedSoFar({ at, situation }) {
  const count = Math.round(situation.batches ** (at("many", 0.05, 0.95) ** 1.5));
  return { count, drawn: situation.solutions.slice(0, count) };
}

/**
 * Each lab's running mean, from its first batch to its average, the last lab first so that A is
 * drawn on top. Lab A has its average a step before the others.
 * @param {Moment} moment
 */
export function runningMeans({ at, situation }) {
  return situation.outcomes
    .map((outcome, lab) => {
      const { path } = outcome;
      const along = (lab ? at("close", 0.15, 0.65) : 1) * (path.length - 1);
      const before = Math.floor(along);
      const mean = between(
        path[before],
        path[Math.min(before + 1, path.length - 1)],
        along - before,
      );
      return {
        ...outcome,
        lab,
        mean,
        opacity: lab ? at("close", 0, 0.15) : at("gather", 0.55, 0.9),
      };
    })
    .reverse();
}

/**
 * For what comes late in a step, and goes as the next begins.
 * @type {(moment: Moment, step: string) => number}
 */
export const endOf = ({ at }, step) => at(step, 0.7, 0.9) * (1 - at(step, 1, 1.15));

/** How far the labs have gone to their corners. @param {Moment} moment */
export const snapped = ({ at }) => at("snap", 0.25, 0.85);

/** How far the projection has come. @param {Moment} moment */
export const turned = ({ at }) => at("turn", 0.2, 0.95);
