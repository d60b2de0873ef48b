// Rounding each coordinate up or down at a threshold, as in mechanisms/rounding.py.
import { clamp } from "../../../../player/js/layout.js";
import { roundCoordinate, roundToGrid, sharedGrid } from "../../../../player/js/maths/rounding.js";
import { axis } from "../geometry.js";
/** @import {Grid} from "../../../../player/js/maths/rounding.js" */
/** @import {Pen} from "../drawing/pen.js" */
/** @import {Around, Rounding, RoundingMaker} from "./index.js" */

// Lines closer than this many pixels would only tint the panel.
const CLOSEST_LINES = 5;

/**
 * For any rounding whose picture is two of the k coordinates.
 * @param {number} k
 * @returns {Pick<Rounding, "plane" | "reach">}
 */
export function coordinatePlane(k) {
  return {
    plane(wanted) {
      const parts = [...new Set([...wanted, 0, 1])].filter((part) => part < k).slice(0, 2);
      return {
        parts,
        axes: [axis(k, parts[0]), axis(k, parts[1] ?? -1)],
        names: parts.map((part) => `coordinate ${part + 1}`),
      };
    },
    // The view holds still near the planned L, so that a drag is seen to change the grid.
    reach: (L, planned) => clamp(planned, 0.75 * L, 5 * L),
  };
}

/**
 * The places in view, along one side, that are `start` plus a whole number of cells.
 * @param {Pen} pen
 * @param {number} side
 * @param {number} start
 * @param {number} L
 */
function placesInView(pen, side, start, L) {
  const [low, high] = pen.span(side);
  const first = Math.floor((low - start) / L);
  const count = L * pen.scale < CLOSEST_LINES ? 0 : Math.ceil((high - start) / L) - first + 1;
  return Array.from({ length: count }, (_, i) => start + L * (first + i));
}

/**
 * @param {Pen} pen
 * @param {Float64Array} shifts
 * @param {Around} around
 */
export function drawCorners(pen, shifts, { value: L, plane, colour, opacity }) {
  const [xs, ys = [0]] = plane.parts.map((part, side) =>
    placesInView(pen, side, L * shifts[part], L),
  );
  const size = Math.min(0.24, (0.09 * L * pen.scale) / pen.em);
  [xs, ys].forEach((places, side) =>
    places.forEach((at) => pen.across(side, at, { colour: pen.colours.faint, opacity })),
  );
  if (size > 0.07)
    for (const x of xs) for (const y of ys) pen.square([x, y], size, { colour, opacity });
}

/**
 * @param {Grid} grid
 * @param {string} falls
 * @param {string} thing
 * @returns {Rounding}
 */
function thresholdRounding(grid, falls, thing = "one grid") {
  const coordinates = coordinatePlane(grid.shifts.length);
  return {
    ...coordinates,
    // By default, those in which lab A is furthest from both its corner and a threshold.
    plane(wanted, [z], L) {
      const clearness = [...z].map((value, i) => {
        const [s, vertex] = [value / L - grid.shifts[i], roundCoordinate(z, i, grid, L)];
        return Math.min(
          Math.abs(s - vertex),
          vertex + grid.thresholds[i] - s,
          s - (vertex + grid.thresholds[i] - 1),
        );
      });
      const ranked = z.length > 2 ? [...z.keys()].sort((a, b) => clearness[b] - clearness[a]) : [];
      return coordinates.plane([...wanted, ...ranked.slice(0, 2)], [z], L);
    },
    round(z, L) {
      const { vertex, rounded } = roundToGrid(z, grid, L);
      return { vertex: [...vertex], point: rounded };
    },
    regions(z, L, { parts }) {
      const moved = z.slice();
      return (x, y) =>
        parts
          .map(
            (part, side) => ((moved[part] = side ? y : x), roundCoordinate(moved, part, grid, L)),
          )
          .join();
    },
    draw(pen, around) {
      const { z, value: L, plane, colour, opacity } = around;
      const starts = plane.parts.map((part) => L * (grid.shifts[part] + grid.thresholds[part]));
      const ends = plane.parts.map(
        (part, side) => starts[side] + L * roundCoordinate(z, part, grid, L),
      );
      const [xs, ys = pen.span(1)] = ends.map((end) => [end - L, end]);
      pen.box(xs, ys, { colour: pen.colours.good, opacity: 0.11 * opacity });
      drawCorners(pen, grid.shifts, around);
      starts.forEach((start, side) => {
        for (const at of placesInView(pen, side, start, L))
          pen.across(side, at, { colour, opacity, width: 0.09, dashed: true });
      });
      if (around.labelled && L * pen.scale > 5 * pen.em) {
        const middle = (ys[0] + ys[1]) / 2;
        pen.label(
          "threshold",
          xs.map((x) => [x, middle]),
          { colour, opacity, size: 0.8, toward: 0.5 },
        );
        const [x, y = 0] = plane.parts.map(
          (part) => L * (grid.shifts[part] + roundCoordinate(z, part, grid, L)),
        );
        const end = [x + (x > z[plane.parts[0]] ? L : -L), y];
        const look = { colour: pen.colours.accent, opacity, width: 0.1 };
        const halfway = [(x + end[0]) / 2, y];
        pen.arrow(halfway, end, look, 0.4);
        pen.arrow(halfway, [x, y], look, 0.7);
        pen.label("L", [halfway], { ...look, toward: -0.25 });
      }
    },
    words: { thing, target: "grid point", border: "threshold", falls },
  };
}

/** @type {(k: number, value: number) => Float64Array} */
const filled = (k, value) => new Float64Array(k).fill(value);

/** @type {RoundingMaker} */
export const alonKlartag = (xi, k) =>
  thresholdRounding(
    sharedGrid(xi, k),
    "The shared seed also lays down a grid, with random thresholds (Alon–Klartag rounding)",
    "one grid and its random thresholds",
  );

/** @type {RoundingMaker} */
export const box = (xi, k) =>
  thresholdRounding(
    { ...sharedGrid(xi, k), thresholds: filled(k, 0.5) },
    "The shared seed also shifts a grid, with thresholds halfway between its points",
  );

/** @type {RoundingMaker} */
export const fixedGrid = (_, k) =>
  thresholdRounding(
    { shifts: filled(k, 0), thresholds: filled(k, 0.5) },
    "This grid is fixed, with thresholds halfway between its points",
  );
