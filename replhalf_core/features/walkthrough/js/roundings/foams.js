// Foams, as in mechanisms/rounding.py.
// Shifts and heights are drawn until ∏ sin²(π(s + shift)) > height.
import { sharedGrid } from "../../../../player/js/maths/rounding.js";
import { named, numbered, uniform } from "../../../../player/js/maths/streams.js";
import { coordinatePlane, drawCorners } from "./grid.js";
/** @import {Vector} from "../geometry.js" */
/** @import {RoundingMaker} from "./index.js" */

// One rounding takes 2^k attempts, and a picture of the borders several times as many.
const MOST_DRAWN = 12;
// So many attempts that could be accepted somewhere in the plane cover nearly all of it.
const ATTEMPTS_IN_PLANE = 80;
const MESH_PIXELS = 4;

/** @type {(s: number) => number} */
const density = (s) => Math.sin(Math.PI * s) ** 2;

/** @type {RoundingMaker} */
export const foams = (xi, k) => {
  const [{ shifts }, key] = [sharedGrid(xi, k), named("foams")(xi)];
  let keys = numbered(key, 64);
  /** @type {Vector[]} each attempt's k shifts, and then its height */
  const attempts = [];
  /** @param {number} index */
  function attempt(index) {
    if (index >= keys.length) keys = numbered(key, 4 * index);
    return (attempts[index] ??= uniform(keys[index], k + 1));
  }

  /**
   * The attempts whose density, over all coordinates but `free`, is still above their height.
   * @param {Vector} s
   * @param {number[]} free
   * @param {number} count
   */
  function surviving(s, free, count) {
    const found = [];
    for (let index = 0; found.length < count; index++) {
      const drawn = attempt(index);
      let product = 1;
      for (let i = 0; i < k && product > drawn[k]; i++)
        if (!free.includes(i)) product *= density(s[i] + drawn[i]);
      if (product > drawn[k]) found.push({ drawn, needed: drawn[k] / product });
    }
    return found;
  }

  /** @type {(z: Vector, L: number) => Vector} */
  const inCells = (z, L) => z.map((value, i) => (value - L * shifts[i]) / L);

  /** @type {{name: string, regionAt: (x: number, y: number) => number} | undefined} */
  let latest;
  /**
   * @type {(z: Vector, L: number, plane: {parts: number[]}) => (x: number, y: number) => number}
   */
  function regions(z, L, { parts }) {
    const s = inCells(z, L);
    const name = `${L} ${parts} ${s.filter((_, i) => !parts.includes(i))}`;
    if (latest?.name === name) return latest.regionAt;
    const [i, j = i] = parts;
    /** @type {Map<string, number>} */
    const others = new Map();
    const rivals = surviving(s, parts, ATTEMPTS_IN_PLANE).map(({ drawn, needed }) => {
      const rest = s
        .map((value, part) => (parts.includes(part) ? 0 : Math.floor(value + drawn[part])))
        .join();
      if (!others.has(rest)) others.set(rest, others.size);
      return {
        across: drawn[i] - shifts[i],
        up: drawn[j] - shifts[j],
        needed,
        rest: others.get(rest) ?? 0,
      };
    });
    /** @type {(x: number, y: number) => number} */
    function regionAt(x, y) {
      for (const { across, up, needed, rest } of rivals) {
        const [a, b] = [x / L + across, i === j ? 0.5 : y / L + up];
        if (density(a) * density(b) > needed)
          return rest + 128 * (Math.floor(a) + 4096 * Math.floor(b));
      }
      return -1;
    }
    return (latest = { name, regionAt }).regionAt;
  }

  const isDrawn = k <= MOST_DRAWN;
  return {
    ...coordinatePlane(k),
    round(z, L) {
      const s = inCells(z, L);
      const [{ drawn }] = surviving(s, [], 1);
      const vertex = s.map((value, i) => Math.floor(value + drawn[i]));
      return { vertex: [...vertex], point: vertex.map((cells, i) => L * shifts[i] + L * cells) };
    },
    regions: isDrawn ? regions : undefined,
    draw(pen, around) {
      const { z, value, plane, colour, opacity } = around;
      if (isDrawn && value * pen.scale > 4 * MESH_PIXELS) {
        const regionAt = regions(z, value, plane);
        pen.regions(regionAt, regionAt(z[plane.parts[0]], z[plane.parts[1]] ?? 0), MESH_PIXELS, {
          colour,
          opacity,
        });
      }
      drawCorners(pen, shifts, around);
    },
    words: {
      thing: "one grid and its regions",
      target: "grid point",
      border: "border",
      falls: `The shared seed also lays down a grid, with a rounded region for each of its points${isDrawn ? "" : ` (too slow to draw above k = ${MOST_DRAWN})`}`,
    },
  };
};
