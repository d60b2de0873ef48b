// Draws in one view of a plane. Places are in the plane's units, and sizes in ems.
import { corners, squareAround } from "../../../../player/js/painters.js";
import { Lettering, NAMED } from "./lettering.js";
/** @import {Brush, Rect} from "../../../../player/js/types.js" */
/** @import {Label} from "./lettering.js" */

/**
 * @typedef {{colour: string, opacity?: number, width?: number, dashed?: boolean, hollow?: boolean}}
 *   Look
 */
/**
 * @typedef {Look & {size?: number, bold?: boolean, upright?: boolean, align?: "left" | "center" |
 *   "right", fit?: number}} Writing
 */
/**
 * @typedef {{x: number, y: number, half: number, flip?: number}} Camera flip is −1 where up is down
 */

const FAINTEST = 0.01;

/**
 * Words at a pixel, made smaller if they are wider than `fit`.
 * @param {Brush} brush
 * @param {string} words
 * @param {number} x
 * @param {number} y
 * @param {Writing} look
 */
export function write(
  { painter, colours, em },
  words,
  x,
  y,
  { colour, opacity = 1, size = 0.9, bold, upright, align = "center", fit },
) {
  if (opacity < FAINTEST || !words) return;
  const type = { size: size * em, colour, opacity, bold, upright, align, halo: colours.paper };
  if (fit) type.size *= Math.min(1, fit / painter.measure(words, type));
  painter.text(words, x, y, type);
}

/** @type {(brush: Brush, rect: Rect) => void} */
export function outline({ painter, colours }, rect) {
  painter.path(corners(rect), true, { stroke: colours.faint, width: 1.5, opacity: 1 });
}

/**
 * A part of a rectangle, given in shares of it.
 * @type {(rect: Rect, left: number, top: number, width: number, height: number) => Rect}
 */
export const part = (rect, left, top, width, height) => ({
  left: rect.left + left * rect.width,
  top: rect.top + top * rect.height,
  width: width * rect.width,
  height: height * rect.height,
});

export class Pen {
  /**
   * @param {Brush} brush
   * @param {Rect} rect all that may be drawn on
   * @param {Camera} camera
   * @param {Rect} focus the part of it that the camera fills
   */
  constructor(brush, rect, camera, focus = rect, lettering = new Lettering(brush, rect)) {
    this.painter = brush.painter;
    this.colours = brush.colours;
    this.em = brush.em;
    this.rect = rect;
    this.lettering = lettering;
    this.scale = Math.min(focus.width, focus.height) / 2 / camera.half;
    this.steps = [this.scale, -(camera.flip ?? 1) * this.scale];
    this.origin = [
      focus.left + focus.width / 2 - camera.x * this.scale,
      focus.top + focus.height / 2 - camera.y * this.steps[1],
    ];
  }

  /** @param {number[]} place */
  pixel = ([x, y]) => [this.origin[0] + x * this.steps[0], this.origin[1] + y * this.steps[1]];

  /** What is in view along one side. @param {number} side */
  span(side) {
    const { left, top, width, height } = this.rect;
    const ends = (side ? [top, top + height] : [left, left + width]).map(
      (at) => (at - this.origin[side]) / this.steps[side],
    );
    return [Math.min(...ends), Math.max(...ends)];
  }

  /** @type {(pixels: number[], closed: boolean, look: Look) => void} */
  stroke(pixels, closed, { colour, opacity = 1, width = 0.06, dashed }) {
    if (opacity < FAINTEST) return;
    if (opacity > 0.5 && width > 0.06)
      this.lettering.avoidLine(pixels, width > 0.1 ? 5 * NAMED : 1);
    this.painter.path(pixels, closed, {
      stroke: colour,
      opacity,
      width: width * this.em,
      dash: dashed ? 0.4 * this.em : undefined,
    });
  }

  /** @type {(pixels: number[], look: Look) => void} */
  fill(pixels, { colour, opacity = 1 }) {
    if (opacity >= FAINTEST) this.painter.path(pixels, true, { fill: colour, opacity });
  }

  /** @type {(places: number[][], look: Look) => void} */
  line(places, look) {
    this.stroke(places.flatMap(this.pixel), false, look);
  }

  /** @type {(places: number[][], look: Look) => void} */
  area(places, look) {
    this.fill(places.flatMap(this.pixel), look);
  }

  /**
   * A line right across the view, where one coordinate is `at`.
   * @type {(side: number, at: number, look: Look) => void}
   */
  across(side, at, look) {
    const [low, high] = this.span(side);
    if (at >= low && at <= high)
      this.line(
        this.span(1 - side).map((end) => (side ? [end, at] : [at, end])),
        look,
      );
  }

