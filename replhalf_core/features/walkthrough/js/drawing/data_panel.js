// The left panel: lab A's data, and each model as the boundary that it draws there.
import { between, direction, extentOf, mix, seenIn } from "../geometry.js";
import { countDifferent } from "../labs.js";
import { counted, rough, whole } from "../words.js";
import { drawPhoto } from "./images.js";
import { labColour, runningMeans, snapped, solvedSoFar, turned } from "./motion.js";
import { Pen, outline, part, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Frame, Vector} from "../geometry.js" */
/** @import {Look} from "./pen.js" */
/** @import {Moment} from "./stage.js" */

const MOST_LINES = 60;
const PHOTOS_AMONG_POINTS = 10;

/**
 * Returns the panel's title.
 * @param {Moment} moment
 * @param {Rect} rect
 */
export function drawData(moment, rect) {
  const { brush, at, record, situation } = moment;
  const [turn, back] = [turned(moment), at("verdict", 0, 0.7)];
  const frame = back
    ? situation.views.lastTurn.at(back)
    : turn
      ? situation.views.dataTurn.at(turn)
      : situation.labs.frame;
  const pen = new Pen(brush, rect, { x: 0, y: 0, half: 1.12 });
  const shown = record.image ? at("first", 0, 0.25) : 1;
  outline(brush, rect);
  if (shown < 1) drawAlbums(moment, rect, 1 - shown);
  if (!shown) return "The data: each lab has its own images";
  brush.painter.clipped(rect, () => {
    drawPoints(moment, pen, frame, situation.stretchAt(turn - back), shown);
    if (!record.image) drawOpeningLines(moment, pen, frame);
    if (situation.isReady && at("first")) drawBatchLines(moment, pen, frame);
    if (situation.isReady && at("gather")) drawLabLines(moment, pen, frame);
    if (back) drawAngle(moment, pen, frame);
    drawKey(moment, pen, shown);
  });
  if (back > 0.5)
    return record.d > 2 && !at("map")
      ? "The data, seen where the boundary tilts most"
      : "The data turned back, with the boundary";
  if (turn > 0.5 && record.projects) return "The data after the same projection";
  return record.d > 2
    ? `The data, in 2 of its ${whole(record.d)} dimensions`
    : "The data: each model is a boundary line";
}

/**
 * Where a model's boundary crosses the plane in view.
 * @param {Frame} frame
 * @param {Vector} weights
 */
function boundaryOf(frame, weights) {
  const [x, y] = direction(Float64Array.from(seenIn(frame, weights)));
  /** @type {(along: number, out?: number) => number[]} */
  const place = (along, out = 0) => [out * x - along * y, out * y + along * x];
  return { place, ends: [place(-4), place(4)] };
}

/** @type {(pen: Pen, frame: Frame, weights: Vector, look: Look) => void} */
const drawBoundary = (pen, frame, weights, look) => pen.line(boundaryOf(frame, weights).ends, look);

/** @type {(pen: Pen, frame: Frame, weights: Vector, opacity: number) => void} */
function tintSides(pen, frame, weights, opacity) {
  const { place, ends } = boundaryOf(frame, weights);
  pen.area([...ends, place(4, 4), place(-4, 4)], {
    colour: pen.colours.positive,
    opacity: 0.07 * opacity,
  });
  pen.area([...ends, place(4, -4), place(-4, -4)], {
    colour: pen.colours.negative,
    opacity: 0.07 * opacity,
  });
}

/** @type {(pen: Pen, place: number[], label: number, size: number, opacity: number) => void} */
function drawPoint(pen, place, label, size, opacity) {
  if (label > 0) pen.dot(place, Math.min(size, 0.25), { colour: pen.colours.positive, opacity });
  else pen.triangle(place, size, { colour: pen.colours.negative, opacity });
}

/** @type {(moment: Moment, pen: Pen, frame: Frame, scale: number, opacity: number) => void} */
function drawPoints(moment, pen, frame, scale, opacity) {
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
      opacity * mix(0.6, isInBatch ? 1 : 0.13, picked),
    );
    if (at("verdict") && situation.views.wrong[i])
      pen.dot(place, 0.36, {
        colour: pen.colours.bad,
        hollow: true,
        opacity: at("verdict", 0.7, 1),
      });
  });
  const side = 1.7 * pen.em * (1 - 0.4 * at("map"));
  for (const [i, place] of record.image ? places.slice(0, PHOTOS_AMONG_POINTS).entries() : []) {
    const [x, y] = pen.pixel(place);
    drawPhoto(
      pen.brush,
      record.labs[0],
      i,
      record.image ?? [],
      { left: x - side / 2, top: y - side / 2, width: side, height: side },
      opacity,
    );
  }
}

