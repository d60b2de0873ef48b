// The right panel: each model as a dot, with a magnifier where the labs' dots are too close to tell.
import { corners } from "../../../../player/js/painters.js";
import { between, extentOf, mix, plus, seenIn } from "../geometry.js";
import { counted, rough } from "../words.js";
import { labColour, runningMeans, snapped, solvedSoFar, turned } from "./motion.js";
import { Pen, outline, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Vector} from "../geometry.js" */
/** @import {Camera} from "./pen.js" */
/** @import {Moment} from "./stage.js" */

// A magnifier that enlarges less than this is not worth its room.
const LEAST_ZOOM = 2.5;
const SPOKES = 40;

/** A zoom that keeps what it aims at in view. @type {(from: Camera, to: Camera, t: number) => Camera} */
function glide(from, to, t) {
  const half = from.half * (to.half / from.half) ** t;
  const share =
    Math.abs(to.half / from.half - 1) < 0.01 ? t : (half - from.half) / (to.half - from.half);
  return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share), half };
}

/** @type {(places: number[][], least: number) => Camera} */
function cameraOn(places, least) {
  const [[left, right], [bottom, top]] = [0, 1].map((side) =>
    [Math.min, Math.max].map((end) => end(...places.map((place) => place[side]))),
  );
  return {
    x: (left + right) / 2,
    y: (bottom + top) / 2,
    half: Math.max(least, 0.65 * (right - left), 0.65 * (top - bottom)),
  };
}

/** Whether words above or below a place could run into those along the top or the foot. @type {(pen: Pen, place: number[]) => boolean} */
function isByEdge(pen, place) {
  const down = pen.pixel(place)[1] - pen.rect.top;
  return Math.min(down, pen.rect.height - down) < 3.2 * pen.em;
}

/** Where words go by the point that a lab rounds to: on the side away from the lab. @type {(lab: {corner: number[], place: number[]}) => number[]} */
const awayFrom = ({ corner, place }) => [0, corner[1] > place[1] ? -1.2 : 1.2];

/** Where every dot is now. @param {Moment} moment */
function dotsOf(moment) {
  const { situation } = moment;
  const [{ turns, plane }, turn] = [situation.views, turned(moment)];
  const frames = new Map(
    [...turns].map(([shared, { at, flip }]) => [shared, { frame: at(turn), flip }]),
  );
  const scale = situation.stretchAt(turn);
  const labs = runningMeans(moment).map((each) => {
    const { frame, flip } = frames.get(each.shared) ?? { frame: situation.labs.frame, flip: 1 };
    const [x, y] = seenIn(plane.axes, each.point);
    const place = seenIn(frame, each.mean, scale);
    return { ...each, frame, flip, place, corner: each.vertex ? [x, flip * y] : place };
  });
  const first = labs[labs.length - 1];
  /** @type {(vector: Vector) => number[]} */
  const placeOf = (vector) => seenIn(first.frame, vector, scale);
  return { labs, first, placeOf, cloud: situation.solutions.map(placeOf) };
}

/** @typedef {ReturnType<typeof dotsOf>} Dots */

/** @type {(moment: Moment, dots: Dots) => Camera} */
function cameraAt({ at, situation, record }, { labs, first, cloud }) {
  const around = extentOf([...cloud, ...labs.map(({ place }) => place)], 0.95);
  const near = { ...extentOf([first.place]), half: Math.max(1.25 * around.radius, 0.004) };
  let camera = glide(cameraOn([[0, 0], cloud[0]], 0.3), near, at("many", 0, 0.25));
  if (!at("turn")) return camera;
  const start = seenIn(situation.labs.frame, first.mean);
  camera = glide(
    camera,
    cameraOn([[0, 0], start, ...labs.map(({ place }) => place)], 0.3),
    at("turn", 0, 0.25),
  );
  const reach = first.shared.rounding.reach(situation.choices.value, record.rounding.planned);
  const landmarks = situation.views.plane.landmarks?.map(([x, y]) => [x, first.flip * y]) ?? [];
  return glide(
    camera,
    cameraOn([...landmarks, ...labs.flatMap(({ place, corner }) => [place, corner])], reach),
    at("grid", 0, 0.5),
  );
}

/**
 * Returns the panel's title, and its pixels to a unit.
 * @param {Moment} moment
 * @param {Rect} rect
 * @param {number} opacity
 */
