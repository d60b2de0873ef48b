// Under the models: all of lab A's coordinates as bars, of which the panel can show only two.
import { between } from "../geometry.js";
import { counted } from "../words.js";
import { snapped, turned } from "./motion.js";
import { write } from "./pen.js";
/** @import {Brush, Rect} from "../../../../player/js/types.js" */
/** @import {Vector} from "../geometry.js" */
/** @import {Moment} from "./stage.js" */

const MIXING_LINES = 9;

/** Heights go with the square root, so that small numbers show. @type {(brush: Brush, values: Vector, rect: Rect, most: number, colour: string, opacity: number) => void} */
function drawBars({ painter }, values, { left, top, width, height }, most, colour, opacity) {
  const [each, middle] = [width / values.length, top + height / 2];
  const thick = Math.min(0.7 * each, height / 2) / 2;
  values.forEach((value, i) => {
    const [x, y] = [
      left + (i + 0.5) * each,
      middle - (Math.sign(value) * Math.sqrt(Math.min(1, Math.abs(value) / most)) * height) / 2,
    ];
    painter.cell(
      x - thick,
      Math.min(y, middle - 0.5),
      x + thick,
      Math.max(y, middle + 0.5),
      colour,
      opacity,
    );
  });
}

/**
 * Returns the room that it took from the foot of `panel`, and where its bars are.
 * @param {Moment} moment
 * @param {Rect} panel
 */
export function drawStrip(moment, panel) {
  const { brush, at, record, situation } = moment;
  const { painter, colours, em } = brush;
  const row = Math.min(1.9 * em, panel.height / 8);
  const passing = at("turn", 0, 0.2) * (1 - at("grid", 0, 0.4));
  // Two coordinates need no strip once they are mixed: the panel shows both.
  const [opacity, mixing] = [
    record.k > 2 ? at("turn", 0, 0.2) : passing,
    record.projects ? passing : 0,
  ];
  const height = row * (1.1 * opacity + 1.9 * mixing);
  const rect = { ...panel, top: panel.top + panel.height - height, height };
  const names = Math.min(10.5 * em, 0.36 * panel.width);
  const bars = {
    left: rect.left + names,
    top: rect.top + height - row,
    width: rect.width - names,
    height: row,
  };
  if (!opacity) return { rect, bars };
  const [{ z, point, path, shared }] = situation.outcomes;
  const [average, turn] = [path[path.length - 1], turned(moment)];
  const most = Math.max(...[...average, ...z].map(Math.abs));
  /** @type {(words: string, y: number, colour: string, shown: number) => void} */
  const name = (words, y, colour, shown) =>
    write(brush, words, rect.left, y, {
      colour,
      opacity: shown,
      size: 0.8,
      align: "left",
      fit: names - 6,
    });

  if (mixing) {
    const before = { ...bars, top: bars.top - 1.8 * row * mixing };
    drawBars(brush, average, before, most, colours.muted, mixing);
    name(`a model: ${counted(record.d, "number")}`, before.top + row / 2, colours.muted, mixing);
    name("mixed at random", before.top + 1.4 * row, colours.accent, mixing);
    /** @type {(count: number) => number[]} */
    const someOf = (count) =>
      Array.from({ length: Math.min(count, MIXING_LINES) }, (_, i) => {
        const index = Math.round(
          (i * (count - 1)) / Math.max(1, Math.min(count, MIXING_LINES) - 1),
        );
        return bars.left + ((index + 0.5) * bars.width) / count;
      });
    const ink = {
      stroke: colours.accent,
      width: 1,
      opacity: mixing * turn * (record.d > 3 ? 0.3 : 0.8),
    };
    for (const from of someOf(record.d))
      for (const to of someOf(record.k))
        painter.path([from, before.top + row, to, bars.top], false, ink);
  }
  const { parted, plane } = situation.views;
  /** @type {(part: number, colour: string, shown: number) => void} */
  const mark = (part, colour, shown) => {
    const [start, stop] = shared.rounding.spans[part].map(
      (index) => bars.left + (index * bars.width) / record.k,
    );
    painter.cell(start - 0.5, bars.top, stop + 0.5, bars.top + row, colour, shown);
  };
  const isPartInView = shared.rounding.spans.length > plane.parts.length;
  if (isPartInView) for (const part of plane.parts) mark(part, colours.faint, turn);
  for (const part of parted) mark(part, colours.bad, 0.4 * at("grid", 0.8, 1));
  drawBars(
    brush,
    between(z, point, snapped(moment)),
    bars,
    most,
    colours.run1,
    record.projects ? turn : opacity,
  );
  const isParted = parted.length && at("grid") > 0.8;
  const words =
    mixing > 0.5 || record.k <= 2
      ? `kept: ${counted(record.k, "number")}`
      : `A's ${record.k} numbers${isPartInView ? " (grey: shown)" : ""}`;
  name(
    isParted ? `labs part in ${parted.length} of ${shared.rounding.spans.length}` : words,
    bars.top + row / 2,
    isParted ? colours.bad : colours.run1,
    opacity,
  );
  return { rect, bars };
}
