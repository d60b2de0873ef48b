// Draws one mark whose points are already pixels.
import { drawBadge, polarOutline } from "./badge.js";
/** @import {Brush, Ink, Mark} from "./types.js" */

export const MARKER_RADIUS = 0.22;
const LINE_WIDTH = 0.11;

/** @param {number} turn */
function crossOutline(turn) {
  return [0, 1, 2, 3].flatMap((arm) => {
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f(turn + (arm * Math.PI) / 2));
    const points = [
      [1.4, -0.33],
      [1.4, 0.33],
      [0.33, 0.33],
    ];
    return points.flatMap(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  });
}

/** @type {Record<string, number[] | undefined>} */
const OUTLINES = {
  triangle: polarOutline(3, () => 1.4),
  square: [1, -1, 1, 1, -1, 1, -1, -1].map((side) => 1.25 * Math.SQRT1_2 * side),
  diamond: polarOutline(4, () => 1.3),
  star: polarOutline(10, (_, i) => (i % 2 ? 0.7 : 1.6)),
  plus: crossOutline(0),
  cross: crossOutline(Math.PI / 4),
};

/**
 * @param {Brush} brush
 * @param {Mark} mark
 * @param {number} opacity
 * @returns {Ink}
 */
function lineInk({ colours, em }, mark, opacity) {
  const width = em * LINE_WIDTH * (mark.size ?? 1);
  return { stroke: colours[mark.role], width, opacity, dash: mark.dashed ? em * 0.4 : 0 };
}

/** @typedef {(brush: Brush, mark: Mark, pixels: number[], opacity: number) => void} Drawer */

/** @type {Drawer} */
function drawPoints({ painter, colours, em }, mark, pixels, opacity) {
  const colour = colours[mark.role];
  const outline = OUTLINES[mark.shape ?? ""];
  const size = mark.size ?? 1;
  /** @type {Ink} */
  const ink = mark.hollow
    ? { stroke: colour, width: em * 0.075 * Math.max(1, size ** 0.7), opacity }
    : { fill: colour, opacity };
  // A rim of paper lifts a large marker off what lies under it.
  if (!mark.hollow && size >= 1.5) Object.assign(ink, { stroke: colours.paper, width: em * 0.07 });
  const radius = em * MARKER_RADIUS * size;
  for (let i = 0; i < pixels.length; i += 2) {
    const [x, y] = [pixels[i], pixels[i + 1]];
    if (outline)
      painter.path(
        outline.map((v, j) => (j % 2 ? y : x) + v * radius),
        true,
        ink,
      );
    else painter.circle(x, y, radius, ink);
  }
}

/** @type {Drawer} */
function drawArrow(brush, mark, pixels, opacity) {
  for (const [x0, y0, x1, y1] of pairsOf(pixels)) {
    const length = Math.hypot(x1 - x0, y1 - y0);
    if (length < 0.5) continue;
    const head = Math.min(length, brush.em * 0.6 * Math.sqrt(mark.size ?? 1));
    const [dx, dy] = [((x1 - x0) / length) * head, ((y1 - y0) / length) * head];
    const [x, y] = [x1 - dx, y1 - dy];
    brush.painter.path([x0, y0, x, y], false, lineInk(brush, mark, opacity));
    const tip = [x1, y1, x - 0.42 * dy, y + 0.42 * dx, x + 0.42 * dy, y - 0.42 * dx];
    brush.painter.path(tip, true, { fill: brush.colours[mark.role], opacity });
  }
}

/** @type {Drawer} */
function drawArea(brush, mark, pixels, opacity) {
  const fill = brush.colours[mark.role];
  if (mark.fill) brush.painter.path(pixels, true, { fill, opacity: opacity * mark.fill });
  if (mark.outline) brush.painter.path(pixels, true, lineInk(brush, mark, opacity));
}

/** @param {number[]} pixels */
function pairsOf(pixels) {
  return Array.from({ length: pixels.length / 4 }, (_, i) => pixels.slice(4 * i, 4 * i + 4));
}

/** @type {Record<string, Drawer | undefined>} */
export const DRAWERS = {
  points: drawPoints,
  arrow: drawArrow,
  area: drawArea,
  badge({ painter }, { fingerprint = "" }, [x0, y0, x1, y1], opacity) {
    const [left, top] = [Math.min(x0, x1), Math.min(y0, y1)];
    drawBadge(
      painter,
      fingerprint,
      { left, top, width: Math.abs(x1 - x0), height: Math.abs(y1 - y0) },
      opacity,
    );
  },
  line(brush, mark, pixels, opacity) {
    brush.painter.path(pixels, false, lineInk(brush, mark, opacity));
  },
  segments(brush, mark, pixels, opacity) {
    const ink = lineInk(brush, mark, opacity);
    for (const ends of pairsOf(pixels)) brush.painter.path(ends, false, ink);
  },
  boxes(brush, mark, pixels, opacity) {
    for (const [a, b, c, d] of pairsOf(pixels)) {
      drawArea(brush, mark, [a, b, c, b, c, d, a, d], opacity);
    }
  },
};
