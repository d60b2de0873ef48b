// What the rounding chapter draws, for one point and for two.
import { counted, percent } from "../../walkthrough/js/words.js";
import { CORNERS, chanceAlike, roundByThresholds } from "./thresholds.js";
/** @import {Readout, Mark, Panel} from "../../../player/js/types.js" */

/** @typedef {{panels: Panel[], figures: Readout[]}} View */
/** @typedef {number[][]} Draw each lab's two thresholds */

const SUNFLOWER_TURN = Math.PI * (3 - Math.sqrt(5));
const PILE_SPACING = 0.0085;

/** @type {(kind: Mark["kind"], role: Mark["role"], at: number[], look?: Partial<Mark>) => Mark} */
const mark = (kind, role, at, look) => ({ kind, id: "", role, at, ...look });

/** @type {(title: string, points: number[][], marks: Mark[], spare: number) => Panel} */
function cellPanel(title, points, marks, spare) {
  const labs = points.map((at, lab) =>
    mark("points", lab ? "run2" : "run1", at, {
      size: 2.2,
      shape: lab ? "triangle" : "circle",
      legend: `lab ${"AB"[lab]} at (${at.map((value) => value.toFixed(2)).join(", ")})`,
    }),
  );
  const cell = [
    mark("boxes", "shared", [0, 0, 1, 1], { fill: 0, outline: true }),
    mark("points", "shared", CORNERS.flat(), { shape: "square", size: 1.2 }),
  ];
  const all = [...marks, ...cell, ...labs].map((each, place) => ({ ...each, id: `${place}` }));
  const span = [-spare, 1 + spare];
  return { id: "cell", title, x: span, y: span, equal: true, marks: all };
}

/**
 * One dot for each draw, heaped on the corner that it chose.
 * @type {(points: number[][], draws: Draw[]) => View}
 */
export function pilesView([point], draws) {
  const results = draws.map(([thresholds]) => roundByThresholds(point, thresholds));
  const mean = [0, 1].map(
    (axis) => results.reduce((sum, corner) => sum + corner[axis], 0) / results.length,
  );
  const piles = CORNERS.flatMap(([x, y]) => {
    const count = results.filter((corner) => corner[0] === x && corner[1] === y).length;
    const at = Array.from({ length: count }, (_, n) => {
      const [radius, angle] = [PILE_SPACING * Math.sqrt(n), SUNFLOWER_TURN * n];
      return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
    }).flat();
    const beside = [x + (x ? -1 : 1) * (PILE_SPACING * Math.sqrt(count) + 0.02), y ? 1.07 : -0.07];
    return [
      mark("points", "muted", at, { size: 0.4, legend: "one rounding" }),
      mark("text", "ink", beside, { text: `${count}`, anchor: x ? "left" : "right", bold: true }),
    ];
  });
  const panel = cellPanel("Where the point is rounded to", [point], piles, 0.22);
  panel.marks.push(
    mark("points", "ink", mean, { shape: "plus", size: 1.5, legend: "their average" }),
  );
  const value = Math.hypot(mean[0] - point[0], mean[1] - point[1]).toFixed(3);
  const note = `cell widths, after ${counted(draws.length, "draw")}`;
  return { panels: [panel], figures: [{ label: "Their average misses by", value, note }] };
}

/**
 * Two points, and which draws part them.
 * @type {(points: number[][], draws: Draw[], shared: boolean) => View}
 */
export function agreementView(points, draws, shared) {
  /** @type {number[][]} */
  const [together, apart] = [[], []];
  for (const draw of draws) {
    const [first, second] = points.map((point, lab) => roundByThresholds(point, draw[lab]));
    (first.join() === second.join() ? together : apart).push(...draw[0]);
  }
  const [[x1, y1], [x2, y2]] = points;
  /** @type {(from: number, to: number, anchor: string) => Partial<Mark>} */
  const gap = (from, to, anchor) => ({ text: `gap ${Math.abs(to - from).toFixed(2)}`, anchor });
  const marks = [
    mark("boxes", "bad", [x1, 0, x2, 1, 0, y1, 1, y2], { fill: shared ? 0.16 : 0, outline: true }),
    mark("text", "bad", [(x1 + x2) / 2, 0], gap(x1, x2, "below")),
    mark("text", "bad", [1, (y1 + y2) / 2], gap(y1, y2, "right")),
    mark("points", "good", together, { size: 0.4, opacity: 0.6, legend: "same corner" }),
    mark("points", "bad", apart, { shape: "cross", size: 0.6, legend: "different corners" }),
  ];
  const [across, up] = [chanceAlike(x1, x2, shared), chanceAlike(y1, y2, shared)];
  const title = `Each mark is one draw of ${shared ? "the two" : "lab A's"} thresholds`;
  const agreed = percent(together.length / 2 / draws.length);
  const note = `${across.toFixed(2)} × ${up.toFixed(2)}`;
  return {
    panels: [{ ...cellPanel(title, points, marks, 0.1), x: [-0.05, 1.3] }],
    figures: [
      { label: "Agreed", value: agreed, note: `of ${counted(draws.length, "draw")}` },
      { label: "Predicted", value: percent(across * up), note },
    ],
  };
}
