// The whole algorithm in one picture, with one pair's real numbers: two labs, what they share
// between them, and how far apart they are after each step. It needs only a painter and a summary.
import { OVERVIEW_CELLS, drawFitted, drawSharedGrid, drawSharedMatrix, partedCoordinates } from "./overview_cells.js";
import { SvgPainter } from "./painters.js";
/** @import {Brush, Colours, Rect, Role} from "./types.js" */

/**
 * Each list of two is lab A's, then lab B's. A vector may be of any length: what fits is drawn.
 * @typedef {object} PairSummary
 * @property {number} batches
 * @property {number[][][]} points some of the sample as [x, y, label], in any flat view within ±1
 * @property {number[][][]} solutions the first few batches' solutions
 * @property {number[][]} averages
 * @property {number[][]} matrix the shared projection, or its top left corner
 * @property {number[][]} projected
 * @property {number[][]} vertices the whole numbers that name the rounded point
 * @property {string[]} fingerprints
 * @property {{solutions: number, averages: number, projected: number, rounded: number}} gaps
 * @property {"grid" | "codebook"} [rounding]
 * @property {boolean} [undersized] fewer samples than planned, so that a mismatch is no failure
 */

/** The steps, under the ids of the walkthrough's stages. `share` is of the room along the flow. */
export const OVERVIEW_STEPS = [
  { id: "samples", title: "Own data", short: "Data", share: 0.85 },
  { id: "batches", title: "Fit batches", short: "Fit", share: 1 },
  { id: "average", title: "Average", short: "Average", share: 1 },
  { id: "projection", title: "Projection", short: "Project", share: 1 },
  { id: "rounding", title: "Rounding", short: "Rounding", share: 1.15 },
  { id: "verdict", title: "Model’s badge", short: "Model", share: 1.2 },
];

/** @typedef {"title" | "first" | "shared" | "second" | "gap"} Lane */

/**
 * Where everything goes. Steps run from left to right, or downward where the room is upright.
 * @param {Rect} rect
 * @param {number} em
 */
export function overviewLayout(rect, em) {
  const upright = rect.height > rect.width;
  const [length, breadth] = upright ? [rect.height, rect.width] : [rect.width, rect.height];
  const roomy = !upright && breadth > 13 * em;
  const narrow = !upright && length < 40 * em;
  const names = (upright ? 1.8 : narrow ? 1.1 : 4.3) * em;
  const shares = OVERVIEW_STEPS.map(({ share }) => (narrow ? 1 : share));
  const unit = (length - names) / shares.reduce((sum, share) => sum + share);
  const starts = shares.map((_, step) => names + unit * shares.slice(0, step).reduce((sum, share) => sum + share, 0));
  const [title, gap] = (upright ? [4.9, 4.6] : roomy ? [3.2, 2.6] : [1.5, 1.4]).map((ems) => ems * em);
  const lab = (breadth - title - gap) * (upright ? 0.39 : 0.355);
  /** @type {Record<Lane, number[]>} */
  const lanes = {
    title: [0, title],
    first: [title, lab],
    shared: [title + lab, breadth - title - gap - 2 * lab],
    second: [breadth - gap - lab, lab],
    gap: [breadth - gap, gap],
  };
  /** @type {(along: number[], across: number[]) => Rect} */
  const place = (along, across) => {
    const [[left, width], [top, height]] = upright ? [across, along] : [along, across];
    return { left: rect.left + left, top: rect.top + top, width, height };
  };
  /** @param {number} step −1 for the lanes' names */
  const span = (step) => (step < 0 ? [0, names] : [starts[step], unit * shares[step]]);
  const joint = (upright ? 1.3 : roomy ? 1.7 : narrow ? 0.7 : 1.3) * em;
  return {
    upright,
    roomy,
    narrow,
    /** @type {(step: number) => Rect} */
    whole: (step) => place(span(step), [0, breadth]),
    /** @type {(step: number, lane: Lane, inset?: boolean) => Rect} an inset leaves room for the arrows */
    cell(step, lane, inset = false) {
      const [start, size] = span(step);
      return place(inset ? [start + joint / 2, size - joint] : [start, size], lanes[lane]);
    },
    /** @type {(step: number, lane: Lane, size?: number) => Rect} on the way into a step */
    before: (step, lane, size = joint) => place([starts[step] - size / 2, size], lanes[lane]),
  };
}

