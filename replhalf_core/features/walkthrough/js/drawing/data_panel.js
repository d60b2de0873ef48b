// The left panel: lab A's data, and each model as the boundary that it draws there.
import { squareAround } from "../../../../player/js/painters.js";
import { between, direction, mix, seenIn } from "../geometry.js";
import { counted, rough, whole } from "../words.js";
import { drawImage } from "./images.js";
import { endOf, labColour, runningMeans, snapped, solvedSoFar, turned } from "./motion.js";
import { Pen, outline } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Frame, Vector} from "../geometry.js" */
/** @import {Label} from "./lettering.js" */
/** @import {Look} from "./pen.js" */
/** @import {Moment} from "./stage.js" */

const MOST_LINES = 60;

/**
 * Returns the panel's title.
 * @param {Moment} moment
 * @param {Rect} rect
 */
export function drawData(moment, rect) {
  const { brush, at, record, situation } = moment;
  const turn = turned(moment);
  const frame = turn ? situation.views.dataTurn.at(turn) : situation.labs.frame;
  const pen = new Pen(brush, rect, { x: 0, y: 0, half: 1.12 });
  outline(brush, rect);
  drawKey(moment, pen);
  brush.painter.clipped(rect, () => {
    drawPoints(moment, pen, frame, situation.stretchAt(turn));
    drawBatchLines(moment, pen, frame);
    if (at("gather")) drawLabLines(moment, pen, frame);
  });
  pen.lettering.draw();
  if (turn > 0.5 && record.projects) return "Lab A's data, projected like its model";
  return record.d > 2
    ? `Lab A's data, in 2 of its ${whole(record.d)} dimensions`
    : "Lab A's data: a model is a boundary line";
}

/**
 * A place `along` a boundary through the origin, and `out` the way that it faces.
 * @type {(facing: number[], along: number, out?: number) => number[]}
 */
function byBoundary(facing, along, out = 0) {
  const [x, y] = direction(Float64Array.from(facing));
  return [out * x - along * y, out * y + along * x];
}

/**
 * A model's boundary, where it crosses the plane in view.
 * @type {(pen: Pen, frame: Frame, weights: Vector, look: Look) => void}
 */
const drawBoundary = (pen, frame, weights, look) =>
  pen.line(
    [-9, 9].map((along) => byBoundary(seenIn(frame, weights), along)),
    look,
  );

/** @type {(pen: Pen, frame: Frame, weights: Vector, words: string, look: Label) => void} */
const nameBoundary = (pen, frame, weights, words, look) =>
  pen.label(
    words,
    [-0.25, 0.25, 0, -0.6, 0.6].map((along) => byBoundary(seenIn(frame, weights), along)),
    look,
  );

/** @type {(pen: Pen, facing: number[], opacity: number) => void} */
export function tintSides(pen, facing, opacity) {
  for (const out of [-9, 9])
    pen.area(
      [
        [-9, 0],
        [9, 0],
        [9, out],
        [-9, out],
      ].map(([along, far]) => byBoundary(facing, along, far)),
      { colour: out > 0 ? pen.colours.positive : pen.colours.negative, opacity: 0.08 * opacity },
    );
}

/**
 * @type {(pen: Pen, place: number[], label: number, size: number, opacity: number,
 *   colour?: string) => void}
 */
export function drawPoint(pen, place, label, size, opacity, colour) {
  if (label > 0)
    pen.dot(place, Math.min(size, 0.25), { colour: colour ?? pen.colours.positive, opacity });
  else pen.triangle(place, size, { colour: colour ?? pen.colours.negative, opacity });
}

/**
 * The first few points as the images that they are.
 * @type {(moment: Moment, pen: Pen, places: number[][]) => void}
 */
export function drawPhotos({ brush, record: { image }, situation }, pen, places) {
  if (!image) return;
  const [{ photos, labels }] = situation.labs.labs;
  photos.forEach((photo, i) => {
    const square = squareAround(
      pen.pixel(places[i]),
      Math.min(0.85 * pen.em, pen.rect.height / 16),
    );
    drawImage(brush, photo, image, square, 1, labels[i]);
    pen.lettering.avoid(square, 2);
  });
}

