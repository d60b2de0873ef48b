// The opening's right panel: many labs with many models, beside the same labs with one.
import { extentOf, seenIn } from "../geometry.js";
import { countDifferent } from "../labs.js";
import { cellName } from "../record.js";
import { modelsInWords, percent, rough, whole } from "../words.js";
import { Pen, outline, part, write } from "./pen.js";
import { drawModel } from "./tray.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Model} from "../labs.js" */
/** @import {Moment} from "./stage.js" */

/** @type {(moment: Moment, rect: Rect, opacity: number) => void} */
export function drawOpening(moment, rect, opacity) {
  const { record, situation, brush } = moment;
  const counted = record.counts[cellName(situation.choices.batches, situation.choices.value)];
  const sides = [
    {
      title: `Ordinary training (${record.solver})`,
      samples: record.ordinarySamples,
      error: record.ordinaryError,
      colour: brush.colours.bad,
      models: situation.labs.labs.map(({ ordinary }) => ordinary),
    },
    {
      title: "This method",
      samples: situation.samples,
      error: counted?.error,
      colour: brush.colours.good,
      models: situation.outcomes.map(({ model }) => model),
    },
  ];
  sides.forEach((side, i) =>
    drawSide(moment, part(rect, 0.51 * i, 0, 0.49, 1), side, 0.5 * i, opacity),
  );
}

/**
 * @param {Moment} moment
 * @param {Rect} rect
 * @param {{title: string, samples: number, error?: number, colour: string, models: Model[]}} side
 * @param {number} start when, within the step, its labs begin to appear
 * @param {number} opacity
 */
function drawSide(moment, rect, { title, samples, error, colour, models }, start, opacity) {
  const { brush, at, situation, record } = moment;
  const { colours } = brush;
  const line = Math.min(1, rect.height / (17 * brush.em));
  /** @type {(words: string, down: number, look: object) => void} */
  const say = (words, down, look) =>
    write(brush, words, rect.left + rect.width / 2, rect.top + down * rect.height, {
      colour: colours.ink,
      opacity,
      fit: rect.width - brush.em,
      ...look,
    });
  /** @type {(lab: number) => number} */
  const arrived = (lab) => opacity * at("surprise", start + lab / 30, start + lab / 30 + 0.1);
  outline(brush, rect, opacity);
  say(title, 0.07, { colour, bold: true, size: 1.25 * line });
  const wrong = error === undefined ? "" : `, ${percent(error, 1)} error`;
  say(`${whole(samples)} ${record.image ? "images" : "samples"} a lab${wrong}`, 0.15, {
    colour: colours.muted,
  });
  if (models.length < 2) return say("The labs are training…", 0.5, {});

  const [columns, dotsHeight] = record.image ? [4, 0.12] : [6, 0.33];
  const places = models.map(({ weights }) => seenIn(situation.labs.frame, weights));
  const around = extentOf(places);
  const pen = new Pen(brush, part(rect, 0, 0.2, 1, dotsHeight), {
    ...around,
    half: 1.2 * Math.max(around.radius, 1e-9),
  });
  const grid = part(rect, 0.03, 0.22 + dotsHeight, 0.94, 0.63 - dotsHeight);
  const each = Math.min(
    grid.width / columns,
    grid.height / Math.ceil(Math.max(models.length, 8) / columns),
  );
  const zoom = `dots magnified ×${rough(pen.scale / (rect.height / 2.24))}`;
  if (around.radius > 1e-12 && !record.image && line > 0.9)
    write(brush, zoom, rect.left + rect.width - 6, grid.top - 0.6 * brush.em, {
      colour: colours.muted,
      size: 0.8,
      align: "right",
      opacity,
    });
  const across = Math.min(columns, models.length);
  models.forEach((model, lab) => {
    const together = models.filter(({ fingerprint }) => fingerprint === model.fingerprint).length;
    pen.dot(places[lab], 0.3 * line * together ** 0.25, { colour, opacity: arrived(lab) });
    const [left, top] = [
      grid.left + grid.width / 2 + ((lab % columns) - across / 2) * each,
      grid.top + Math.floor(lab / columns) * each,
    ];
    drawModel(
      moment,
      model,
      { left: left + 0.06 * each, top: top + 0.06 * each, width: 0.88 * each, height: 0.88 * each },
      arrived(lab),
    );
  });
  say(`${models.length} labs, ${modelsInWords(countDifferent(models))}`, 0.925, {
    colour,
    bold: true,
    size: 1.2 * line,
    opacity: arrived(models.length - 1),
  });
}