/** @type {(moment: Moment, pen: Pen, frame: Frame) => void} */
function drawOpeningLines({ at, situation, record }, pen, frame) {
  const [fading, { labs }] = [1 - at("first", 0, 0.2), situation.labs];
  if (!fading) return;
  labs.forEach(({ ordinary }, lab) => {
    const opacity = fading * at("surprise", lab / 30, lab / 30 + 0.1);
    drawBoundary(pen, frame, ordinary.weights, {
      colour: pen.colours.bad,
      opacity: 0.6 * opacity,
      width: 0.07,
    });
  });
  const look = {
    colour: pen.colours.good,
    opacity: fading * at("surprise", 0.5, 0.7),
    width: situation.different > 1 ? 0.08 : 0.2,
  };
  for (const { model } of situation.outcomes) drawBoundary(pen, frame, model.weights, look);
  const ends = extentOf(labs.map(({ ordinary }) => boundaryOf(frame, ordinary.weights).place(1)));
  const lines = countDifferent(labs.map((lab) => lab.ordinary));
  const ordinary = `ordinary ${record.solver}: ${counted(lines, "line")}${lines > 1 && ends.radius * pen.scale < 4 ? ", almost equal" : ""}`;
  pen.label(ordinary, boundaryOf(frame, labs[0].ordinary.weights).place(0.25), {
    colour: pen.colours.bad,
    bold: true,
    opacity: fading * at("surprise", 0.3, 0.5),
  });
  if (!situation.isReady) return;
  const words = `this method: ${counted(situation.different, "line")}`;
  pen.label(words, boundaryOf(frame, situation.outcomes[0].model.weights).place(-0.25), {
    ...look,
    bold: true,
  });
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
  const { place } = boundaryOf(frame, latest);
  tintSides(pen, frame, latest, opacity * (1 - at("many", 0, 0.1)));
  drawBoundary(pen, frame, latest, { colour, opacity, width: 0.16 });
  const pointing = {
    colour,
    opacity: at("first", 0.6, 0.8) * (1 - at("many", 0, 0.1)),
    width: 0.12,
  };
  pen.arrow([[0, 0], seenIn(frame, latest)], pointing);
  pen.label("this batch's boundary", place(-0.25), { ...pointing, bold: true });
  pen.label("one line for each batch", [0, 0], {
    align: "left",
    by: [0.8, 0.6],
    colour,
    bold: true,
    opacity: at("many", 0.8, 1) * (1 - at("gather", 0, 0.2)),
  });
}

/** @type {(moment: Moment, pen: Pen, frame: Frame) => void} */
function drawLabLines(moment, pen, frame) {
  const { at, situation } = moment;
  const [snap, { colours }, [first]] = [snapped(moment), pen, situation.outcomes];
  if (at("verdict")) tintSides(pen, frame, first.model.weights, at("verdict"));
  const before = {
    colour: colours.muted,
    dashed: true,
    opacity: snap * (1 - at("verdict", 0, 0.3)),
  };
  if (before.opacity) drawBoundary(pen, frame, first.average.weights, before);
  for (const { lab, mean, model, opacity } of runningMeans(moment)) {
    const weights = between(direction(mean), model.weights, snap);
    drawBoundary(pen, frame, weights, {
      colour: labColour(colours, lab),
      opacity,
      width: [0.13, 0.24][lab] ?? 0.08,
    });
  }
  const isOne = situation.different === 1;
  if (isOne)
    drawBoundary(pen, frame, first.model.weights, {
      colour: colours.good,
      opacity: at("snap", 0.85, 1),
      width: 0.26,
    });
  const along = boundaryOf(frame, between(first.average.weights, first.model.weights, snap)).place;
  const labs = situation.outcomes.length;
  pen.label("Lab A's average", along(0), {
    align: "left",
    by: [0.6, 0],
    colour: colours.run1,
    bold: true,
    opacity: at("gather", 0.8, 1) * (1 - at("close", 0, 0.1)),
  });
  pen.label(`${labs} labs: close, not equal`, along(-0.3), {
    colour: colours.ink,
    bold: true,
    opacity: at("close", 0.7, 0.9) * (1 - at("snap", 0, 0.2)),
  });
  if (first.vertex)
    pen.label("before rounding", boundaryOf(frame, first.average.weights).place(0.3), {
      ...before,
      size: 0.8,
    });
  const look = {
    colour: isOne ? colours.good : colours.bad,
    bold: true,
    opacity: at("snap", 0.85, 1),
  };
  pen.label(
    `${labs} labs, ${isOne ? "one line" : counted(situation.different, "line")}`,
    along(-0.3 - 0.3 * at("verdict")),
    look,
  );
}

