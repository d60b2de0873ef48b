// What the rounding chapter draws, for one point and for two.
import { CORNERS, roundByThresholds, separateChance, sharedChance } from "./thresholds.js";
/** @import {Axis, Readout, Mark, Panel, Role} from "../../../player/js/types.js" */

/** @typedef {{panels: Panel[], figures: Readout[]}} View */
/** @typedef {number[][]} Draw each lab's two thresholds */

/** @type {Role[]} */
const RUN_ROLES = ["run1", "run2"];
const RUN_SHAPES = ["circle", "triangle"];
const SUNFLOWER_TURN = Math.PI * (3 - Math.sqrt(5));
const PILE_SPACING = 0.0085;

/** @param {number} share */
const asPercent = (share) => `${(100 * share).toFixed(0)}%`;

/** @param {number} count */
const asDraws = (count) => `${count.toLocaleString("en-US")} draw${count === 1 ? "" : "s"}`;

/**
 * @param {number[][]} points
 * @param {Mark[]} under
 * @param {Mark[]} over
 * @param {number} spare room around the cell
 * @returns {Panel}
 */
function cellPanel(points, under, over, spare) {
  /** @type {Mark[]} */
  const frame = [
    { kind: "boxes", id: "cell", role: "shared", at: [0, 0, 1, 1], fill: 0, outline: true },
    {
      kind: "points",
      id: "corners",
      role: "shared",
      at: CORNERS.flat(),
      shape: "square",
      size: 1.2,
    },
  ];
  /** @type {Mark[]} */
  const runs = points.map((at, run) => ({
    ...{ kind: "points", id: `run ${run}`, at, size: 2.2 },
    ...{ role: RUN_ROLES[run], shape: RUN_SHAPES[run] },
    legend: `lab ${"AB"[run]} at (${at.map((value) => value.toFixed(2)).join(", ")})`,
  }));
  const span = [-spare, 1 + spare];
  /** @type {(label: string) => Axis} */
  const axis = (label) => ({ label, ticks: [0, 0.2, 0.4, 0.6, 0.8, 1].map((at) => [at, `${at}`]) });
  return {
    id: "cell",
    x: span,
    y: span,
    xAxis: axis("across"),
    yAxis: axis("up"),
    equal: true,
    marks: [...under, ...frame, ...runs, ...over],
  };
}

/**
 * The thresholds of one draw, and where they send the points.
 * @param {number[][]} points
 * @param {Draw | undefined} draw
 * @returns {Mark[]}
 */
function lastDraw(points, draw) {
  if (!draw) return [];
  /** @type {Mark[]} */
  const moves = points.map((point, run) => {
    const at = [...point, ...roundByThresholds(point, draw[run])];
    return { kind: "arrow", id: `move ${run}`, role: RUN_ROLES[run], at, size: 1.5 };
  });
  const distinct = [...new Set(draw.slice(0, points.length))];
  return [
    ...moves,
    ...distinct.flatMap(([u, v], i) => {
      /** @type {Role} */
      const role = distinct.length > 1 ? RUN_ROLES[i] : "ink";
      /** @type {Mark[]} */
      const marks = [
        {
          kind: "segments",
          id: `lines ${i}`,
          role,
          at: [u, 0, u, 1, 0, v, 1, v],
          dashed: true,
          size: 0.7,
        },
        {
          kind: "points",
          id: `thresholds ${i}`,
          role,
          at: [u, v],
          shape: "star",
          size: 2,
          legend: "the last thresholds",
        },
      ];
      return marks;
    }),
  ];
}

/**
 * One dot for each draw, heaped on the corner that it chose.
 * @param {number[][]} points
 * @param {Draw[]} draws
 * @returns {View}
 */
