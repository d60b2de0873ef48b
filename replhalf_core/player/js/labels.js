// Sets a panel's words so that they stay inside it and off each other.
import { LINE_HEIGHT, clamp, wrapWords } from "./layout.js";
import { squareAround } from "./painters.js";
import { MARKER_RADIUS } from "./shapes.js";
/** @import {Brush, Mark, Rect} from "./types.js" */

/** @typedef {{mark: Mark, pixels: number[], opacity: number}} Labelled */

/** @type {Record<string, number[] | undefined>} */
const SIDES = { centre: [0, 0], left: [-1, 0], right: [1, 0], above: [0, -1], below: [0, 1] };
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => (eighths * Math.PI) / 4);

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function overlap(a, b) {
  const across = Math.min(a.left + a.width, b.left + b.width) - Math.max(a.left, b.left);
  const down = Math.min(a.top + a.height, b.top + b.height) - Math.max(a.top, b.top);
  return Math.max(0, across) * Math.max(0, down);
}

/**
 * The point that the words belong to, and the sides of it to try, best first.
 * @param {Labelled} labelled
 */
function whereTo({ mark, pixels }) {
  const fixed = mark.kind === "text" ? SIDES[mark.anchor ?? "centre"] : undefined;
  if (fixed) return { point: pixels, sides: [fixed] };
  let [point, angle] = [pixels, -Math.PI / 4];
  if (mark.kind === "arrow" || mark.kind === "line") {
    const [x0, y0, x1, y1] = pixels.slice(-4);
    [point, angle] = [[x1, y1], Math.atan2(y1 - y0, x1 - x0)];
  }
  return { point, sides: sidesAround(angle) };
}

/** @type {(angle: number, reaches?: number[]) => number[][]} the nearest to `angle` first */
export const sidesAround = (angle, reaches = [1, 1.6, 3]) =>
  reaches.flatMap((reach) =>
    TURNS.map((turn) => [reach * Math.cos(angle + turn), reach * Math.sin(angle + turn)]),
  );

/**
 * The first place for a box, inside the plot, that hides no more than any other would.
 * @param {{point: number[], sides: number[][], clear: number}[]} anchors
 * @param {{width: number, height: number}} box
 * @param {Rect} plot
 * @param {(rect: Rect) => number} hidden in square pixels
 */
export function placeBox(anchors, { width, height }, plot, hidden) {
  const candidates = anchors.flatMap(({ point, sides, clear }) =>
    sides.map(([dx, dy]) => {
      const left = point[0] + dx * clear + (clamp(1.5 * dx, -1, 1) - 1) * (width / 2);
      const top = point[1] + dy * clear + (clamp(1.5 * dy, -1, 1) - 1) * (height / 2);
      const rect = {
        left: clamp(left, plot.left + 2, plot.left + plot.width - width - 2),
        top: clamp(top, plot.top, plot.top + plot.height - height),
        width,
        height,
      };
      const pushed = Math.abs(rect.left - left) + Math.abs(rect.top - top);
      return { rect, point, cost: 2 * pushed + clear * Math.hypot(dx, dy) };
    }),
  );
  let best = { ...candidates[0], cost: Infinity };
  for (const each of candidates) {
    // Most are too far away to win, whatever they hide.
    if (each.cost < best.cost - 1) each.cost += hidden(each.rect);
    if (each.cost < best.cost - 1) best = each;
  }
  return best;
}

/**
 * @param {Brush} brush
 * @param {Labelled[]} labels
 * @param {Rect} plot
 */
export function drawLabels({ painter, colours, em }, labels, plot) {
  const placings = labels.map((labelled) => ({ ...labelled, ...whereTo(labelled) }));
  /** @param {Mark} mark */
  const clearance = (mark) =>
    em * (mark.kind === "points" ? 1.25 * MARKER_RADIUS * (mark.size ?? 1) + 0.2 : 0.25);
  /** @type {Rect[]} */
  const taken = placings
    .filter(({ mark }) => mark.kind === "points")
    .map(({ mark, point }) => squareAround(point, 0.8 * clearance(mark)));
  // Words with a fixed side choose first.
  for (const { mark, point, sides, opacity } of placings.sort(
    (a, b) => a.sides.length - b.sides.length,
  )) {
    if (!overlap(squareAround(point, em), plot)) continue;
    const isText = mark.kind === "text";
    const type = {
      size: em * (isText ? (mark.size ?? 1) : 1) * 0.95,
      bold: !isText || mark.bold,
    };
    const paragraphs = ((isText ? mark.text : mark.label) ?? "").split("\n");
    const lines = paragraphs.flatMap((words) => wrapWords(painter, words, type, plot.width - 4));
    const width = Math.max(0, ...lines.map((line) => painter.measure(line, type)));
    const height = lines.length * type.size * LINE_HEIGHT;
    const { rect } = placeBox(
      [{ point, sides, clear: clearance(mark) }],
      { width, height },
      plot,
      (box) => taken.reduce((sum, other) => sum + overlap(box, other), 0),
    );
    if (opacity > 0.3) taken.push(rect);
    const along = mark.anchor === "right" ? 0 : mark.anchor === "left" ? 1 : 0.5;
    const align = along === 0 ? "left" : along === 1 ? "right" : "center";
    lines.forEach((line, i) => {
      const middle = rect.top + (i + 0.5) * type.size * LINE_HEIGHT;
      const halo = mark.role === "paper" ? undefined : colours.paper;
      painter.text(line, rect.left + along * width, middle, {
        ...type,
        align,
        opacity,
        halo,
        colour: colours[mark.role],
      });
    });
  }
}
