// Rounding each block to the nearest shared direction, as in mechanisms/codebook.py. The record
// holds the directions that are nearest or next nearest to some lab, which are all that matter.
import { dot, frameOf, length, seenIn } from "../geometry.js";
import { rowsOf } from "../record.js";
/** @import {Vector} from "../geometry.js" */
/** @import {RoundingMaker} from "./index.js" */

/** @type {RoundingMaker} */
export const codebook = (_, k, record) => {
  const blocks = (record.blocks ?? []).map((block) => ({
    ...block,
    rows: rowsOf(block.directions, block.stop - block.start),
  }));
  const radius = 1 / Math.sqrt(blocks.length);

  /**
   * A block's directions, with their signs, the nearest to z first.
   * @param {number} part
   * @param {Vector} z
   * @param {number} size
   */
  function ranked(part, z, size) {
    const { start, stop, indices, rows } = blocks[part];
    const within = z.subarray(start, stop);
    const scored = rows
      .map((row, i) => ({ row, index: indices[i], score: dot(row, within) }))
      .filter(({ index }) => index < size);
    return scored.sort((a, b) => Math.abs(b.score) - Math.abs(a.score));
  }

  /** @type {(part: number, found: {row: Vector, score: number}, into?: Vector) => Vector} */
  function placed(part, { row, score }, into = new Float64Array(k)) {
    into.set(
      row.map((value) => Math.sign(score) * value * radius),
      blocks[part].start,
    );
    return into;
  }

  /** Lab A's direction, and that of a lab which parted from it, or else the next nearest. */
  let rivals = /** @type {Vector[]} */ ([]);

  return {
    round(z, size) {
      const point = new Float64Array(k);
      const vertex = blocks.map((_, part) => {
        const [nearest] = ranked(part, z, size);
        placed(part, nearest, point);
        return Math.sign(nearest.score) * (1 + nearest.index);
      });
      return { vertex, point };
    },
    // Which of two directions is nearer shows in their own plane, so the border drawn is exact.
    plane([part = 0], projected, size) {
      const [own, next] = ranked(part, projected[0], size);
      const other = projected
        .map((z) => ranked(part, z, size)[0])
        .find(({ index }) => index !== own.index);
      rivals = [own, other ?? next].map((found) => placed(part, found));
      const [first, second] = rivals;
      const axes = frameOf(
        first.map((value, i) => value + second[i]),
        first,
      );
      const name =
        blocks.length > 1
          ? `block ${part + 1} of ${blocks.length}`
          : "the plane of the two nearest directions";
      return {
        parts: [part],
        axes,
        names: [name],
        landmarks: rivals.map((each) => seenIn(axes, each)),
      };
    },
    reach: () => 0.3 * radius,
    draw(pen, { z, value: size, plane, colour, opacity, labelled }) {
      const [part] = plane.parts;
      const isWhole = blocks[part].stop - blocks[part].start === 2;
      const shown = isWhole ? ranked(part, z, size).map((found) => placed(part, found)) : rivals;
      const turns = shown.map((each) => seenIn(plane.axes, each)).map(([x, y]) => Math.atan2(y, x));
      const sorted = (
        isWhole ? [...turns, ...turns.map((turn) => turn + Math.PI)] : [...turns]
      ).sort((a, b) => a - b);
      const borders = sorted.slice(1).map((turn, i) => (turn + sorted[i]) / 2);
      /** @type {(turn: number, far: number) => number[]} */
      const at = (turn, far) => [far * Math.cos(turn), far * Math.sin(turn)];
      const far = 4 * Math.max(radius, length(z));
      const side = [
        Math.max(turns[0] - 1, ...borders.filter((turn) => turn < turns[0])),
        Math.min(turns[0] + 1, ...borders.filter((turn) => turn > turns[0])),
      ];
      if (isWhole)
        pen.area([[0, 0], at(side[0], far), at(turns[0], far), at(side[1], far)], {
          colour: pen.colours.good,
          opacity: 0.11 * opacity,
        });
      pen.line(
        Array.from({ length: 97 }, (_, i) => at((i * Math.PI) / 48, radius)),
        { colour: pen.colours.faint, opacity },
      );
      for (const turn of borders)
        pen.line([[0, 0], at(turn, far)], { colour, opacity, width: 0.09, dashed: true });
      for (const turn of sorted) {
        pen.line([[0, 0], at(turn, radius)], { colour: pen.colours.faint, opacity, width: 0.1 });
        pen.square(at(turn, radius), Math.min(0.24, 9 / sorted.length), { colour, opacity });
      }
      if (labelled)
        pen.label("another shared direction", [at(turns[1], radius)], {
          colour,
          opacity,
          size: 0.8,
        });
    },
    words: {
      thing: "one list of directions",
      target: "shared direction",
      border: "border",
      falls:
        "All labs hold the same list of directions (a codebook: this project's addition, counted, not proved)",
    },
  };
};
