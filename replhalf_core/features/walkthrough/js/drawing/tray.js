// Under both panels: first lab A's sample as batches, and then each lab's badge.
import { drawBadge } from "../../../../player/js/badge.js";
import { corners } from "../../../../player/js/painters.js";
import { countDifferent } from "../labs.js";
import { counted, modelsInWords, whole } from "../words.js";
import { drawImage } from "./images.js";
import { labColour, snapped, solvedSoFar } from "./motion.js";
import { part, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Model} from "../labs.js" */
/** @import {Moment} from "./stage.js" */

/**
 * A model's badge or, for images, its weights with the badge in a corner.
 * @param {Moment} moment
 * @param {Model} model
 * @param {Rect} square
 * @param {number} opacity
 */
export function drawModel({ brush, record }, { weights, fingerprint }, square, opacity) {
  if (!opacity) return;
  if (record.image) drawImage(brush, weights, record.image, square, opacity);
  drawBadge(
    brush.painter,
    fingerprint,
    record.image ? part(square, 0.7, 0.7, 0.36, 0.36) : square,
    opacity,
  );
}

/**
 * Returns where the first two labs' fingerprints go, and what they are.
 * @param {Moment} moment
 * @param {Rect} rect
 * @param {number} opacity
 */
export function drawTray(moment, rect, opacity) {
  const isNarrow = rect.width < 34 * moment.brush.em;
  const [name, row, last] = isNarrow
    ? [part(rect, 0, 0, 1, 0.28), part(rect, 0, 0.28, 1, 0.47), part(rect, 0, 0.75, 1, 0.25)]
    : [part(rect, 0, 0, 0.24, 1), part(rect, 0.25, 0, 0.57, 1), part(rect, 0.83, 0, 0.17, 1)];
  const swapped = moment.at("close", 0, 0.2);
  if (swapped < 0.5)
    return drawBatches(
      moment,
      name,
      isNarrow ? row : part(rect, 0.25, 0, 0.75, 1),
      opacity * (1 - 2 * swapped),
    );
  const models = drawBadges(moment, name, row, 2 * swapped - 1);
  return { rect: last, texts: models.slice(0, 2).map(({ fingerprint }) => fingerprint) };
}

/** @type {(moment: Moment, name: Rect, row: Rect, opacity: number) => undefined} */
function drawBatches(moment, name, row, opacity) {
  const { brush, record, situation, at } = moment;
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
  // The sample starts as one piece, and comes apart.
  const [step, top] = [
    side * (1 + 0.2 * at("first", 0.15, 0.4)),
    row.top + (row.height - side) / 2,
  ];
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

/** @type {(moment: Moment, name: Rect, row: Rect, opacity: number) => Model[]} */
function drawBadges(moment, name, row, opacity) {
  const { brush, situation } = moment;
  const { colours, em } = brush;
  const models = situation.outcomes.map(({ average, model }) =>
    snapped(moment) > 0.9 ? model : average,
  );
  const [different, each] = [countDifferent(models), row.width / 12];
  const colour =
    snapped(moment) > 0.9 ? (different === 1 ? colours.good : colours.bad) : colours.ink;
  const lettering = { colour, bold: true, size: 1.1, opacity, fit: name.width };
  write(
    brush,
    `${models.length} labs, ${modelsInWords(different)}`,
    name.left,
    name.top + name.height / 2,
    { ...lettering, align: "left" },
  );
  const side = Math.min(row.height - 2, each - 0.5 * em);
  models.forEach((model, lab) => {
    const [left, top] = [row.left + lab * each, row.top + (row.height - side) / 2];
    const radius = 0.2 * side;
    drawModel(moment, model, { left: left + radius, top, width: side, height: side }, opacity);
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
  return models;
}
