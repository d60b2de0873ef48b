// The agreement of pairs that are already projected. It is quick enough to follow a slider.

import { rateInterval } from "./interval.js";
import { roundCoordinate } from "../../../../player/js/maths/rounding.js";

/**
 * @import { projectPair } from "./runs.js"
 * @typedef {ReturnType<typeof projectPair>} Draws
 */

/**
 * Whether both labs get one vertex under this draw of ξ.
 * @param {Draws[number]} draw
 * @param {number} L
 */
export function agrees({ grid, projected }, L) {
  for (let i = 0; i < grid.shifts.length; i++) {
    if (roundCoordinate(projected[0], i, grid, L) !== roundCoordinate(projected[1], i, grid, L)) return false;
  }
  return true;
}

/**
 * @param {Draws[]} pairs
 * @param {number} L
 */
export function countAgreement(pairs, L) {
  const matches = pairs.map((draws) => draws.filter((draw) => agrees(draw, L)).length);
  const trials = pairs[0].length;
  const agreement = matches.reduce((sum, count) => sum + count) / (pairs.length * trials);
  return { matches, agreement, interval: rateInterval(matches, trials) };
}
