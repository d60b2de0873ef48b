// Each rounding's arithmetic and its picture, under the name that Python gives it.
import { codebook } from "./codebook.js";
import { foams } from "./foams.js";
import { alonKlartag, box, coordinatePlane, fixedGrid } from "./grid.js";
/** @import {Vector} from "../geometry.js" */
/** @import {Pen} from "../drawing/pen.js" */
/** @import {RoundingRecord} from "../record.js" */

/**
 * The two directions that are drawn, in the k coordinates, and which parts of a vertex they show.
 * The view keeps any `landmarks` in sight.
 * @typedef {{axes: Vector[], parts: number[], names: string[], landmarks?: number[][]}} Plane
 */

/**
 * What a picture is drawn around. `z` is lab A's projected average, less any shift made by hand.
 * @typedef {{z: Vector, value: number, plane: Plane, colour: string, opacity: number,
 *   labelled: boolean}} Around
 */

/**
 * @typedef {object} Rounding
 * @property {(z: Vector, value: number) => {vertex: number[] | null, point: Vector}} round
 * @property {(parts: number[], projected: Vector[], value: number) => Plane} plane shows the first
 *   of `parts`
 * @property {(value: number, planned: number) => number} reach half the height of a view that shows
 *   it well
 * @property {(pen: Pen, around: Around) => void} draw
 * @property {(z: Vector, value: number, plane: Plane) => (x: number, y: number) => unknown}
 *   [regions] names the region of each place in the plane through z. A rounding that has this can
 *   be dragged
 * @property {{thing: string, target: string, border: string, falls: string}} words
 */

/** @typedef {(xi: bigint, k: number, record: RoundingRecord) => Rounding} RoundingMaker */

/** @type {RoundingMaker} */
const none = (_, k) => ({
  ...coordinatePlane(k),
  round: (z) => ({ vertex: null, point: z }),
  reach: () => 0.5,
  draw() {},
  words: { thing: "", target: "", border: "", falls: "" },
});

/** @type {Record<string, RoundingMaker>} */
export const ROUNDINGS = {
  "alon-klartag": alonKlartag,
  box,
  foams,
  codebook,
  fixed: fixedGrid,
  none,
};
