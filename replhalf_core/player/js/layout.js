// Gives a keyframe's panels, titles and legend their places in the room that there is.
/**
 * @import {Axis, LegendEntry, Mark, Painter, Panel, Picture, PlacedPanel, Rect, Room,
 *   Type} from "./types.js"
 */

export const LINE_HEIGHT = 1.25;
export const TITLE_SIZE = 0.95;
export const SMALL_SIZE = 0.87;
export const SWATCH_WIDTH = 1.5;

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * @param {Painter} painter
 * @param {string} words
 * @param {Type} type
 * @param {number} width
 */
export function wrapWords(painter, words, type, width) {
  /** @type {string[]} */
  const lines = [];
  // An equation stays on one line.
  for (const word of words.match(/(?:= | = ?|[^ ])+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && painter.measure(longer, type) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/**
 * The panels on a phone: the height of all, in widths, and each one's box. Unless it says
 * otherwise, a panel is about as tall as it would be on a wide screen.
 * @param {Panel[]} panels
 */
export function stackedBoxes(panels) {
  /** @type {Panel[][]} */
  const rows = [];
  for (const panel of panels) {
    if (panel.abreast && rows.at(-1)?.[0].abreast) rows.at(-1)?.push(panel);
    else rows.push([panel]);
  }
  const heights = rows.map(
    ([{ box, tall }]) => tall ?? (box ? clamp((0.7 * box[3]) / box[2], 0.5, 0.95) : 0.85),
  );
  const height = heights.reduce((sum, each) => sum + each, 0);
  const boxes = rows.flatMap((row, index) => {
    const above = heights.slice(0, index).reduce((sum, each) => sum + each, 0);
    return row.map((_, place) => [
      place / row.length,
      above / height,
      1 / row.length,
      heights[index] / height,
    ]);
  });
  return { height, boxes };
}

/**
 * @param {Panel[]} panels
 * @param {Room} room
 * @param {Painter} painter
 * @returns {Picture}
 */
export function layOut(panels, room, painter) {
  const { legend, top } = layOutLegend(panels, room, painter);
  const gap = room.em * 0.9;
  const margin = room.margin ?? 1;
  const [across, down] = [room.width - 2 * margin + gap, top - margin - 1 + gap / 2];
  const { boxes } = stackedBoxes(panels);
  const placed = panels.map((panel, index) => {
    const box = room.stacked
      ? boxes[index]
      : (panel.box ?? [index / panels.length, 0, 1 / panels.length, 1]);
    const outer = {
      left: margin + box[0] * across,
      top: margin + box[1] * down,
      width: box[2] * across - gap,
      height: box[3] * down - gap / 2,
    };
    return placePanel(panel, outer, room.em, painter);
  });
  lineUp(placed);
  return { panels: placed, legend };
}

/**
 * Charts that stand above each other share the widest left margin, so that their x axes line up.
 * @param {PlacedPanel[]} placed
 */
function lineUp(placed) {
  const charts = placed.filter(({ panel }) => panel.yAxis && !panel.equal);
  for (const { outer, plot } of charts) {
    const column = charts.filter(
      (other) => other.outer.left === outer.left && other.outer.width === outer.width,
    );
    const left = Math.max(...column.map((other) => other.plot.left));
    Object.assign(plot, { left, width: plot.width - (left - plot.left) });
  }
}

/**
 * @param {Panel[]} panels
 * @param {Room} room
 * @param {Painter} painter
 */
function layOutLegend(panels, { width, height, em }, painter) {
  /** @type {Map<string, Mark>} */
  const marks = new Map();
  for (const mark of panels.flatMap((panel) => panel.marks)) {
    if (mark.legend && !marks.has(mark.legend)) marks.set(mark.legend, mark);
  }
  /** @type {{entries: LegendEntry[], width: number}[]} */
  const rows = [];
  // The labs come first wherever they are drawn, so that the eye finds them in the same place.
  /** @param {Mark} mark */
  const rank = (mark) => (mark.kind === "points" ? -["run2", "run1"].indexOf(mark.role) : 1);
  for (const [words, mark] of [...marks].sort((a, b) => rank(a[1]) - rank(b[1]))) {
    const needs = (SWATCH_WIDTH + 0.9) * em + painter.measure(words, { size: em * SMALL_SIZE });
    let row = rows.at(-1);
    if (!row || row.width + needs > width + 0.9 * em) rows.push((row = { entries: [], width: 0 }));
    row.entries.push({ mark, x: row.width, y: 0, opacity: 1 });
    row.width += needs;
  }
  const line = em * LINE_HEIGHT;
  const legend = rows.flatMap((row, index) =>
    row.entries.map((entry) => ({
      ...entry,
      x: entry.x + Math.max(0, width - row.width + 0.9 * em) / 2,
      y: height - (rows.length - index - 0.5) * line,
    })),
  );
  return { legend, top: height - rows.length * line - (rows.length ? 0.3 * em : 0) };
}

/**
 * @param {Panel} panel
 * @param {Rect} outer
 * @param {number} em
 * @param {Painter} painter
 * @returns {PlacedPanel}
 */
function placePanel(panel, outer, em, painter) {
  const { xAxis, yAxis } = panel;
  const type = { size: em * TITLE_SIZE, bold: true };
  const title = wrapWords(painter, panel.title ?? "", type, outer.width);
  const view = [panel.x, panel.y].map((span, side) =>
    [xAxis, yAxis][side]?.log ? span.map(Math.log10) : span,
  );

  const top = title.length ? (title.length * LINE_HEIGHT * TITLE_SIZE + 0.3) * em : 0;
  const bottom = xAxis
    ? em * ((xAxis.ticks?.length === 0 ? 0.2 : 1.3) + (xAxis.label ? 1.2 : 0))
    : 0;
  const height = Math.max(1, outer.height - top - bottom);
  let left = 0;
  if (yAxis) {
    const ticks = ticksOn(yAxis, view[1], height / (2.6 * em));
    const widths = ticks.map(([, words]) => painter.measure(words, { size: em * SMALL_SIZE }));
    left = Math.max(0, ...widths) + em * (yAxis.label ? 1.8 : 0.5);
  }
  const width = Math.max(1, outer.width - left);
  const plot = { left: outer.left + left, top: outer.top + top, width, height };

  if (panel.equal) {
    const extent = view.map(([low, high]) => high - low);
    const unit = Math.max(extent[0] / width, extent[1] / height);
    [width, height].forEach((pixels, axis) => {
      const spare = (unit * pixels - extent[axis]) / 2;
      view[axis] = [view[axis][0] - spare, view[axis][1] + spare];
    });
  }
  return { panel, marks: panel.marks, outer, plot, view, title, opacity: 1 };
}

// Made once: a new formatter for each tick would cost more than drawing it.
const TICK_FORMAT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 7 });

/**
 * About `wanted` round positions in the view, each with its text. A log axis brings its own.
 * @param {Axis} axis
 * @param {number[]} span
 * @param {number} wanted
 * @returns {[number, string][]}
 */
export function ticksOn(axis, span, wanted) {
  const [low, high] = [Math.min(...span), Math.max(...span)];
  const slack = (high - low) * 1e-6;
  /** @type {[number, string][]} */
  const ticks = [];
  if (axis.ticks) {
    for (const [at, words] of axis.ticks) ticks.push([axis.log ? Math.log10(at) : at, words]);
  } else if (!axis.log) {
    const rough = (high - low) / Math.max(3, wanted);
    const decade = 10 ** Math.floor(Math.log10(rough));
    const stride = decade * ([1, 2, 5].find((digit) => digit * decade >= rough * 0.8) ?? 10);
    const first = Math.ceil((low - slack) / stride);
    for (let i = 0; i <= (high - low) / stride + 1; i++) {
      const at = (first + i) * stride + 0;
      ticks.push([at, TICK_FORMAT.format(at).replace("-", "−")]);
    }
  }
  return ticks.filter(([at]) => at >= low - slack && at <= high + slack);
}