export function pilesView([point], draws) {
  const results = draws.map(([thresholds]) => roundByThresholds(point, thresholds));
  const mean = [0, 1].map(
    (axis) => results.reduce((sum, corner) => sum + corner[axis], 0) / results.length,
  );
  const piles = CORNERS.flatMap(([x, y], i) => {
    const count = results.filter((corner) => corner[0] === x && corner[1] === y).length;
    const at = Array.from({ length: count }, (_, n) => {
      const [radius, angle] = [PILE_SPACING * Math.sqrt(n), SUNFLOWER_TURN * n];
      return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    }).flat();
    const beside = [x + (x ? 1 : -1) * (PILE_SPACING * Math.sqrt(count) + 0.02), y];
    /** @type {Mark[]} */
    const marks = [
      { kind: "points", id: `pile ${i}`, role: "run1", at, size: 0.4, legend: "one rounding" },
      {
        kind: "text",
        id: `count ${i}`,
        role: "ink",
        at: beside,
        text: `${count}`,
        anchor: x ? "right" : "left",
        bold: true,
      },
    ];
    return marks;
  });
  /** @type {Mark} */
  const average = {
    kind: "points",
    id: "mean",
    role: "ink",
    at: mean,
    shape: "plus",
    size: 1.5,
    legend: "their average",
  };
  const panel = cellPanel([point], piles, results.length ? [average] : [], 0.25);
  const miss = results.length ? Math.hypot(mean[0] - point[0], mean[1] - point[1]).toFixed(3) : "–";
  return {
    panels: [{ ...panel, title: "The roundings pile up on the corners" }],
    figures: [
      {
        label: "Their average misses by",
        value: miss,
        note: `cell widths, after ${asDraws(results.length)}`,
      },
    ],
  };
}

/**
 * @param {number[]} running the share that agreed, after each draw
 * @param {number} exact
 * @returns {Panel}
 */
function tallyPanel(running, exact) {
  const across = Math.max(10, running.length);
  const counted = running.flatMap((share, i) => [i + 1, share]);
  return {
    id: "tally",
    title: "Agreement so far",
    box: [0.62, 0, 0.38, 1],
    x: [0, across],
    y: [-0.03, 1.03],
    xAxis: { label: "draws" },
    yAxis: {
      label: "",
      ticks: [
        [0, "0%"],
        [0.5, "50%"],
        [1, "100%"],
      ],
    },
    marks: [
      {
        kind: "line",
        id: "exact",
        role: "accent",
        at: [0, exact, across, exact],
        dashed: true,
        size: 1.4,
        legend: "formula",
      },
      { kind: "line", id: "counted", role: "ink", at: counted, legend: "counted" },
    ],
  };
}

/**
 * Two points, and which draws part them.
 * @param {number[][]} points
 * @param {Draw[]} draws
 * @param {boolean} shared
 * @returns {View}
 */
export function agreementView(points, draws, shared) {
  /** @type {number[][]} */
  const [together, apart, running] = [[], [], []];
  let moved = 0;
  for (const draw of draws) {
    const [first, second] = points.map((point, run) => roundByThresholds(point, draw[run]));
    (first.join() === second.join() ? together : apart).push(...draw[0]);
    running.push(together.length / (together.length + apart.length));
    moved += Math.hypot(first[0] - points[0][0], first[1] - points[0][1]) / draws.length;
  }
  const [[x1, y1], [x2, y2]] = points;
  const strips = shared ? [x1, 0, x2, 1, 0, y1, 1, y2] : [];
  /** @type {Mark[]} */
  const under = [
    { kind: "boxes", id: "strips", role: "bad", at: strips, fill: 0.16 },
    {
      kind: "points",
      id: "together",
      role: "good",
      at: together,
      size: 0.4,
      opacity: 0.6,
      legend: "same corner",
    },
    {
      kind: "points",
      id: "apart",
      role: "bad",
      at: apart,
      shape: "cross",
      size: 0.6,
      opacity: 0.8,
      legend: "different corners",
    },
    ...lastDraw(points, draws.at(-1)),
  ];
  const chance = shared ? sharedChance : separateChance;
  const exact = chance(points[0], points[1]);
  const [across, up] = [0, 1].map((axis) =>
    chance([points[0][axis]], [points[1][axis]]).toFixed(2),
  );
  const title = shared
    ? "Both labs use the same thresholds"
    : "Each draws its own; the small marks are lab A's";
  const share = running.at(-1);
  return {
    panels: [
      { ...cellPanel(points, under, [], 0.06), title, box: [0, 0, 0.62, 1] },
      tallyPanel(running, exact),
    ],
    figures: [
      {
        label: "Agreed",
        value: share === undefined ? "–" : asPercent(share),
        note: `of ${asDraws(draws.length)}`,
      },
      { label: "Predicted", value: asPercent(exact), note: `${across} × ${up}`, role: "accent" },
      { label: "Moved", value: share === undefined ? "–" : moved.toFixed(2), note: "cell widths" },
    ],
  };
}
