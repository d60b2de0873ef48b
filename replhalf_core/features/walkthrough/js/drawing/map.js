// The map: counted agreement over the number of samples and the rounding's parameter.
import { WITHIN_TARGET, cellName } from "../record.js";
import { brief, percent } from "../words.js";
import { outline, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Moment} from "./stage.js" */

const HATCH_PIXELS = 9;

/**
 * Places values on a logarithmic scale. A cell reaches halfway to its neighbours.
 * @param {number[]} values
 * @param {number} from in pixels
 * @param {number} to
 */
function logAxis(values, from, to) {
  const logs = values.map(Math.log);
  const spare = (logs[logs.length - 1] - logs[0]) / (2 * logs.length) || 1;
  const [low, high] = [logs[0] - spare, logs[logs.length - 1] + spare];
  /** @type {(log: number) => number} */
  const pixel = (log) => from + ((log - low) / (high - low)) * (to - from);
  const middles = logs.map(pixel);
  const edges = [from, ...middles.slice(1).map((middle, i) => (middle + middles[i]) / 2), to].map(
    Math.round,
  );
  const steps = high - low > 6 ? [1] : [1, 3];
  const ticks = Array.from({ length: 16 }, (_, power) =>
    steps.map((step) => step * 10 ** (power - 3)),
  ).flat();
  return {
    middles,
    edges,
    ticks: ticks
      .filter((tick) => Math.log(tick) >= low && Math.log(tick) <= high)
      .map((tick) => [tick, pixel(Math.log(tick))]),
  };
}

/**
 * Returns where the map's cells are.
 * @param {Moment} moment
 * @param {Rect} rect
 * @param {number} opacity
 */
export function drawMap({ brush, record, situation }, rect, opacity) {
  const { painter, colours, em } = brush;
  const { sizes, rounding, counts } = record;
  const plot = {
    left: rect.left + 3.2 * em,
    top: rect.top + 1.4 * em,
    width: rect.width - 3.2 * em,
    height: rect.height - 3.6 * em,
  };
  const [right, bottom] = [plot.left + plot.width, plot.top + plot.height];
  const across = logAxis(
    sizes.map((batches) => batches * record.batchSize),
    plot.left,
    right,
  );
  const up = logAxis(rounding.values, bottom, plot.top);
  /** @type {(i: number, j: number) => import("../record.js").Count | undefined} */
  const countAt = (i, j) => counts[cellName(sizes[i], rounding.values[j])];
  /** @type {(i: number, j: number) => boolean} */
  const holds = (i, j) =>
    (countAt(i, j)?.agreement ?? 0) >= record.target &&
    (countAt(i, j)?.within ?? 0) >= WITHIN_TARGET;
  /** @type {(left: number, top: number, far: number, low: number) => void} */
  const hatch = (left, top, far, low) => {
    for (
      let sum = Math.ceil((left + top) / HATCH_PIXELS) * HATCH_PIXELS;
      sum < far + low;
      sum += HATCH_PIXELS
    ) {
      const [from, to] = [Math.max(left, sum - low), Math.min(far, sum - top)];
      painter.path([from, sum - from, to, sum - to], false, {
        stroke: colours.bad,
        width: 1.2,
        opacity,
      });
    }
  };
  const border = { stroke: colours.ink, width: 2.5, opacity };

  sizes.forEach((_, i) =>
    rounding.values.forEach((_, j) => {
      const [count, left, far, low, top] = [
        countAt(i, j),
        across.edges[i],
        across.edges[i + 1],
        up.edges[j],
        up.edges[j + 1],
      ];
      if (!count) return;
      painter.cell(
        left,
        top,
        far,
        low,
        holds(i, j) ? colours.good : colours.run1,
        opacity * (holds(i, j) ? 1 : 0.04 + 0.7 * count.agreement),
      );
      if (count.within < WITHIN_TARGET) hatch(left, top, far, low);
      if (!holds(i, j)) return;
      const sides = [
        [i - 1, j, left, low, left, top],
        [i + 1, j, far, low, far, top],
        [i, j - 1, left, low, far, low],
        [i, j + 1, left, top, far, top],
      ];
      for (const [x, y, ...ends] of sides) if (!holds(x, y)) painter.path(ends, false, border);
    }),
  );
  outline(brush, plot, opacity);

  const small = { colour: colours.muted, size: 0.75, opacity };
  for (const [tick, x] of across.ticks) write(brush, brief(tick), x, bottom + 0.6 * em, small);
  for (const [tick, y] of rounding.setting ? up.ticks : [])
    write(brush, brief(tick), plot.left - 0.25 * em, y, { ...small, align: "right" });
  const named = { colour: colours.ink, size: 0.85, opacity };
  write(brush, "Samples in each lab", plot.left + plot.width / 2, bottom + 1.6 * em, named);
  write(brush, rounding.label, rect.left + 0.5 * em, plot.top + plot.height / 2, {
    ...named,
    upright: true,
    fit: plot.height,
  });

  const keys = [
    ["bluer: more agreement", 0.4],
    ["too many errors", 0.29],
    ["both targets met", 0.31],
  ];
  keys.reduce((left, [words, share], key) => {
    const [top, side, wide] = [rect.top + 0.2 * em, 0.85 * em, Number(share) * rect.width];
    painter.cell(
      left,
      top,
      left + side,
      top + side,
      key === 2 ? colours.good : colours.run1,
      opacity * [0.7, 0.1, 1][key],
    );
    if (key === 1) hatch(left, top, left + side, top + side);
    write(brush, `${words}`, left + 1.1 * em, top + side / 2, {
      ...named,
      size: 0.8,
      align: "left",
      fit: wide - 1.5 * em,
    });
    return left + wide;
  }, rect.left);

  const [i, j] = [
    sizes.indexOf(situation.choices.batches),
    rounding.values.indexOf(situation.choices.value),
  ];
  const [x, y, count] = [across.middles[i], up.middles[j], countAt(i, j)];
  painter.circle(x, y, 0.48 * em, { fill: "#ffd400", stroke: "#14161c", width: 2, opacity });
  const words = count
    ? `${percent(count.agreement)} agree, ${percent(count.error, 1)} error`
    : "not counted yet";
  const isRight = x > plot.left + plot.width / 2;
  write(
    brush,
    words,
    x + (isRight ? -0.8 : 0.8) * em,
    y + (y < bottom - 2 * em ? 0.9 : -0.9) * em,
    { ...named, bold: true, align: isRight ? "right" : "left" },
  );
  return { rect: plot, across: across.middles, up: up.middles };
}
