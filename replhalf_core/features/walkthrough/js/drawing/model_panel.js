// The right panel: each model as a dot, with a magnifier where the labs' dots run together.
import { corners, squareAround } from "../../../../player/js/painters.js";
import { between, extentOf, mix, plus, seenIn } from "../geometry.js";
import { CLOSE_DEGREES } from "../situation.js";
import { counted, rough } from "../words.js";
import { endOf, labColour, runningMeans, snapped, solvedSoFar } from "./motion.js";
import { Pen, outline, write } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Camera} from "./pen.js" */
/** @import {Moment} from "./stage.js" */

// A magnifier that enlarges less than this is not worth its room.
const LEAST_ZOOM = 2.5;
const SPOKES = 40;

/**
 * A zoom that keeps what it aims at in view.
 * @type {(from: Camera, to: Camera, t: number) => Camera}
 */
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

/**
 * Where every dot is now: in the data's plane, and from the grid on in the projection's.
 * @param {Moment} moment
 */
function dotsOf(moment) {
  const { situation, at } = moment;
  const [{ frame }, axes] = [situation.labs, at("grid") ? situation.views.plane.axes : null];
  const labs = runningMeans(moment).map((each) => {
    const place = axes ? seenIn(axes, each.z) : seenIn(frame, each.mean);
    return { ...each, place, corner: axes ? seenIn(axes, each.point) : place };
  });
  return {
    labs,
    first: labs[labs.length - 1],
    cloud: situation.solutions.map((each) => seenIn(frame, each)),
  };
}

/** @typedef {ReturnType<typeof dotsOf>} Dots */

/** @type {(moment: Moment, dots: Dots) => Camera} */
function cameraAt({ at, situation, record }, { labs, first, cloud }) {
  if (at("grid")) {
    const { plane, dataTurn } = situation.views;
    const places = [
      ...(plane.landmarks ?? []),
      ...labs.flatMap(({ place, corner }) => [place, corner]),
    ];
    const reach = first.shared.rounding.reach(situation.choices.value, record.rounding.planned);
    // With two coordinates left both panels show one plane, so they show it the same way up.
    return { ...cameraOn(places, reach), flip: record.k <= 2 ? dataTurn.flip : 1 };
  }
  const half = Math.max(1.25 * extentOf([...cloud, first.place], 0.95).radius, 0.004);
  const near = glide(
    cameraOn([[0, 0], cloud[0]], 0.3),
    { ...extentOf([first.place]), half },
    at("many", 0, 0.25),
  );
  const averages = labs.map(({ path }) => seenIn(situation.labs.frame, path[path.length - 1]));
  return glide(near, cameraOn(averages, half), at("close", 0, 0.2));
}

/**
 * Returns the panel's title, and its pixels to a unit.
 * @param {Moment} moment
 * @param {Rect} rect
 */
export function drawModels(moment, rect) {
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
  outline(brush, rect);
  brush.painter.clipped(rect, () => {
    if (!at("grid")) drawCloud(moment, pen, dots);
    drawRoundings(moment, dots, pen, camera, focus);
    drawLabs(moment, pen, dots);
  });
  drawMagnifier(moment, pen, dots, lens, camera.flip);
  pen.lettering.draw();
  if (!at("grid")) return { title: "The models: each boundary line is one dot", steps: pen.steps };
  const { names } = situation.views.plane;
  const seen =
    record.k > 2 ? `, in ${names.length > 1 ? `2 of ${record.k} coordinates` : names[0]}` : "";
  return { title: `The ${record.projects ? "projected " : ""}models${seen}`, steps: pen.steps };
}

/**
 * The grid, or the grids of labs A and B where they do not share one. In the magnifier, which has
 * no `focus`, nothing falls and nothing is named.
 * @type {(moment: Moment, dots: Dots, pen: Pen, camera: Camera, focus?: Rect) => void}
 */
