// What rounding cost. The data is seen edge-on to a boundary, so each point is on its true side.
import { between, dot, frameOf } from "../geometry.js";
import { exactPercent, percent } from "../words.js";
import { drawKey, drawPhotos, drawPoint, tintSides } from "./data_panel.js";
import { Pen, outline } from "./pen.js";
/** @import {Rect} from "../../../../player/js/types.js" */
/** @import {Vector} from "../geometry.js" */
/** @import {Moment} from "./stage.js" */

/**
 * Lab A's average, or its final model. Returns the title.
 * @param {Moment} moment
 * @param {Rect} rect
 * @param {boolean} isFinal
 */
export function drawResult(moment, rect, isFinal) {
  const { brush, record, situation, at } = moment;
  const { colours, em } = brush;
  const { points, frame, trueLabels } = situation.labs;
  const [{ average, model }] = situation.outcomes;
  const pen = new Pen(brush, rect, { x: 0, y: 0, half: 1 });
  // The foot and the head are left to the words.
  const reaches = [
    rect.width / 2 - 1.5 * em,
    rect.height / 2 - Math.min(3.4 * em, rect.height / 4),
  ];
  /** @param {Vector} weights */
  function placesBy(weights) {
    const [across, up] = [weights, frameOf(weights, frame[1])[1]].map((way, side) => {
      const along = points.map((point) => dot(way, point));
      const middle = side ? (Math.min(...along) + Math.max(...along)) / 2 : 0;
      const most = Math.max(1e-9, ...along.map((each) => Math.abs(each - middle)));
      return along.map((each) => (((each - middle) / most) * reaches[side]) / pen.scale);
    });
    return across.map((x, i) => [x, up[i]]);
  }
  const { weights } = isFinal ? model : average;
  const [start, end] = [placesBy(average.weights), placesBy(weights)];
  const places = start.map((place, i) => between(place, end[i], at("verdict", 0.3, 0.8)));
  const [wrong, opacity] = [situation.mistakesOf(weights), at("verdict", 0.8, 1)];
  const isOne = isFinal && situation.different === 1;

  outline(brush, rect);
  brush.painter.clipped(rect, () => tintSides(pen, [1, 0], 1));
  const margin = [-1, 1].map(
    (side) => side * Math.min(...places.map(([x], i) => (trueLabels[i] === side ? side * x : 9))),
  );
  const isClear = !wrong.includes(true);
  if (isClear) pen.box(margin, [-9, 9], { colour: colours.paper, opacity: 0.75 });
  for (const end of isClear ? margin : []) pen.arrow([0, 0], [end, 0], { colour: colours.muted });
  pen.line(
    [
      [0, pen.span(1)[0]],
      [0, reaches[1] / pen.scale],
    ],
    { colour: isOne ? colours.good : colours.run1, width: 0.2 },
  );
  places.forEach((place, i) => drawPoint(pen, place, trueLabels[i], 0.17, 0.7));
  drawPhotos(moment, pen, places);
  for (const [i, place] of places.entries()) {
    if (!wrong[i]) continue;
    pen.dot(place, 0.3, { colour: colours.paper, opacity });
    drawPoint(pen, place, trueLabels[i], 0.17, opacity);
    pen.dot(place, 0.32, { colour: colours.ink, hollow: true, opacity });
  }
  drawKey(moment, pen, "called ");
  const mistakes = wrong.filter(Boolean).length;
  const { error } = isFinal ? situation.counted(record) : {};
  const drawn = `${mistakes} of these ${points.length} on the wrong side${mistakes ? " (ringed)" : ""}`;
  const judged =
    error !== undefined &&
    `${error > record.errorTarget ? "✗" : "✓"} ${percent(error, 1)} of new points wrong, ${exactPercent(record.errorTarget)} allowed`;
  const size = Math.min(1, rect.width / (24 * em));
  /** @type {(words: string, down: number, size: number) => void} */
  const say = (words, down, size) =>
    pen.lettering.add(words, [[pen.origin[0], rect.top + down * em]], {
      colour: colours.ink,
      size,
      bold: down < 1,
      opacity,
    });
  say(judged || drawn, 0.8, 1.1 * size);
  if (judged && Math.min(rect.width, 2 * rect.height) > 24 * em) say(drawn, 2, 0.8);
  if (isClear)
    pen.label(
      "margin",
      margin.map((end) => [end / 2, 0]),
      { colour: colours.muted, size: 0.85 * size, toward: -0.25 },
    );
  pen.lettering.draw();
  if (!isFinal) return "Before rounding: lab A's model";
  return `After: ${isOne ? `the model of all ${situation.outcomes.length} labs` : "lab A's final model"}`;
}