export function drawModels(moment, rect, opacity) {
  const { brush, at, record, situation } = moment;
  const dots = dotsOf(moment);
  const side = Math.min(rect.height - brush.em, 0.36 * rect.width);
  const lens = {
    left: rect.left + rect.width - side - 0.5 * brush.em,
    top: rect.top + 0.5 * brush.em,
    width: side,
    height: side,
  };
  const focus = { ...rect, width: rect.width - (side + 0.5 * brush.em) * at("close", 0.6, 0.8) };
  const camera = cameraAt(moment, dots);
  const pen = new Pen(brush, rect, camera, focus);
  outline(brush, rect, opacity);
  brush.painter.clipped(rect, () => {
    drawRoundings(moment, dots, rect, camera, focus, true);
    drawAxes(moment, pen, dots, opacity);
    drawCloud(moment, pen, dots);
    drawLabs(moment, pen, dots);
  });
  drawMagnifier(moment, pen, dots, lens);
  const { names } = situation.views.plane;
  const seen =
    record.k > 2 && at("map") < 0.5
      ? `, in ${names.length > 1 ? `2 of ${record.k} coordinates` : names[0]}`
      : "";
  const isTurned = turned(moment) > 0.5 && record.projects;
  return {
    words: isTurned
      ? `The models after the projection${seen}`
      : "The models: each boundary line is one dot",
    scale: pen.scale,
  };
}

/** The grid, or the grids of labs A and B where they do not share one. @type {(moment: Moment, dots: Dots, rect: Rect, camera: Camera, focus: Rect, labelled: boolean) => void} */
function drawRoundings({ brush, at, situation }, { labs }, rect, camera, focus, labelled) {
  const [opacity, { plane, turns }] = [at("grid", 0.3, 0.8), situation.views];
  const shift = situation.shift ?? labs[0].z.map(() => 0);
  const [x, y] = seenIn(plane.axes, shift);
  for (const { shared, z, lab, flip } of opacity ? labs.slice(turns.size > 1 ? -2 : -1) : []) {
    // The grid comes down from above. One that was moved by hand is the same grid, seen from elsewhere.
    const fall = labelled ? 0.3 * camera.half * (1 - opacity) : 0;
    const pen = new Pen(
      brush,
      rect,
      { ...camera, x: camera.x - x, y: camera.y - flip * y - fall },
      focus,
      flip,
    );
    const colour = turns.size > 1 ? labColour(brush.colours, lab) : brush.colours.ink;
    shared.rounding.draw(pen, {
      z: plus(z, shift, -1),
      value: situation.choices.value,
      plane,
      colour,
      opacity,
      labelled: labelled && !lab && !at("snap"),
    });
  }
}

/** @type {(moment: Moment, pen: Pen, dots: Dots, opacity: number) => void} */
function drawAxes(moment, pen, { first, cloud }, opacity) {
  const { at, situation, record } = moment;
  const { colours } = pen;
  const pointing = {
    colour: colours.run1,
    width: 0.12,
    opacity: at("first", 0.6, 0.8) * (1 - at("many", 0, 0.1)),
  };
  const axes = Math.max(
    opacity * (1 - at("many", 0, 0.2)),
    at("turn", 0, 0.2) * (1 - at("grid", 0, 0.4)),
  );
  for (const side of [0, 1]) pen.across(side, 0, { colour: colours.muted, opacity: 0.6 * axes });
  pen.arrow([[0, 0], cloud[0]], pointing, 0.4);
  pen.label("the direction that the boundary faces", between([0, 0], cloud[0], 0.45), {
    ...pointing,
    size: 0.8,
    by: [0, 1.1],
  });
  if (!at("turn") || !record.projects) return;
  const turn = turned(moment);
  const { at: frameAt } = situation.views.turns.get(first.shared) ?? { at: () => first.frame };
  const look = {
    colour: colours.accent,
    opacity: at("turn", 0.2, 0.3) * (1 - at("grid", 0, 0.3)),
    width: 0.13,
  };
  if (!look.opacity) return;
  const trail = Array.from({ length: 17 }, (_, i) =>
    seenIn(frameAt((turn * i) / 16), first.mean, situation.stretchAt((turn * i) / 16)),
  );
  pen.line([[0, 0], first.place], { colour: colours.muted, opacity: look.opacity });
  pen.line([[0, 0], trail[0]], { colour: colours.muted, opacity: look.opacity, dashed: true });
  pen.dot(trail[0], 0.36, { ...look, colour: colours.muted, hollow: true });
  pen.arrow(trail, look, 0.7);
  pen.label("before", trail[0], { ...look, colour: colours.muted, align: "left", by: [0.6, 0] });
  const words =
    situation.views.turns.size > 1
      ? "lab A's own random turn"
      : "one random turn, the same for all labs";
  const fewer =
    record.k < record.d
      ? "fewer numbers, so fewer chances to differ"
      : `with only ${record.d} numbers, none is dropped`;
  pen.label(fewer, [pen.span(0)[0], pen.span(1)[0]], {
    ...look,
    size: 0.85,
    align: "left",
    by: [0.4, 0],
  });
  pen.headline(words, { ...look, bold: true });
  const beside = isByEdge(pen, first.place)
    ? [-2, -0.6]
    : [0, trail[14][1] > first.place[1] ? 1.4 : -1.4];
  pen.label("after", first.place, {
    ...look,
    colour: colours.run1,
    bold: true,
    by: beside,
    opacity: look.opacity * at("turn", 0.8, 1),
  });
}

