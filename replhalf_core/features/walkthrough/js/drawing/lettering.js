// A panel's labels. They are set last, by their measured boxes, off its marks and off each other.
import { overlap, placeBox, sidesAround } from "../../../../player/js/labels.js";
import { LINE_HEIGHT, clamp, wrapWords } from "../../../../player/js/layout.js";
import { corners } from "../../../../player/js/painters.js";
/** @import {Brush, Rect} from "../../../../player/js/types.js" */

/**
 * `toward` is the side of its place that a label would rather have, in turns clockwise from the
 * right. Without one, it would rather lie on its place.
 * @typedef {{colour: string, opacity?: number, size?: number, bold?: boolean, toward?: number}}
 *   Label
 */

/** Hiding a square pixel of a label, or of a mark that is named, costs so many of anything else. */
export const NAMED = 40;

/** @type {(ends: number[], box: Rect) => number} how much of a line lies in a box */
function lengthWithin([x, y, farX, farY], { left, top, width, height }) {
  const [across, down] = [
    [(left - x) / (farX - x), (left + width - x) / (farX - x)],
    [(top - y) / (farY - y), (top + height - y) / (farY - y)],
  ];
  const enters = Math.max(0, Math.min(...across), Math.min(...down));
  const leaves = Math.min(1, Math.max(...across), Math.max(...down));
  return leaves > enters ? (leaves - enters) * Math.hypot(farX - x, farY - y) : 0;
}

export class Lettering {
  /**
   * @param {Brush} brush
   * @param {Rect} rect
   */
  constructor(brush, rect) {
    this.brush = brush;
    this.rect = rect;
    /** @type {((box: Rect) => number)[]} for each mark, the cost of a box over it */
    this.marks = [];
    /** @type {{words: string, points: number[][], look: Label}[]} */
    this.labels = [];
  }

  /** @param {Rect} rect */
  avoid(rect, weight = NAMED) {
    this.marks.push((box) => weight * overlap(box, rect));
  }

  /** @type {(pixels: number[], weight: number) => void} */
  avoidLine(pixels, weight) {
    for (let i = 0; i + 2 < pixels.length; i += 2) {
      const ends = pixels.slice(i, i + 4);
      this.marks.push((box) => weight * lengthWithin(ends, box));
    }
  }

  /** @type {(words: string, points: number[][], look: Label) => void} by any one of `points` */
  add(words, points, look) {
    if (look.opacity !== 0) this.labels.push({ words, points, look });
  }

  /** In the order in which they were added. */
  draw() {
    const { painter, colours, em } = this.brush;
    for (const { words, points, look } of this.labels) {
      const { colour, opacity = 1, size = 0.95, bold = true, toward } = look;
      const type = { size: size * em, bold, colour, opacity };
      const around = sidesAround(2 * Math.PI * (toward ?? 0), [1, 2, 4, 7]);
      const sides = toward === undefined ? [[0, 0], ...around] : around;
      // Where there is no room for long lines, there may be for short ones.
      const [{ rect, point, lines }] = [0.95, 0.4]
        .map((share) => {
          const lines = wrapWords(painter, words, type, share * this.rect.width);
          const width = 0.5 * em + Math.max(...lines.map((line) => painter.measure(line, type)));
          const placed = placeBox(
            points.map((point) => ({ point, sides, clear: 0.7 * em })),
            { width, height: lines.length * LINE_HEIGHT * type.size },
            this.rect,
            (box) => this.marks.reduce((sum, cost) => sum + cost(box), 0),
          );
          return { ...placed, lines, cost: placed.cost + 3 * em * lines.length };
        })
        .sort((a, b) => a.cost - b.cost);
      if (opacity > 0.3) this.avoid(rect, 5 * NAMED);
      const x = clamp(point[0], rect.left, rect.left + rect.width);
      const y = clamp(point[1], rect.top, rect.top + rect.height);
      if (toward !== undefined && Math.hypot(x - point[0], y - point[1]) > 1.1 * em)
        painter.path([x, y, ...point], false, {
          stroke: colour,
          width: 0.06 * em,
          opacity,
        });
      painter.path(corners(rect), true, { fill: colours.paper, opacity: 0.9 * opacity });
      lines.forEach((line, i) => {
        const middle = rect.top + (i + 0.5) * LINE_HEIGHT * type.size;
        painter.text(line, rect.left + rect.width / 2, middle, { ...type, align: "center" });
      });
    }
  }
}