/** @typedef {ReturnType<typeof overviewLayout>} OverviewLayout */

/** @param {Rect} rect */
const middleOf = ({ left, top, width, height }) => [left + width / 2, top + height / 2];

const GAP_FORMAT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });

/**
 * What the last lane says under each step.
 * @param {PairSummary} summary
 * @returns {[string, Role][]}
 */
function gapWords(summary) {
  const { gaps, fingerprints } = summary;
  const same = fingerprints[0] === fingerprints[1];
  /** @type {[string, Role][]} */
  const before = [gaps.solutions, gaps.averages, gaps.projected].map((gap) => [GAP_FORMAT.format(gap), "ink"]);
  if (same) return [["", "ink"], ...before, ["exactly 0", "good"], ["✓ identical", "good"]];
  const parted = partedCoordinates(summary);
  const some = parted.length === 1 ? `differ at no. ${parted[0] + 1}` : `differ in ${parted.length} places`;
  const where = summary.vertices[0].length > 1 ? some : GAP_FORMAT.format(gaps.rounded);
  /** @type {[string, Role]} */
  const verdict = summary.undersized ? ["too little data", "ink"] : ["✗ different", "bad"];
  return [["", "ink"], ...before, [where, verdict[1]], verdict];
}

/**
 * @param {PairSummary} summary
 */
function stepNotes({ batches, rounding }) {
  const many = batches.toLocaleString("en-US");
  return [
    "never shared",
    batches === 1 ? "one small model" : `${many} small models`,
    "noise cancels",
    "by a shared matrix",
    rounding === "codebook" ? "to a shared direction" : "to a shared grid",
    "equal if the models are",
  ];
}

/**
 * The picture in a sentence, for a reader who cannot see it.
 * @param {PairSummary} summary
 */
export function describeOverview(summary) {
  const [, solutions, averages, projected, rounded] = gapWords(summary).map(([words]) => words);
  return (
    `Two labs with their own data and shared randomness. Their batches' models are ${solutions} apart, ` +
    `their averages ${averages}, after projecting ${projected}, and after rounding ${rounded}. ` +
    `The models are ${summary.fingerprints[0] === summary.fingerprints[1] ? "identical" : "different"}.`
  );
}

/**
 * @param {Brush} brush
 * @param {number[]} from
 * @param {number[]} to
 * @param {Role} role
 * @param {number} opacity
 */
function drawLink({ painter, colours, em }, [x0, y0], [x1, y1], role, opacity) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 2) return;
  const head = Math.min(0.42 * em, length);
  const [dx, dy] = [((x1 - x0) / length) * head, ((y1 - y0) / length) * head];
  const [x, y] = [x1 - dx, y1 - dy];
  painter.path([x0, y0, x, y], false, { stroke: colours[role], width: 0.1 * em, opacity });
  const tip = [x1, y1, x - 0.55 * dy, y + 0.55 * dx, x + 0.55 * dy, y - 0.55 * dx];
  painter.path(tip, true, { fill: colours[role], opacity });
}

/** @type {{lane: Lane, name: string, role: Role}[]} */
const OVERVIEW_LABS = [
  { lane: "first", name: "Lab A", role: "run1" },
  { lane: "second", name: "Lab B", role: "run2" },
];

/**
 * @param {Brush} brush
 * @param {OverviewLayout} layout
 * @param {number} opacity
 */
