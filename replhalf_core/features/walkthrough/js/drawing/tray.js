// Under both panels: first lab A's sample as batches, and then each lab's badge.
import { distinctBadges, drawBadge } from "../../../../player/js/badge.js";
import { corners } from "../../../../player/js/painters.js";
import { CLOSE_DEGREES } from "../situation.js";
import { counted, endingInWords, rateInWords, whole } from "../words.js";
import { drawImage } from "./images.js";
import { labColour, snapped, solvedSoFar } from "./motion.js";
import { part, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Moment} from "./stage.js" */

/**
 * A model's badge or, for images, its weights with the badge in a corner.
 * @param {Moment} moment
 * @param {Float64Array} weights
 * @param {string} fingerprint
 * @param {Rect} square
 * @param {number} opacity
 */
export function drawModel({ brush, record }, weights, fingerprint, square, opacity) {
  if (!opacity) return;
  if (record.image) drawImage(brush, weights, record.image, square, opacity);
  drawBadge(
    brush.painter,
    fingerprint,
    record.image ? part(square, 0.62, 0.62, 0.44, 0.44) : square,
    opacity,
  );
}

/** @type {(moment: Moment, rect: Rect) => void} */
export function drawTray(moment, rect) {
  const [name, row] =
    rect.width < 34 * moment.brush.em
      ? [part(rect, 0, 0, 1, 0.52), part(rect, 0, 0.55, 1, 0.45)]
      : [part(rect, 0, 0, 0.33, 1), part(rect, 0.34, 0, 0.66, 1)];
  const swapped = moment.at("close", 0, 0.2);
  (swapped < 0.5 ? drawBatches : drawBadges)(moment, name, row, Math.abs(2 * swapped - 1));
}

/** @type {(moment: Moment, name: Rect, row: Rect, opacity: number) => void} */
function drawBatches(moment, name, row, opacity) {
  const { brush, record, situation } = moment;
  const { painter, colours, em } = brush;
  const [{ batches, batchSize }, { count }] = [situation, solvedSoFar(moment)];
  const words = `Lab A's ${whole(situation.samples)} samples, ${batches > 1 ? `in batches of ${whole(batchSize)}` : "all at once"}`;
  write(brush, words, name.left, name.top + name.height / 2, {
    colour: colours.run1,
    bold: true,
    align: "left",
    fit: name.width,
    opacity,
  });
  const side = Math.min(row.height - 2, 2 * em);
  const boxes = Math.min(
    batches,
    Math.ceil(record.labels.length / batchSize),
    Math.floor((row.width - 11 * em) / (1.2 * side)),
  );
  const [step, top] = [1.2 * side, row.top + (row.height - side) / 2];
  for (let box = 0; box < boxes; box++) {
    const [left, isSolved] = [row.left + box * step, box < count];
    const ink = {
      stroke: isSolved ? colours.run1 : colours.faint,
      width: isSolved ? 2 : 1,
      opacity,
    };
    painter.path(corners({ left, top, width: side, height: side }), true, ink);
    record.labels
      .slice(box * batchSize, (box + 1) * batchSize)
      .slice(0, 25)
      .forEach((label, i) => {
        const across = Math.ceil(Math.sqrt(Math.min(25, batchSize)));
        const [x, y] = [i % across, Math.floor(i / across)].map(
          (place) => (side * (place + 1)) / (across + 1),
        );
        painter.circle(left + x, top + y, side / (3.2 * (across + 1)), {
          fill: label > 0 ? colours.positive : colours.negative,
          opacity: opacity * (isSolved ? 1 : 0.4),
        });
      });
  }
  const solved = `${boxes < batches ? "… " : ""}${whole(count)} of ${counted(batches, "batch", "batches")} solved`;
  write(brush, solved, row.left + boxes * step + 0.3 * em, top + side / 2, {
    colour: colours.ink,
    align: "left",
    opacity,
    fit: 10.7 * em,
  });
}

/** @type {(moment: Moment, name: Rect, row: Rect, opacity: number) => void} */
function drawBadges(moment, name, row, opacity) {
  const { brush, situation } = moment;
  const { colours, em } = brush;
  const isRounded = snapped(moment) > 0.9;
  const models = situation.outcomes.map(({ average, model }) => (isRounded ? model : average));
  const badge = distinctBadges(models.map(({ fingerprint }) => fingerprint));
  const [rate, each] = [
    isRounded ? rateInWords(situation.counted(moment.record).rate) : "",
    row.width / 12,
  ];
  const colour = isRounded && situation.different === 1 ? colours.good : colours.ink;
  const look = { opacity, fit: name.width, align: /** @type {const} */ ("left") };
  const middle = name.top + name.height / 2;
  const isScattered = moment.record.without === "sharing" && moment.at("turn") > 0;
  const isClose =
    !isRounded &&
    !isScattered &&
    situation.degreesApart > 0 &&
    situation.degreesApart < CLOSE_DEGREES;
  write(
    brush,
    isClose ? `${models.length} labs: close, not yet identical` : endingInWords(models),
    name.left,
    middle - (rate ? 0.55 * em : 0),
    {
      ...look,
      colour,
      bold: true,
      size: 1.1,
    },
  );
  write(brush, rate, name.left, middle + 0.6 * em, { ...look, colour: colours.muted, size: 0.85 });
  const side = Math.min(row.height - 2, each - 0.5 * em);
  models.forEach((model, lab) => {
    const [left, top] = [row.left + lab * each, row.top + (row.height - side) / 2];
    const radius = 0.2 * side;
    drawModel(
      moment,
      model.weights,
      badge(model.fingerprint),
      { left: left + radius, top, width: side, height: side },
      opacity,
    );
    brush.painter.circle(left + radius, top + radius, radius, {
      fill: labColour(colours, lab),
      stroke: colours.paper,
      opacity,
    });
    const type = { size: 1.4 * radius, colour: colours.paper, bold: true, opacity };
    brush.painter.text(situation.outcomes[lab].name, left + radius, top + radius, {
      ...type,
      align: "center",
    });
  });
}
