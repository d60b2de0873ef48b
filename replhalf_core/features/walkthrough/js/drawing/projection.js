// Models as rows of numbers: how the projection shortens them.
import { between, degreesBetween } from "../geometry.js";
import { CLOSE_DEGREES } from "../situation.js";
import { rough, whole } from "../words.js";
import { labColour, turned } from "./motion.js";
import { outline, part, write } from "./pen.js";
/** @import {Brush, Rect} from "../../../../player/js/types.js" */
/** @import {Vector} from "../geometry.js" */
/** @import {Moment} from "./stage.js" */

const MIXING_LINES = 6;

/**
 * A box and a bar for each number. Heights go with the fourth root, so that small numbers show.
 * @type {(brush: Brush, values: Vector, rect: Rect, colour: string, opacity: number) => void}
 */
function drawBars({ painter, colours }, values, { left, top, width, height }, colour, opacity) {
  const [each, middle] = [width / values.length, top + height / 2];
  const [most, gap] = [
    Math.max(1e-9, ...values.map(Math.abs)),
    each > 3 ? Math.min(3, each / 9) : 0,
  ];
  values.forEach((value, i) => {
    const y = middle - (Math.sign(value) * (Math.abs(value) / most) ** 0.25 * height) / 2;
    const [from, to] = [left + i * each + gap, left + (i + 1) * each - gap];
    painter.cell(from, top, to, top + height, colours.faint, 0.5 * opacity);
    painter.cell(
      from,
      Math.min(y, middle - 1),
      Math.max(to, from + 0.6),
      Math.max(y, middle + 1),
      colour,
      opacity,
    );
  });
}

/**
 * Labs A and B, before and after. Returns the title.
 * @param {Moment} moment
 * @param {Rect} panel
 */
export function drawProjection(moment, panel) {
  const { brush, record, situation, at } = moment;
  const { painter, colours, em } = brush;
  const { d, k, projects } = record;
  const pair = situation.outcomes.slice(0, 2);
  const [turn, wide] = [turned(moment), Math.min(0.84, (3 * d * em) / panel.width)];
  /** @type {(words: string, down: number, look?: object) => void} */
  const say = (words, down, look) =>
    write(brush, words, panel.left + panel.width / 2, panel.top + down * panel.height, {
      colour: colours.ink,
      bold: true,
      size: Math.min(1.05, panel.height / (14 * em)),
      fit: panel.width - em,
      ...look,
    });
  /** @type {(rows: Vector[], down: number, share: number, opacity: number) => Rect} */
  function drawPair(rows, down, share, opacity) {
    rows.forEach((values, lab) => {
      const [rect, colour] = [
        part(panel, 0.5 - share / 2, down + 0.115 * lab, share, 0.105),
        labColour(colours, lab),
      ];
      drawBars(brush, values, rect, colour, opacity);
      write(brush, pair[lab].name, rect.left - 0.7 * em, rect.top + rect.height / 2, {
        colour,
        bold: true,
        opacity,
      });
    });
    return part(panel, 0.5 - share / 2, down, share, 0.22);
  }
  outline(brush, panel);
  say(`${whole(d)} numbers in a model: ${whole(d)} chances for two labs to differ`, 0.06);
  const averages = pair.map(({ average }) => average.weights);
  const before = drawPair(averages, 0.12, wide, 1);
  if (!projects) {
    say("no projection: all of them go on to be rounded", 0.6, { colour: colours.muted });
    return "The projection is left out";
  }
  const after = drawPair(
    pair.map(({ z }) => z),
    0.59,
    wide * Math.min(1, Math.max(0.1, k / d)),
    at("turn", 0.6, 0.85),
  );
  /** @type {(rect: Rect, count: number, y: number) => number[][]} */
  const spots = ({ left, width }, count, y) =>
    Array.from({ length: Math.min(count, MIXING_LINES) }, (_, i) => [
      left +
        (width * (0.5 + (i * (count - 1)) / Math.max(1, Math.min(count, MIXING_LINES) - 1))) /
          count,
      y,
    ]);
  const [top, bottom] = [before.top + before.height + 3, after.top - 3];
  const funnel = [
    before.left,
    top,
    before.left + before.width,
    top,
    after.left + after.width,
    bottom,
    after.left,
    bottom,
  ];
  painter.path(funnel, true, { fill: colours.accent, opacity: 0.12 });
  for (const from of spots(before, d, top))
    for (const to of spots(after, k, bottom))
      painter.path([...from, ...between(from, to, turn)], false, {
        stroke: colours.accent,
        width: 1,
        opacity: 0.25,
      });
  const mix = record.without === "randomness" ? "fixed" : "random";
  say(
    situation.isShared
      ? `↓ one ${mix} mix, the same for every lab ↓`
      : "↓ each lab's own random mix ↓",
    0.465,
    { colour: colours.accent },
  );
  const opacity = at("turn", 0.8, 1);
  say(k < d ? `${k} numbers: only ${k} chances` : `still ${k} numbers`, 0.865, { opacity });
  const [was, is] = [
    degreesBetween(averages[0], averages[1]),
    degreesBetween(pair[0].z, pair[1].z),
  ];
  const verb = Math.max(was, is) < CLOSE_DEGREES ? "stay close:" : "are";
  say(`A and B ${verb} ${rough(was)}° apart before, ${rough(is)}° after`, 0.945, {
    opacity,
    bold: false,
  });
  return k < d ? "Projection leaves fewer numbers to agree on" : "Here the projection only rotates";
}