function drawRoundings({ brush, at, situation }, { labs }, { rect, lettering }, camera, focus) {
  const [opacity, { isShared }] = [at("grid", 0.3, 0.8), situation];
  for (const { shared, z, lab } of opacity ? labs.slice(isShared ? -1 : -2) : []) {
    // A grid that was moved by hand is the same grid, seen from elsewhere.
    const [{ plane }, shift] = [situation.views, situation.shift ?? z.map(() => 0)];
    const [[x, y], fall] = [
      seenIn(plane.axes, shift),
      focus ? 0.3 * camera.half * (1 - opacity) : 0,
    ];
    const moved = { ...camera, x: camera.x - x, y: camera.y - y - fall };
    shared.rounding.draw(new Pen(brush, rect, moved, focus, lettering), {
      z: plus(z, shift, -1),
      value: situation.choices.value,
      plane,
      colour: isShared ? brush.colours.ink : labColour(brush.colours, lab),
      opacity,
      labelled: Boolean(focus) && !lab && !at("snap") && rect.height > 12 * brush.em,
    });
  }
}

/** Lab A's batches. @type {(moment: Moment, pen: Pen, dots: Dots) => void} */
function drawCloud(moment, pen, { cloud, first }) {
  const { at } = moment;
  const [{ count }, colour] = [solvedSoFar(moment), pen.colours.run1];
  const pointing = {
    colour,
    width: 0.12,
    opacity: endOf(moment, "first"),
  };
  for (const side of [0, 1])
    pen.across(side, 0, { colour: pen.colours.muted, opacity: 0.5 * (1 - at("many", 0, 0.2)) });
  pen.arrow([0, 0], cloud[0], pointing, 0.4);
  const [shown, gathered] = [cloud.slice(0, count), at("gather", 0.1, 0.8)];
  const opacity = mix(0.6, 0.3, gathered) * mix(1, 0.5, at("close", 0, 0.2));
  const pulling = { colour, opacity: 0.45 * at("gather", 0, 0.2) * (1 - at("close", 0, 0.15)) };
  const [bottom, top] = pen.span(1);
  for (const place of shown.filter(([, y]) => y > bottom && y < top).slice(0, SPOKES))
    pen.arrow(place, between(place, first.place, 0.85 * gathered), pulling);
  for (const place of shown)
    pen.dot(place, 0.17, { colour, opacity: opacity * at("many", 0, 0.1) });
  const latest = { colour, opacity: at("first", 0.7, 0.9) * (1 - at("many", 0.6, 0.9)) };
  pen.dot(shown[shown.length - 1], 0.4, latest);
  pen.label("this batch's model", [cloud[0]], { ...pointing, toward: -0.25 });
  pen.label("the direction that the boundary faces", [between([0, 0], cloud[0], 0.45)], {
    ...pointing,
    size: 0.8,
    bold: false,
    toward: 0.25,
  });
  const words = `one dot for each of lab A's batches${count > shown.length ? ` (the first ${shown.length} are drawn)` : ""}`;
  pen.headline(words, {
    colour,
    opacity: endOf(moment, "many"),
  });
}