function drawLaneNames(brush, layout, opacity) {
  const { upright, narrow, cell } = layout;
  for (const { lane, name, role } of OVERVIEW_LABS) {
    drawFitted(brush, narrow ? name.slice(-1) : name, cell(-1, lane), { role, opacity, bold: true, size: 1.05 });
  }
  if (!narrow) drawFitted(brush, "Shared", cell(-1, "shared"), { opacity, bold: true });
  drawFitted(brush, "Apart by", cell(upright || !narrow ? -1 : 0, "gap"), { opacity, size: 0.95 });
}

/**
 * The matrix or the grid, on the way into the step that uses it, with an arrow to each lab.
 * @param {Brush} brush
 * @param {PairSummary} summary
 * @param {OverviewLayout} layout
 * @param {number} step
 * @param {number} opacity
 */
function drawSharedPart(brush, summary, layout, step, opacity) {
  const { upright, roomy, narrow } = layout;
  const { em } = brush;
  const lane = layout.before(step, "shared");
  const [x, y] = middleOf(lane);
  const isMatrix = OVERVIEW_STEPS[step].id === "projection";
  const height = upright ? 2 * em : Math.min(lane.height * (roomy ? 0.75 : 0.9), 4.5 * em);
  const width = upright ? lane.width * 0.7 : Math.min(height * (isMatrix ? 1.5 : 1), 5 * em);
  const rect = { left: x - width / 2, top: y - height / 2, width, height };
  (isMatrix ? drawSharedMatrix : drawSharedGrid)(brush, summary, rect, opacity);
  for (const [i, { lane }] of OVERVIEW_LABS.entries()) {
    const [side, [toX, toY]] = [i ? 1 : -1, middleOf(layout.before(step, lane))];
    if (upright) drawLink(brush, [x + (side * width) / 2, y], [toX - side * 0.5 * em, y], "shared", opacity * 0.7);
    else drawLink(brush, [x, y + (side * height) / 2], [x, toY - side * 0.35 * em], "shared", opacity * 0.7);
  }
  if (narrow) return;
  const name = isMatrix ? "matrix" : summary.rounding === "codebook" ? "directions" : "grid";
  const beside = upright
    ? { ...lane, top: rect.top + height, height: 1.2 * em }
    : { ...rect, left: x + width / 2 + 0.2 * em, width: layout.whole(step).width - width - 0.6 * em };
  drawFitted(brush, name, beside, { opacity, size: 0.95, align: upright ? "center" : "left" });
}

/**
 * @param {Brush} brush
 * @param {OverviewLayout} layout
 * @param {number} opacity
 */
function drawSeed(brush, { upright, narrow, roomy, cell, before }, opacity) {
  const first = cell(0, "shared");
  const look = { opacity, size: roomy ? 1 : 0.95 };
  if (upright) {
    ["one seed,", "which", "picks:"].forEach((words, line) => {
      drawFitted(brush, words, { ...first, top: first.top + line * 1.15 * brush.em, height: 1.15 * brush.em }, look);
    });
    return;
  }
  // A band of its own, so that nothing in the labs' lanes seems to be shared.
  const { painter, colours, em } = brush;
  const [[, y], [x]] = [middleOf(first), middleOf(before(3, "shared"))];
  const half = Math.min(0.42 * first.height, 0.9 * em);
  const end = cell(4, "shared");
  painter.cell(first.left, y - half, end.left + end.width, y + half, colours.paper, opacity);
  painter.cell(first.left, y - half, end.left + end.width, y + half, colours.faint, 0.6 * opacity);
  const tip = x - (roomy ? 2.8 : 1.5) * em;
  const room = { ...first, left: first.left + 0.4 * em, width: tip - first.left - (narrow ? 0.4 : 2) * em };
  const words = narrow ? "shared: a random seed" : "only a random seed, which picks";
  drawFitted(brush, words, room, { ...look, align: "left" });
  const written = room.left + Math.min(room.width, painter.measure(words, { size: look.size * em }));
  if (!narrow) drawLink(brush, [written + 0.5 * em, y], [tip, y], "shared", opacity);
}