  /** @type {(xs: number[], ys: number[], look: Look) => void} */
  box(xs, ys, look) {
    const [[left, right], [bottom, top]] = [xs, ys].map((ends, side) => {
      const [low, high] = this.span(side);
      return ends.map((end) => Math.min(high, Math.max(low, end)));
    });
    this.area(
      [
        [left, bottom],
        [right, bottom],
        [right, top],
        [left, top],
      ],
      look,
    );
  }

  /** @type {(place: number[], size: number, look: Look) => void} */
  dot(place, size, { colour, opacity = 1, hollow, width = 0.1 }) {
    if (opacity < FAINTEST) return;
    const [x, y] = this.pixel(place);
    this.lettering.avoid(squareAround([x, y], size * this.em), size > 0.28 ? NAMED : opacity);
    const rim = size > 0.25 ? { stroke: this.colours.paper, width: 0.07 * this.em } : {};
    this.painter.circle(
      x,
      y,
      size * this.em,
      hollow
        ? { stroke: colour, width: width * this.em, opacity }
        : { fill: colour, ...rim, opacity },
    );
  }

  /** @type {(place: number[], size: number, look: Look) => void} */
  square(place, size, { colour, opacity = 1 }) {
    const [[x, y], half] = [this.pixel(place), size * this.em];
    if (opacity >= FAINTEST)
      this.painter.cell(x - half, y - half, x + half, y + half, colour, opacity);
  }

  /** @type {(place: number[], size: number, look: Look) => void} */
  triangle(place, size, look) {
    const [[x, y], reach] = [this.pixel(place), 1.3 * size * this.em];
    this.lettering.avoid(squareAround([x, y], reach), look.opacity ?? 1);
    this.fill(
      [x, y - reach, x + 0.9 * reach, y + 0.6 * reach, x - 0.9 * reach, y + 0.6 * reach],
      look,
    );
  }

  /**
   * It stops `short` ems before `to`.
   * @type {(from: number[], to: number[], look: Look, short?: number) => void}
   */
  arrow(from, to, look, short = 0) {
    const [[fromX, fromY], [x, y]] = [this.pixel(from), this.pixel(to)];
    const head = (0.25 + 3 * (look.width ?? 0.06)) * this.em;
    const [tip, base] = [short * this.em, short * this.em + head];
    if (!(Math.hypot(x - fromX, y - fromY) > base)) return;
    const turn = Math.atan2(y - fromY, x - fromX);
    /** @type {(back: number, aside: number) => number[]} */
    const behind = (back, aside) => [
      x - back * Math.cos(turn) + aside * Math.sin(turn),
      y - back * Math.sin(turn) - aside * Math.cos(turn),
    ];
    this.stroke([fromX, fromY, ...behind(base, 0)], false, look);
    this.fill(
      [...behind(tip, 0), ...behind(base, 0.45 * head), ...behind(base, -0.45 * head)],
      look,
    );
  }

  /**
   * Words by any one of some places.
   * @type {(words: string, places: number[][], look: Label) => void}
   */
  label(words, places, look) {
    this.lettering.add(words, places.map(this.pixel), { toward: 0, ...look });
  }

  /** Words about the whole view, in a free corner. @type {(words: string, look: Label) => void} */
  headline(words, look) {
    const { left, top, height } = this.rect;
    this.lettering.add(
      words,
      [
        [left, top],
        [left, top + height],
      ],
      { ...look, toward: undefined },
    );
  }

  /**
   * The borders between regions, found on a mesh, with one region tinted.
   * @type {(regionAt: (x: number, y: number) => unknown, tinted: unknown, pixels: number,
   *   look: Look) => void}
   */
  regions(regionAt, tinted, pixels, { colour, opacity = 1 }) {
    const { left, top, width, height } = this.rect;
    /** @type {unknown[]} */
    let above = [];
    for (let y = Math.floor(top); y < top + height; y += pixels) {
      const up = (y - this.origin[1]) / this.steps[1];
      const row = Array.from({ length: width / pixels + 1 }, (_, i) =>
        regionAt((left + i * pixels - this.origin[0]) / this.steps[0], up),
      );
      row.forEach((region, i) => {
        const x = Math.floor(left) + i * pixels;
        if (region === tinted)
          this.painter.cell(x, y, x + pixels, y + pixels, this.colours.good, 0.11 * opacity);
        if (region !== (row[i - 1] ?? region) || region !== (above[i] ?? region))
          this.painter.cell(x - 1, y - 1, x + 1.5, y + 1.5, colour, opacity);
      });
      above = row;
    }
  }
}
