// The small drawings that make up the overview. A vector is a strip of coloured cells.
import { badgeOf, drawBadge } from "./badge.js";
import { corners } from "./painters.js";
/** @import {PairSummary} from "./overview.js" */
/** @import {Brush, Rect, Role} from "./types.js" */

/** @typedef {(brush: Brush, summary: PairSummary, lab: number, rect: Rect, opacity: number) => void} CellDrawer */

/**
 * One line of words in the middle of `rect`, made smaller if it would not fit.
 * @param {Brush} brush
 * @param {string} words
 * @param {Rect} rect
 * @param {{opacity: number, role?: Role, size?: number, bold?: boolean, mono?: boolean, align?: "left" | "center"}} look
 */
export function drawFitted({ painter, colours, em }, words, rect, { role = "ink", size = 1, align = "center", ...look }) {
  if (!words) return;
  const type = { ...look, align, size: size * em, colour: colours[role] };
  type.size *= Math.min(1, (rect.width - 2) / painter.measure(words, type));
  painter.text(words, rect.left + (align === "left" ? 0 : rect.width / 2), rect.top + rect.height / 2, type);
}

/**
 * The coordinates, from 0, in which the two labs rounded differently.
 * @param {PairSummary} summary
 */
export function partedCoordinates({ vertices: [first, second] }) {
  return first.flatMap((value, i) => (value === second[i] ? [] : [i]));
}

/**
 * @param {Rect} rect
 * @param {number} width at most
 * @param {number} height at most
 */
function centredIn(rect, width, height) {
  const [across, down] = [Math.min(width, rect.width), Math.min(height, rect.height)];
  const [left, top] = [rect.left + (rect.width - across) / 2, rect.top + (rect.height - down) / 2];
  return { left, top, width: across, height: down };
}

/** @param {number[][]} rows */
const strongestOf = (rows) => rows.flat().reduce((most, value) => Math.max(most, Math.abs(value)), 1e-12);

/**
 * Rows of numbers as cells, one colour for each sign. As many columns as can be told apart.
 * @param {Brush} brush
 * @param {number[][]} rows
 * @param {Rect} rect
 * @param {number} strongest the size that gets the full colour
 * @param {number} opacity
 */
function drawCells({ painter, colours, em }, rows, rect, strongest, opacity) {
  const columns = Math.min(rows[0].length, Math.floor(rect.width / (0.42 * em)));
  const seam = rows.length === 1 ? 1 : 0;
  // Cells lie on whole pixels, or their edges would blur.
  /** @type {(column: number) => number} */
  const xOf = (column) => Math.round(rect.left + (rect.width * column) / columns);
  /** @type {(row: number) => number} */
  const yOf = (row) => Math.round(rect.top + (rect.height * row) / rows.length);
  rows.forEach((values, row) => {
    values.slice(0, columns).forEach((value, column) => {
      // The root keeps small numbers visible beside one large one.
      const strength = Math.min(1, Math.sqrt(Math.abs(value) / strongest));
      const edges = /** @type {const} */ ([xOf(column), yOf(row), xOf(column + 1) - seam, yOf(row + 1)]);
      // A number near zero is still a cell.
      if (seam) painter.cell(...edges, colours.faint, opacity * 0.7);
      painter.cell(...edges, value < 0 ? colours.below : colours.above, opacity * strength);
    });
  });
  painter.path(corners(rect).map(Math.round), true, { stroke: colours.muted, width: 0.6, opacity });
}

/** @type {CellDrawer} */
function drawSampleCell({ painter, colours, em }, { points }, lab, rect, opacity) {
  const frame = centredIn(rect, Infinity, Math.min(rect.width, 0.86 * rect.height));
  painter.path(corners(frame).map(Math.round), true, { stroke: colours.muted, width: 0.6, opacity });
  const { left, top, width, height } = centredIn(frame, 0.86 * frame.width, 0.76 * frame.height);
  const radius = Math.min(0.15 * em, Math.max(1.3, height / 24));
  for (const [x, y, label] of points[lab]) {
    const [across, down] = [left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2];
    if (label > 0) {
      painter.circle(across, down, radius, { fill: colours.positive, opacity });
    } else {
      const square = { left: across - radius, top: down - radius, width: 1.8 * radius, height: 1.8 * radius };
      painter.path(corners(square), true, { fill: colours.negative, opacity });
    }
  }
}

/** @type {CellDrawer} */
function drawSolutionsCell(brush, { solutions }, lab, rect, opacity) {
  const pitch = Math.min(0.8 * brush.em, rect.height / 3.4);
  const rows = solutions[lab].slice(0, Math.max(1, Math.floor((0.9 * rect.height) / pitch)));
  const stack = centredIn(rect, Infinity, pitch * rows.length);
  const strongest = strongestOf(solutions.flat());
  rows.forEach((row, i) => {
    drawCells(brush, [row], { ...stack, top: stack.top + (i + 0.13) * pitch, height: 0.74 * pitch }, strongest, opacity);
  });
}

/**
 * @param {"averages" | "projected"} part
 * @returns {CellDrawer}
 */