/** @type {(moment: Moment, pen: Pen, frame: Frame, scale: number) => void} */
function drawPoints(moment, pen, frame, scale) {
  const { at, record, situation } = moment;
  const places = situation.labs.points.map((point) => seenIn(frame, point, scale));
  const batch = solvedSoFar(moment).count - 1;
  const isDrawn = batch * situation.batchSize < places.length;
  const picked = isDrawn ? at("first", 0.2, 0.4) * (1 - at("many", 0.9, 1)) : 0;
  places.forEach((place, i) => {
    const isInBatch = Math.floor(i / situation.batchSize) === batch;
    drawPoint(
      pen,
      place,
      record.labels[i],
      isInBatch ? mix(0.16, 0.27, picked) : 0.16,
      mix(0.6, isInBatch ? 1 : 0.13, picked),
    );
  });
  drawPhotos(moment, pen, places);
  const { points, labels } = situation.labs.labs[1];
  if (!record.drift || !points.length) return;
  const [drifted, look] = [
    points.map((point) => seenIn(frame, point, scale)),
    { colour: pen.colours.run2, opacity: at("close", 0, 0.2) },
  ];
  drifted.forEach((place, i) => drawPoint(pen, place, labels[i], 0.2, look.opacity, look.colour));
  pen.label("lab B's data", drifted.slice(0, 6), { ...look, size: 0.8 });
}

/** @type {(moment: Moment, pen: Pen, frame: Frame) => void} */
function drawBatchLines(moment, pen, frame) {
  const { at, situation } = moment;
  const [{ drawn }, colour, gathered] = [
    solvedSoFar(moment),
    pen.colours.run1,
    at("gather", 0.1, 0.8),
  ];
  const average = situation.outcomes[0].average.weights;
  for (const solution of drawn.slice(0, MOST_LINES)) {
    drawBoundary(pen, frame, solution, {
      colour,
      opacity: at("many", 0, 0.2) * mix(0.3, 0.08, gathered) * (1 - at("close", 0, 0.2)),
    });
    if (gathered % 1)
      drawBoundary(pen, frame, between(solution, average, gathered), { colour, opacity: 0.3 });
  }
  const latest = drawn[drawn.length - 1];
  const opacity = at("first", 0.4, 0.6) * (1 - at("many", 0.6, 0.9));
  tintSides(pen, seenIn(frame, latest), opacity * (1 - at("many", 0, 0.1)));
  drawBoundary(pen, frame, latest, { colour, opacity, width: 0.16 });
  const pointing = {
    colour,
    opacity: endOf(moment, "first"),
    width: 0.12,
  };
  pen.arrow([0, 0], seenIn(frame, latest), pointing);
  nameBoundary(pen, frame, latest, "this batch's boundary", { ...pointing, toward: 0.5 });
  nameBoundary(pen, frame, average, "one line for each batch", {
    colour,
    opacity: endOf(moment, "many"),
  });
}

/** @type {(moment: Moment, pen: Pen, frame: Frame) => void} */
function drawLabLines(moment, pen, frame) {
  const { at, situation, record } = moment;
  const [snap, { colours }, [{ average, model }]] = [snapped(moment), pen, situation.outcomes];
  const before = {
    colour: colours.muted,
    dashed: true,
    opacity: situation.different === 1 ? snap : 0,
    width: 0.07,
  };
  drawBoundary(pen, frame, average.weights, before);
  for (const { lab, mean, model, opacity } of runningMeans(moment))
    drawBoundary(pen, frame, between(direction(mean), model.weights, snap), {
      colour: labColour(colours, lab),
      opacity,
      width: [0.13, 0.24][lab] ?? 0.08,
    });
  const [labs, isOne] = [situation.outcomes.length, situation.different === 1];
  const landed = { colour: isOne ? colours.good : colours.ink, opacity: at("snap", 0.85, 1) };
  if (isOne) drawBoundary(pen, frame, model.weights, { ...landed, width: 0.26 });
  nameBoundary(
    pen,
    frame,
    model.weights,
    `${labs} labs, ${counted(situation.different, "line")}`,
    landed,
  );
  /** @type {(words: string, opacity: number, colour?: string) => void} */
  const name = (words, opacity, colour = colours.ink) =>
    nameBoundary(pen, frame, average.weights, words, { colour, opacity });
  name("before rounding", before.opacity, colours.muted);
  name(
    situation.batches > 1 ? "lab A's average" : "lab A's model",
    endOf(moment, "gather"),
    colours.run1,
  );
  name(`${labs} labs, up to ${rough(situation.degreesApart)}° apart`, endOf(moment, "close"));
  if (!at("turn") || !record.projects) return;
  const { crossed } = situation.views;
  name(
    crossed ? `${crossed} of these points changed side` : "no point changed side",
    endOf(moment, "turn"),
  );
}

/** Along the foot. @type {(moment: Moment, pen: Pen, verb?: string) => void} */
export function drawKey({ record }, pen, verb = "") {
  const { left, top, width, height } = pen.rect;
  record.classNames.forEach((given, side) => {
    const name = given.replace(/^(.{13}).{2,}$/su, "$1…");
    const words = `${"▲●"[side]} ${verb}${/\p{L}{2}/u.test(name) ? name : `class ${name}`}`;
    const colour = side ? pen.colours.positive : pen.colours.negative;
    pen.lettering.add(words, [[left + side * width, top + height]], {
      colour,
      size: 0.8,
      bold: false,
    });
  });
}