/**
 * @param {Brush} brush
 * @param {PairSummary} summary
 * @param {Rect} rect
 * @param {{shown?: number, opacity?: number, from?: number, to?: number}} [look] `shown` is the share of
 *   the steps that have arrived. Only steps from `from`, and before `to`, are drawn.
 */
export function drawOverview(brush, summary, rect, { shown = 1, opacity = 1, from = 0, to = Infinity } = {}) {
  const layout = overviewLayout(rect, brush.em);
  const { upright, roomy, narrow, cell } = layout;
  const [gaps, notes] = [gapWords(summary), stepNotes(summary)];
  if (from === 0) {
    drawLaneNames(brush, layout, opacity);
    drawSeed(brush, layout, opacity);
  }
  OVERVIEW_STEPS.forEach(({ id, title, short }, step) => {
    const arrived = opacity * Math.min(1, shown * OVERVIEW_STEPS.length - step);
    if (arrived <= 0.01 || step < from || step >= to) return;
    const heading = cell(step, "title");
    const line = roomy ? { ...heading, height: 1.6 * brush.em } : heading;
    drawFitted(brush, narrow || upright ? short : title, line, { opacity: arrived, bold: true, size: roomy ? 1.15 : upright ? 0.92 : 1 });
    if (roomy) {
      const below = { ...line, top: line.top + 1.3 * brush.em };
      drawFitted(brush, notes[step], below, { role: "muted", opacity: arrived, size: 0.85 });
    }
    OVERVIEW_LABS.forEach(({ lane, role }, lab) => {
      OVERVIEW_CELLS[step](brush, summary, lab, cell(step, lane, true), arrived);
      if (!step) return;
      const joint = layout.before(step, lane);
      const [x, y] = middleOf(joint);
      const [dx, dy] = upright ? [0, 0.36 * joint.height] : [0.36 * joint.width, 0];
      drawLink(brush, [x - dx, y - dy], [x + dx, y + dy], role, arrived);
    });
    if (id === "projection" || id === "rounding") drawSharedPart(brush, summary, layout, step, arrived);
    const [words, role] = gaps[step];
    const brief = narrow || upright ? words.replace(/^differ .. /, "").replace("too little data", "differ") : words;
    drawFitted(brush, brief, cell(step, "gap"), { role, opacity: arrived, bold: true, size: roomy ? 1.35 : 1 });
  });
}

/** @typedef {{width: number, height: number, em: number, colours: Colours}} Sheet */

const ROUNDING_STEP = OVERVIEW_STEPS.findIndex(({ id }) => id === "rounding");

/**
 * @param {PairSummary} summary
 * @param {Sheet} sheet
 * @param {{from?: number, to?: number}} steps
 */
function stepsAsSvg(summary, { width, height, em, colours }, steps) {
  const painter = new SvgPainter(width, height, describeOverview(summary));
  painter.parent = painter.add("g", {});
  drawOverview({ painter, colours, em }, summary, { left: 1, top: 1, width: width - 2, height: height - 2 }, steps);
  return painter.root;
}

/**
 * The picture as an SVG element, for a page without the player.
 * @param {PairSummary} summary
 * @param {Sheet} sheet
 */
export function overviewSvg(summary, sheet) {
  const svg = stepsAsSvg(summary, sheet, { to: ROUNDING_STEP });
  svg.append(stepsAsSvg(summary, sheet, { from: ROUNDING_STEP }).children[1]);
  svg.setAttribute("role", "img");
  return svg;
}

/**
 * Show the same pair under another rounding. The earlier steps stay, so this can follow a slider.
 * @param {Element} svg from `overviewSvg`
 * @param {PairSummary} summary
 * @param {Sheet} sheet
 */
export function redrawRounding(svg, summary, sheet) {
  const [title, steps] = stepsAsSvg(summary, sheet, { from: ROUNDING_STEP }).children;
  svg.firstElementChild?.replaceWith(title);
  svg.lastElementChild?.replaceWith(steps);
}
