// The question that the steps answer. Each lab is a column: its own data, and two models of it.
import { distinctBadges } from "../../../../player/js/badge.js";
import { corners, squareAround } from "../../../../player/js/painters.js";
import { seenIn } from "../geometry.js";
import { endingInWords, percent, rateInWords, whole } from "../words.js";
import { drawPoint } from "./data_panel.js";
import { drawImage } from "./images.js";
import { Pen, outline, part, write } from "./pen.js";
import { drawModel } from "./tray.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Model} from "../labs.js" */
/** @import {Moment} from "./stage.js" */

const NARROWEST_COLUMN = 4.2;

/**
 * Returns the title.
 * @param {Moment} moment
 * @param {Rect} rect
 */
export function drawOpening(moment, rect) {
  const { brush, record, situation, at } = moment;
  const { painter, colours, em } = brush;
  const { labs } = situation.labs;
  const ordinary = labs.map((lab) => lab.ordinary);
  const ours = situation.isReady ? situation.outcomes.map(({ model }) => model) : [];
  const badge = distinctBadges([...ours, ...ordinary].map(({ fingerprint }) => fingerprint));
  const shown = [...labs.keys()].slice(0, rect.width / (NARROWEST_COLUMN * em));
  // Where not all labs fit, one that differs must not be among those left out.
  const odd = ours.findIndex(({ fingerprint }) => fingerprint !== ours[0].fingerprint);
  if (odd >= shown.length) shown[shown.length - 1] = odd;
  const isNarrow = rect.width < 45 * em;
  const [each, heading] = [
    Math.min(rect.width / shown.length, 9 * em),
    (isNarrow ? 2.6 : 1.7) * em,
  ];

  /**
   * Draws a row's heading, and returns each lab's place under it.
   * @type {(row: number, words: string, note: string, colour?: string) => Rect[]}
   */
  function startRow(row, words, note, colour = colours.ink) {
    const { left, top, width, height } = part(rect, 0, row / 3, 1, 1 / 3);
    const fit = isNarrow ? width : 0.53 * width;
    write(brush, words, left, top + 0.9 * em, { colour, bold: true, size: 1, align: "left", fit });
    write(
      brush,
      note,
      isNarrow ? left : left + width,
      top + heading - (isNarrow ? 0.6 : 0.8) * em,
      {
        colour: colours.muted,
        size: 0.85,
        align: isNarrow ? "left" : "right",
        fit: isNarrow ? width : 0.45 * width,
      },
    );
    return shown.map((_, i) => ({
      left: left + i * each + 0.45 * em,
      top: top + heading,
      width: each - 0.9 * em,
      height: height - heading - 0.3 * em,
    }));
  }
  /** @type {(row: number, column: number) => number} */
  const arrived = (row, column) =>
    at("surprise", (row + column / shown.length) / 4, (row + column / shown.length) / 4 + 0.1);

  const samples = `${whole(situation.samples)} ${record.image ? "images" : record.isTable ? "rows" : "made-up points"} each`;
  const some = shown.length < labs.length ? `; ${shown.length} labs are drawn` : "";
  startRow(0, `${labs.length} labs, each with its own data`, `a few of ${samples}${some}`).forEach(
    (cell, i) => drawSample(moment, shown[i], cell, arrived(0, i)),
  );

  /**
   * @type {(row: number, name: string, models: Model[], notes: unknown[], colour?: string) => void}
   */
  function drawRow(row, name, models, notes, colour = colours.ink) {
    const words = `${name}: ${models.length ? endingInWords(models) : "still training…"}`;
    startRow(row, words, notes.filter(Boolean).join("; "), colour).forEach((cell, i) => {
      const [model, before, opacity] = [models[shown[i]], models[shown[i - 1]], arrived(row, i)];
      if (!model) return;
      painter.path(corners(cell), true, { fill: colour, opacity: 0.08 * opacity });
      const weights = record.image ? [] : [...model.weights.slice(0, 2)];
      const [x, line] = [cell.left + cell.width / 2, Math.min(0.9 * em, cell.height / 4)];
      const tall = cell.height - line * weights.length;
      const square = squareAround([x, cell.top + tall / 2], 0.43 * Math.min(cell.width, tall));
      drawModel(moment, model.weights, badge(model.fingerprint), square, opacity);
      weights.forEach((weight, n) =>
        write(brush, weight.toFixed(5).replace("-", "−"), x, cell.top + tall + (n + 0.4) * line, {
          colour,
          size: (0.9 * line) / em,
          fit: cell.width,
          opacity,
        }),
      );
      const sign = before?.fingerprint === model.fingerprint ? "=" : "≠";
      if (before)
        write(brush, sign, cell.left - 0.45 * em, cell.top + cell.height / 2, {
          colour,
          bold: true,
          size: 1.2,
          opacity,
        });
    });
  }
  const { error, rate } = situation.counted(record);
  drawRow(1, `Ordinary training (${record.solver})`, ordinary, [
    record.image ? "weights, drawn as images" : "equal models have equal badges and weights",
    record.ordinaryError !== undefined && `error ${percent(record.ordinaryError, 1)}`,
    record.ordinarySamples < situation.samples && `on ${whole(record.ordinarySamples)} samples`,
  ]);
  const notes = [
    rateInWords(rate),
    error !== undefined &&
      `${situation.different > 1 ? "A's" : "this run's"} error ${percent(error, 1)}`,
  ];
  drawRow(2, "This method", ours, notes, situation.different === 1 ? colours.good : colours.ink);
  return "How can different data give the identical model?";
}

/** @type {(moment: Moment, lab: number, cell: Rect, opacity: number) => void} */
function drawSample({ brush, record, situation }, lab, cell, opacity) {
  const { name, points, labels, photos } = situation.labs.labs[lab];
  const within = { ...cell, top: cell.top + brush.em, height: cell.height - brush.em };
  const pen = new Pen(brush, within, { x: 0, y: 0, half: 0.95 });
  outline(brush, cell);
  write(brush, `Lab ${name}`, cell.left + cell.width / 2, cell.top + 0.6 * brush.em, {
    colour: brush.colours.ink,
    size: 0.8,
    bold: true,
  });
  points.slice(0, record.image ? 4 : undefined).forEach((point, i) => {
    if (!record.image)
      return drawPoint(pen, seenIn(situation.labs.frame, point), labels[i], 0.13, 0.75 * opacity);
    const square = squareAround(pen.pixel([(i % 2) - 0.5, i < 2 ? 0.5 : -0.5]), 0.48 * pen.scale);
    drawImage(brush, photos[i], record.image, square, opacity, labels[i]);
  });
}