/** Lab A's batches. @type {(moment: Moment, pen: Pen, dots: Dots) => void} */
function drawCloud(moment, pen, { cloud, first }) {
  const { at } = moment;
  const [{ count }, colour] = [solvedSoFar(moment), pen.colours.run1];
  const [shown, gathered] = [cloud.slice(0, count), at("gather", 0.1, 0.8)];
  const opacity =
    mix(0.6, 0.3, gathered) * mix(1, 0.5, at("close", 0, 0.2)) * (1 - at("grid", 0, 0.4));
  const pulling = { colour, opacity: 0.45 * at("gather", 0, 0.2) * (1 - at("close", 0, 0.15)) };
  const [bottom, top] = pen.span(1);
  for (const place of shown.filter(([, y]) => y > bottom && y < top).slice(0, SPOKES))
    pen.arrow([place, between(place, first.place, 0.85 * gathered)], pulling);
  for (const place of shown)
    pen.dot(place, 0.17, { colour, opacity: opacity * at("many", 0, 0.1) });
  const latest = { colour, opacity: at("first", 0.7, 0.9) * (1 - at("many", 0.6, 0.9)) };
  pen.dot(shown[shown.length - 1], 0.4, latest);
  pen.label("this batch's model", cloud[0], {
    ...latest,
    bold: true,
    by: [0, -1.2],
    opacity: latest.opacity * (1 - at("many", 0, 0.1)),
  });
  const words = `one dot for each of lab A's batches${count > shown.length ? ` (the first ${shown.length} are drawn)` : ""}`;
  pen.headline(words, {
    colour,
    bold: true,
    opacity: at("many", 0.8, 1) * (1 - at("gather", 0, 0.2)),
  });
}

/** @type {(moment: Moment, pen: Pen, dots: Dots) => void} */
function drawLabs(moment, pen, { labs, first, placeOf }) {
  const { at, situation } = moment;
  const [snap, { colours }, { words }] = [snapped(moment), pen, first.shared.rounding];
  const trails = at("close", 0, 0.15) * (1 - at("turn", 0, 0.15));
  for (const { lab, path, place } of trails ? labs : []) {
    const look = { colour: labColour(colours, lab), opacity: 0.8 * trails, width: 0.07 };
    pen.dot(placeOf(path[0]), 0.24, { ...look, hollow: true });
    pen.arrow([placeOf(path[0]), place], look, 0.5);
  }
  if (situation.batches > 1)
    pen.headline("each lab moves from its first batch (○) to its average (●)", {
      colour: colours.ink,
      opacity: trails,
    });
  for (const { lab, place, corner } of snap ? labs : []) {
    pen.dot(place, 0.3, { colour: labColour(colours, lab), hollow: true });
    pen.arrow(
      [place, between(place, corner, snap)],
      { colour: labColour(colours, lab), width: lab < 2 ? 0.12 : 0.06 },
      0.55,
    );
  }
  for (const { lab, place, corner, opacity } of labs) {
    pen.dot(between(place, corner, snap), [0.36, 0.48][lab] ?? 0.3, {
      colour: labColour(colours, lab),
      opacity,
    });
  }
  const averaged = `the average of ${counted(situation.batches, "batch", "batches")}`;
  const pointing = {
    colour: colours.ink,
    opacity: at("gather", 0.8, 1) * (1 - at("close", 0, 0.1)),
  };
  const aside = [
    first.place[0] + Math.min(5 * pen.em, 0.12 * pen.rect.width) / pen.scale,
    first.place[1],
  ];
  pen.dot(first.place, 0.55, { ...pointing, hollow: true });
  pen.line([between(first.place, aside, 0.12), aside], pointing);
  pen.label(averaged, aside, { ...pointing, bold: true, size: 1, align: "left", by: [0.3, 0] });
  if (!first.vertex) return;
  const isShared = situation.views.turns.size === 1;
  if (isShared)
    pen.headline(`all labs share ${words.thing}`, {
      colour: colours.ink,
      bold: true,
      opacity: at("grid", 0.8, 1) * (1 - at("snap", 0, 0.2)),
    });
  const away = awayFrom(first);
  const aimed = { colour: colours.good, opacity: at("grid", 0.8, 1) * (1 - at("snap", 0, 0.2)) };
  pen.dot(first.corner, 0.5, { ...aimed, hollow: true });
  pen.label(`this region's ${words.target}`, first.corner, {
    ...aimed,
    bold: true,
    by: away[1] < 0 && isByEdge(pen, first.corner) ? [0, 1.2] : away,
  });
  const landed = at("snap", 0.85, 1);
  if (situation.different === 1) {
    pen.dot(first.corner, 0.52, { colour: colours.good, opacity: landed });
    pen.label(`all ${labs.length} labs on one ${words.target}`, first.corner, {
      colour: colours.good,
      bold: true,
      size: 1,
      by: away,
      opacity: landed,
    });
  } else if (isShared && landed) {
    /** @type {Map<string, Dots["labs"]>} */
    const groups = new Map();
    for (const each of labs)
      groups.set(`${each.corner}`, [each, ...(groups.get(`${each.corner}`) ?? [])]);
    const labels = [...groups.values()].map((group) => {
      const [{ corner }, by] = [group[0], awayFrom(group[0])];
      const names =
        group.length > 3
          ? `${group[0].name} and ${group.length - 1} more`
          : group.map(({ name }) => name).join(", ");
      const [x, y] = pen.pixel(corner);
      return {
        names,
        corner,
        by,
        x,
        y: y + by[1] * pen.em,
        half: pen.painter.measure(names, { size: pen.em, bold: true }) / 2,
      };
    });
    const isRoomy = labels.every((one, i) =>
      labels
        .slice(0, i)
        .every(
          (other) =>
            Math.abs(one.x - other.x) > one.half + other.half ||
            Math.abs(one.y - other.y) > 1.2 * pen.em,
        ),
    );
    for (const { names, corner, by } of labels.length > 1 && labels.length <= 4 && isRoomy
      ? labels
      : []) {
      pen.label(names, corner, { colour: colours.bad, bold: true, by, opacity: landed });
    }
  }
}