const vectorCell = (part) => (brush, summary, lab, rect, opacity) => {
  // Fewer coordinates make a shorter strip.
  const share = Math.max(0.5, summary[part][lab].length / summary.averages[lab].length);
  const strip = centredIn(rect, rect.width * share, Math.min(1.7 * brush.em, 0.62 * rect.height));
  drawCells(brush, [summary[part][lab]], strip, strongestOf(summary[part]), opacity);
};

/** @type {CellDrawer} */
function drawVertexCell(brush, summary, lab, rect, opacity) {
  const { painter, colours, em } = brush;
  const spelled = summary.vertices.map((vertex) => vertex.map((value) => `${value}`.replace("-", "−")));
  const longest = spelled.flat().reduce((most, words) => Math.max(most, words.length), 2);
  const total = spelled[lab].length;
  const pitch = (0.5 * longest + 0.35) * em;
  const fitting = Math.max(1, Math.floor(rect.width / pitch));
  const count = total <= fitting ? total : Math.max(1, Math.floor((rect.width - 0.8 * em) / pitch));
  // The numbers on show include the first that differs.
  const parted = partedCoordinates(summary);
  const first = Math.max(0, Math.min(total - count, (parted[0] ?? 0) - Math.floor(count / 2)));
  const row = centredIn(rect, count * pitch + (count < total ? 0.8 * em : 0), Math.min(1.7 * em, 0.75 * rect.height));
  const dots = { ...row, left: first ? row.left - 0.2 * em : row.left + count * pitch, width: em };
  if (first) row.left += 0.8 * em;
  for (let i = 0; i < count; i++) {
    const box = { ...row, left: row.left + i * pitch, width: Math.min(pitch, row.width) };
    const differs = parted.includes(first + i);
    painter.path(corners(box), true, differs ? { fill: colours[summary.undersized ? "ink" : "bad"], opacity } : { stroke: colours.muted, width: 0.6, opacity });
    drawFitted(brush, spelled[lab][first + i], box, { role: differs ? "paper" : "ink", bold: differs, size: 0.92, opacity });
  }
  if (count < total) drawFitted(brush, "…", dots, { role: "muted", opacity, size: 0.8 });
}

/** @type {CellDrawer} */
function drawModelCell(brush, { fingerprints }, lab, rect, opacity) {
  const { painter, em } = brush;
  const [fingerprint, { words }] = [fingerprints[lab], badgeOf(fingerprints[lab])];
  if (rect.height >= 4.4 * em) {
    const side = Math.min(rect.height - 2.7 * em, 4.5 * em);
    const { top } = centredIn(rect, Infinity, side + 2.4 * em);
    drawBadge(painter, fingerprint, { ...rect, top, height: side }, opacity);
    drawFitted(brush, words, { ...rect, top: top + side, height: 1.5 * em }, { bold: true, opacity });
    const under = { ...rect, top: top + side + 1.4 * em, height: em };
    drawFitted(brush, fingerprint, under, { role: "muted", mono: true, size: 0.7, opacity });
    return;
  }
  const side = Math.min(0.94 * rect.height, 2.4 * em);
  const named = rect.width > side + 4 * em;
  drawBadge(painter, fingerprint, named ? { ...rect, width: side } : centredIn(rect, side, side), opacity);
  const beside = { ...rect, left: rect.left + side + 0.3 * em, width: rect.width - side };
  if (named) drawFitted(brush, words, beside, { bold: true, size: 0.95, align: "left", opacity });
}

/** What a lab holds after each step. */
export const OVERVIEW_CELLS = [
  drawSampleCell,
  drawSolutionsCell,
  vectorCell("averages"),
  vectorCell("projected"),
  drawVertexCell,
  drawModelCell,
];

/** @type {(brush: Brush, summary: PairSummary, rect: Rect, opacity: number) => void} */
export const drawSharedMatrix = (brush, { matrix }, rect, opacity) => {
  const rows = matrix.slice(0, Math.max(1, Math.floor(rect.height / (0.42 * brush.em))));
  brush.painter.path(corners(rect), true, { fill: brush.colours.paper, opacity });
  drawCells(brush, rows, rect, strongestOf(matrix), opacity);
};

/**
 * A sign for the shared grid, or for the shared directions.
 * @type {(brush: Brush, summary: PairSummary, rect: Rect, opacity: number) => void}
 */
export const drawSharedGrid = ({ painter, colours }, { rounding }, { left, top, width, height }, opacity) => {
  const ink = { stroke: colours.shared, width: 1, opacity };
  if (rounding === "codebook") {
    const [x, y, reach] = [left + width / 2, top + height / 2, Math.min(width, height) / 2];
    for (const turn of [0.2, 0.9, 1.35, 2.1, 2.7]) {
      const [dx, dy] = [reach * Math.cos(turn), reach * Math.sin(turn)];
      painter.path([x - dx, y - dy, x + dx, y + dy], false, ink);
    }
    return;
  }
  for (const share of [0.15, 0.48, 0.81]) {
    painter.path([left + share * width, top, left + share * width, top + height], false, ink);
    painter.path([left, top + share * height, left + width, top + share * height], false, ink);
  }
};