/** @type {(moment: Moment, pen: Pen, dots: Dots) => void} */
function drawLabs(moment, pen, { labs, first }) {
  const { at, situation } = moment;
  const [snap, { colours }, { words }] = [snapped(moment), pen, first.shared.rounding];
  const trails = at("grid") ? 0 : at("close", 0, 0.15);
  for (const { lab, path, place } of trails ? labs : []) {
    const look = { colour: labColour(colours, lab), opacity: 0.8 * trails, width: 0.07 };
    const start = seenIn(situation.labs.frame, path[0]);
    pen.dot(start, 0.24, { ...look, hollow: true });
    pen.arrow(start, place, look, 0.5);
  }
  if (situation.batches > 1)
    pen.headline("each lab moves from its first batch (○) to its average (●)", {
      colour: colours.ink,
      bold: false,
      opacity: trails,
    });
  for (const { lab, place, corner } of snap ? labs : []) {
    pen.dot(place, 0.3, { colour: labColour(colours, lab), hollow: true });
    pen.arrow(
      place,
      between(place, corner, snap),
      { colour: labColour(colours, lab), width: 0.11 },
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
    opacity: endOf(moment, "gather"),
  };
  pen.dot(first.place, 0.55, { ...pointing, hollow: true });
  pen.label(averaged, [first.place], pointing);
  if (moment.record.drift)
    pen.label("lab B", [labs[labs.length - 2].place], {
      colour: colours.run2,
      opacity: at("close", 0.7, 0.9) * (1 - at("snap", 0, 0.2)),
    });
  if (!first.vertex) return;
  const aimed = { colour: colours.good, opacity: endOf(moment, "grid") };
  pen.dot(first.corner, 0.5, { ...aimed, hollow: true });
  pen.label(`lab A's ${words.target}`, [first.corner], { ...aimed, toward: 0.25 });
  if (situation.isShared)
    pen.headline(`all labs share ${words.thing}`, { ...aimed, colour: colours.ink });
  const landed = { colour: colours.good, opacity: at("snap", 0.85, 1), toward: 0.25 };
  if (situation.different === 1) {
    pen.dot(first.corner, 0.52, landed);
    return pen.label(`all ${labs.length} labs on one ${words.target}`, [first.corner], landed);
  }
  const places = [...new Set(labs.map(({ corner }) => `${corner}`))];
  for (const place of places.length > 1 && places.length <= 4 ? places : []) {
    const group = labs.filter(({ corner }) => `${corner}` === place).reverse();
    const names =
      group.length > 3
        ? `${group[0].name} and ${group.length - 1} more`
        : group.map(({ name }) => name).join(", ");
    pen.label(`${names} round${group.length > 1 ? "" : "s"} here`, [group[0].corner], {
      ...landed,
      colour: colours.ink,
    });
  }
}

/** @type {(moment: Moment, main: Pen, dots: Dots, rect: Rect, flip?: number) => void} */
function drawMagnifier(moment, main, dots, rect, flip) {
  const { brush, at } = moment;
  const { colours, painter, em } = brush;
  const around = extentOf(dots.labs.map(({ place }) => place));
  const camera = { ...around, flip, half: 1.7 * Math.max(around.radius, 1e-9) };
  const pen = new Pen(brush, rect, camera);
  const opacity = at("close", 0.7, 0.95);
  if (!opacity || pen.scale < LEAST_ZOOM * main.scale) return;
  const [[x, y], ring] = [
    main.pixel([around.x, around.y]),
    Math.max(0.62 * em, camera.half * main.scale),
  ];
  const look = { colour: colours.muted, opacity: 0.7 * opacity };
  main.stroke(corners(squareAround([x, y], ring)), true, look);
  const rays = [
    x + ring,
    y - ring,
    rect.left,
    rect.top,
    rect.left,
    rect.top + rect.height,
    x + ring,
    y + ring,
  ];
  main.stroke(rays, false, { ...look, opacity: 0.4 * opacity });
  main.lettering.avoid(rect);
  pen.fill(corners(rect), { colour: colours.paper, opacity });
  painter.clipped(rect, () => {
    drawRoundings(moment, dots, pen, camera);
    const size = Math.min(0.5, rect.width / em / 22);
    for (const { lab, place, corner } of dots.labs) {
      const share =
        (2.2 * em * snapped(moment)) /
        Math.max(pen.scale * Math.hypot(corner[0] - place[0], corner[1] - place[1]), 2.2 * em);
      pen.arrow(place, between(place, corner, share), {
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
  const { degreesApart } = moment.situation;
  const near = degreesApart < CLOSE_DEGREES ? "close, but not equal" : "not equal";
  const words = at("snap") > 0.25 && dots.first.vertex ? going : degreesApart ? near : "equal";
  write(brush, words, rect.left + rect.width / 2, rect.top + rect.height - 0.7 * em, lettering);
}