/** @type {(moment: Moment, main: Pen, dots: Dots, rect: Rect) => void} */
function drawMagnifier(moment, main, dots, rect) {
  const { brush, at } = moment;
  const { colours, painter, em } = brush;
  const around = extentOf(dots.labs.map(({ place }) => place));
  const camera = { ...around, half: 1.55 * Math.max(around.radius, 1e-9) };
  const pen = new Pen(brush, rect, camera);
  const opacity = at("close", 0.7, 0.95);
  if (!opacity || pen.scale < LEAST_ZOOM * main.scale) return;
  const [[x, y], ring] = [
    main.pixel([around.x, around.y]),
    Math.max(0.62 * em, camera.half * main.scale),
  ];
  const look = { colour: colours.muted, opacity: 0.7 * opacity };
  main.stroke(
    corners({ left: x - ring, top: y - ring, width: 2 * ring, height: 2 * ring }),
    true,
    look,
  );
  main.stroke([x + ring, y - ring, rect.left, rect.top], false, {
    ...look,
    opacity: 0.4 * opacity,
  });
  main.stroke([x + ring, y + ring, rect.left, rect.top + rect.height], false, {
    ...look,
    opacity: 0.4 * opacity,
  });
  pen.fill(corners(rect), { colour: colours.paper, opacity });
  painter.clipped(rect, () => {
    drawRoundings(moment, dots, rect, camera, rect, false);
    const size = Math.min(0.5, rect.width / em / 22);
    for (const { lab, place, corner } of dots.labs) {
      const share =
        (2.2 * em * snapped(moment)) /
        Math.max(pen.scale * Math.hypot(corner[0] - place[0], corner[1] - place[1]), 2.2 * em);
      pen.arrow([place, between(place, corner, share)], {
        colour: labColour(colours, lab),
        opacity,
      });
    }
    for (const { lab, name, place } of dots.labs) {
      const [across, down] = pen.pixel(place);
      pen.dot(place, size, { colour: labColour(colours, lab), opacity });
      if (size > 0.35)
        painter.text(name, across, down, {
          size: 1.3 * size * em,
          colour: colours.paper,
          bold: true,
          align: "center",
          opacity,
        });
    }
  });
  pen.stroke(corners(rect), true, { colour: colours.ink, opacity, width: 0.08 });
  const lettering = { colour: colours.ink, size: 0.8, opacity, fit: rect.width - 6 };
  write(
    brush,
    `magnified ×${rough(pen.scale / main.scale)}`,
    rect.left + rect.width / 2,
    rect.top + 0.7 * em,
    { ...lettering, bold: true },
  );
  const going = moment.situation.different > 1 ? "they round apart" : "all head for one point";
  const words = at("snap") > 0.25 && dots.first.vertex ? going : "close, but not equal";
  write(brush, words, rect.left + rect.width / 2, rect.top + rect.height - 0.7 * em, lettering);
}
