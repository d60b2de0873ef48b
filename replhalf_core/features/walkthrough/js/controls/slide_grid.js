// Dragging the grid. The labs are usually less than a pixel apart, so a threshold that reaches
// them slows down, or nobody could stop it between two.
import { plus, seenIn } from "../geometry.js";
/** @import {Situation} from "../situation.js" */

// How far the hand moves while a threshold crosses all the labs.
const CROSSING_PIXELS = 40;
const BISECTIONS = 30;

/**
 * The grid's new shift, in the k coordinates.
 * @param {Situation} situation
 * @param {number[]} moved pixels, across and down
 * @param {number[]} steps pixels to a unit, across and down
 */
export function slideGrid({ outcomes, views: { plane }, shift, choices }, moved, [scale, up]) {
  const [{ z, shared }] = outcomes;
  /** @type {Float64Array} */
  let total = shift ?? z.map(() => 0);
  const regionAt = shared.rounding.regions?.(plus(z, total, -1), choices.value, plane) ?? (() => 0);
  const signs = [1, Math.sign(up)];
  moved.forEach((pixels, side) => {
    const places = outcomes.map((each) => seenIn(plane.axes, plus(each.z, total, -1)));
    /** @type {(by: number) => unknown[]} */
    const regionsAfter = (by) =>
      places.map(([x, y]) => (side ? regionAt(x, y - by) : regionAt(x - by, y)));
    const along = places.map((place) => place[side]);
    const slow = Math.min(
      1 / scale,
      Math.max(Math.max(...along) - Math.min(...along), 1e-9) / CROSSING_PIXELS,
    );
    let by = 0;
    for (let left = Math.abs(pixels); left > 0; left--) {
      const [way, now] = [Math.sign(pixels) * signs[side] * Math.min(1, left), regionsAfter(by)];
      /** @type {(step: number) => boolean} */
      const changes = (step) =>
        regionsAfter(by + way * step).some((region, lab) => region !== now[lab]);
      let [low, high] = [0, 1 / scale];
      if (changes(high)) {
        for (let round = 0; round < BISECTIONS; round++)
          changes((low + high) / 2) ? (high = (low + high) / 2) : (low = (low + high) / 2);
        high = new Set(now).size > 1 ? slow : high + slow / 2;
      }
      by += way * high;
    }
    total = plus(total, plane.axes[side], by);
  });
  return [...total];
}
