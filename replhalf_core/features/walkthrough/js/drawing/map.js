// The map: which numbers of samples, and which roundings, meet both targets in the count.
import { squareAround } from "../../../../player/js/painters.js";
import { extentOf } from "../geometry.js";
import { WITHIN_TARGET, cellName } from "../record.js";
import { brief } from "../words.js";
import { Lettering } from "./lettering.js";
import { outline, part, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Moment} from "./stage.js" */

const HATCH_PIXELS = 10;

/**
 * Every setting gets a cell of one size. Returns where the cells are.
 * @param {Moment} moment
 * @param {Rect} rect
 */
export function drawMap({ brush, record, situation }, rect) {
  const { painter, colours, em } = brush;
  const { sizes, rounding, counts } = record;
  const plot = {
    ...rect,
    left: rect.left + 3.4 * em,
    width: rect.width - 3.4 * em,
    height: rect.height - 2.3 * em,
  };
  const [columns, rows] = [sizes.length, rounding.values.length];
  const across = sizes.map((_, i) => plot.left + ((i + 0.5) * plot.width) / columns);
  const up = rounding.values.map((_, j) => plot.top + (1 - (j + 0.5) / rows) * plot.height);
  const cells = sizes.flatMap((batches, i) =>
    rounding.values.map((value, j) => {
      const count = counts[cellName(batches, value)];
      const [agrees, isAccurate] = [
        count?.agreement >= record.target,
        count?.within >= WITHIN_TARGET,
      ];
      const kind = !count ? "unknown" : !isAccurate ? "wrong" : agrees ? "good" : "apart";
      const isChosen = batches === situation.choices.batches && value === situation.choices.value;
      const box = part(plot, i / columns, 1 - (j + 1) / rows, 1 / columns, 1 / rows);
      return { count, agrees, kind, isChosen, box, middle: [across[i], up[j]] };
    }),
  );
  const lettering = new Lettering(brush, plot);
  for (const { count, agrees, kind, box, middle } of cells) {
    const [left, top, right, bottom] = [
      box.left,
      box.top,
      box.left + box.width,
      box.top + box.height,
    ].map(Math.round);
    if (!count) painter.circle(middle[0], middle[1], 1.5, { fill: colours.muted, opacity: 0.6 });
    else if (!agrees)
      painter.cell(left, top, right, bottom, colours.run2, 0.62 - 0.5 * count.agreement);
    if (kind === "good") {
      painter.cell(left, top, right, bottom, colours.run1, 1);
      lettering.avoid(squareAround(middle, Math.max(box.width, box.height) / 2 + 0.5 * em));
    }
    if (kind !== "wrong") continue;
    for (
      let sum = Math.ceil((left + top) / HATCH_PIXELS) * HATCH_PIXELS;
      sum < right + bottom;
      sum += HATCH_PIXELS
    ) {
      const [from, to] = [Math.max(left, sum - bottom), Math.min(right, sum - top)];
      painter.path([from, sum - from, to, sum - to], false, {
        stroke: colours.muted,
        width: 1.5,
        opacity: 0.8,
      });
    }
  }
  outline(brush, plot);

  const [small, foot] = [{ colour: colours.muted, size: 0.75 }, plot.top + plot.height];
  const [everyColumn, everyRow] = [
    (2.6 * em * columns) / plot.width,
    (1.4 * em * rows) / plot.height,
  ].map(Math.ceil);
  sizes.forEach((batches, i) => {
    if (i % everyColumn === 0 && across[i] + em < plot.left + plot.width)
      write(brush, brief(batches * record.batchSize), across[i], foot + 0.6 * em, small);
  });
  const named = { colour: colours.ink, bold: true };
  write(brush, "More samples in each lab →", plot.left + plot.width / 2, foot + 1.7 * em, named);
  if (rounding.setting) {
    rounding.values.forEach((value, j) => {
      if (j % everyRow === 0)
        write(brush, brief(value), plot.left - 0.25 * em, up[j], { ...small, align: "right" });
    });
    const words = rounding.name === "codebook" ? "Finer rounding (N) →" : "Coarser grid (L) →";
    write(brush, words, rect.left + 0.5 * em, plot.top + plot.height / 2, {
      ...named,
      upright: true,
      fit: plot.height,
    });
  }

  const size = Math.min(1.1, plot.width / (26 * em));
  for (const { middle } of cells.filter(({ isChosen }) => isChosen)) {
    painter.circle(middle[0], middle[1], 0.48 * em, {
      fill: "#ffd400",
      stroke: "#14161c",
      width: 2,
      opacity: 1,
    });
    lettering.avoid(squareAround(middle, 0.55 * em));
  }
  const regions = {
    good: "Blue: labs agree, and are accurate",
    wrong: "Models make too many errors",
    apart: "Labs disagree too often",
    unknown: record.counting ? "Not counted yet" : "Not counted",
  };
  for (const [kind, words] of Object.entries(regions)) {
    const places = cells.filter((cell) => cell.kind === kind).map(({ middle }) => middle);
    if (!places.length) continue;
    // The labs disagree most towards the first cells, and the other labels crowd the last.
    const { x, y } = extentOf(kind === "apart" ? places.slice(0, 1 + places.length / 1.6) : places);
    places.sort(([a, b], [c, d]) => Math.hypot(a - x, b - y) - Math.hypot(c - x, d - y));
    const look = kind === "good" ? { colour: colours.run1, toward: 0.25 } : { colour: colours.ink };
    lettering.add(words, places.slice(0, 12), { ...look, size });
  }
  lettering.draw();
  return { rect: plot, across, up };
}