/** @type {(moment: Moment, pen: Pen, frame: Frame) => void} */
function drawAngle({ at, situation }, pen, frame) {
  const look = { colour: pen.colours.ink, opacity: at("verdict", 0.7, 1) };
  const [x, y] = seenIn(frame, situation.outcomes[0].model.weights);
  const radians = Math.atan2(y, x);
  /** @type {(share: number, far: number) => number[]} */
  const onArc = (share, far) => [-far * Math.sin(share * radians), far * Math.cos(share * radians)];
  drawBoundary(pen, frame, situation.labs.truth, { ...look, dashed: true });
  pen.line(
    Array.from({ length: 25 }, (_, i) => onArc(i / 24, 0.55)),
    look,
  );
  pen.label(`${rough(situation.views.degrees)}°`, onArc(0.5, 0.7), {
    ...look,
    bold: true,
    size: 1.1,
  });
  const mistakes = situation.views.wrong.filter(Boolean).length;
  const words = mistakes
    ? `${counted(mistakes, "point")} (ringed) on the wrong side`
    : "tilted, but every point is on its own side";
  pen.label(words, [0, -0.88], { ...look, size: 0.8, opacity: look.opacity * (1 - at("map")) });
  pen.label("best boundary", [0, 1], {
    ...look,
    size: 0.8,
    align: y > 0 ? "left" : "right",
    by: [y > 0 ? 0.4 : -0.4, 0],
  });
}

/** @type {(moment: Moment, pen: Pen, opacity: number) => void} */
function drawKey({ record, at }, pen, shown) {
  const [xs, [bottom]] = [pen.span(0), pen.span(1)];
  const [opacity, inset] = [shown * (1 - at("map")), (0.8 * pen.em) / pen.scale];
  [-1, 1].forEach((label, side) => {
    const [place, name] = [
      [xs[side] - label * inset, bottom + inset],
      record.classNames[side].replace(/^(.{13}).{2,}$/su, "$1…"),
    ];
    const colour = side ? pen.colours.positive : pen.colours.negative;
    drawPoint(pen, place, label, 0.22, opacity);
    pen.label(/\p{L}{2}/u.test(name) ? name : `class ${name}`, place, {
      colour,
      opacity,
      size: 0.8,
      align: side ? "right" : "left",
      by: [-0.55 * label, 0],
    });
  });
}

/** @type {(moment: Moment, rect: Rect, opacity: number) => void} */
function drawAlbums({ brush, record, at }, rect, opacity) {
  const [columns, each] = record.labs.length > 6 ? [2, 4] : [1, 8];
  const rows = Math.ceil(record.labs.length / columns);
  record.labs.forEach((lab, i) => {
    const cell = part(
      rect,
      Math.floor(i / rows) / columns,
      (i % rows) / rows,
      1 / columns,
      1 / rows,
    );
    const side = Math.min(cell.height - 6, (cell.width - 2 * brush.em) / each);
    const [top, shown] = [
      cell.top + (cell.height - side) / 2,
      opacity * at("surprise", i / 30, i / 30 + 0.1),
    ];
    write(brush, String.fromCharCode(65 + i), cell.left + 0.9 * brush.em, top + side / 2, {
      colour: brush.colours.ink,
      bold: true,
      opacity: shown,
    });
    for (let n = 0; n < each; n++) {
      drawPhoto(
        brush,
        lab,
        n,
        record.image ?? [],
        { left: cell.left + 1.7 * brush.em + n * side, top, width: side - 2, height: side - 2 },
        shown,
      );
    }
  });
}
