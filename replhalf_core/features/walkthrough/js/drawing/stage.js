// One moment of the scene: which pictures it shows, and where they stand.
import { corners } from "../../../../player/js/painters.js";
import { drawData } from "./data_panel.js";
import { drawMap } from "./map.js";
import { drawModels } from "./model_panel.js";
import { drawOpening } from "./opening.js";
import { write } from "./pen.js";
import { drawProjection } from "./projection.js";
import { drawResult } from "./result.js";
import { drawTray } from "./tray.js";
/** @import {Brush, Painter, Rect, Room} from "../../../../player/js/types.js" */
/** @import {SceneRecord} from "../record.js" */
/** @import {Situation} from "../situation.js" */
/** @import {During} from "../storyboard.js" */

/** @typedef {{brush: Brush, record: SceneRecord, situation: Situation, at: During}} Moment */

/**
 * What can be dragged.
 * @typedef {{grid?: {rect: Rect, steps: number[]}, map?: ReturnType<typeof drawMap>}} Places
 */

/** On a phone, in widths. */
export const STACKED_HEIGHT = 1.16;

/**
 * Two panels, side by side or on a phone one above the other, each with room for a title.
 * @type {(rect: Rect, share: number, room: Room) => Rect[]}
 */
function split(rect, share, { em, stacked }) {
  const [wide, tall] = [share * (rect.width - 0.8 * em), Math.max(0.42, share) * rect.height];
  return stacked
    ? [
        { ...rect, height: tall },
        { ...rect, top: rect.top + tall, height: rect.height - tall },
      ]
    : [
        { ...rect, width: wide },
        { ...rect, left: rect.left + wide + 0.8 * em, width: rect.width - wide - 0.8 * em },
      ];
}

/**
 * Also returns the words that it drew, for those who cannot see them.
 * @param {Moment} given
 * @param {Room} room
 */
export function drawScene(given, room) {
  const { record, situation, at } = given;
  const { painter, colours, em } = given.brush;
  /** @type {string[]} */
  const said = [];
  /** @type {Painter} */
  const noting = Object.create(painter);
  noting.text = (words, x, y, type) => {
    if (/\p{L}{2}|[%°]/u.test(words)) said.push(words);
    painter.text(words, x, y, type);
  };
  const moment = { ...given, brush: { ...given.brush, painter: noting } };

  /**
   * One panel, under the title that `draw` returns.
   * @type {(rect: Rect, draw: (moment: Moment, rect: Rect) => string) => void}
   */
  function panel(rect, draw) {
    const start = said.length;
    const title = draw(moment, {
      ...rect,
      top: rect.top + 1.5 * em,
      height: rect.height - 1.5 * em,
    });
    said.splice(start, 0, title);
    const look = { colour: colours.ink, bold: true, size: 1, fit: rect.width };
    write(moment.brush, title, rect.left, rect.top + 0.75 * em, { ...look, align: "left" });
  }
  /**
   * One picture fades out, and then the next fades in.
   * @type {(rect: Rect, ...changes: number[]) => void}
   */
  function veil({ left, top, width, height }, ...changes) {
    const opacity = Math.max(...changes.map((change) => 1 - Math.abs(2 * change - 1)));
    const wider = { left: left - 1, top, width: width + 2, height: height + 1 };
    if (opacity) painter.path(corners(wider), true, { fill: colours.paper, opacity });
  }

  const { margin = 1, stacked } = room;
  const all = {
    left: margin,
    top: margin,
    width: room.width - 2 * margin,
    height: room.height - 2 * margin,
  };
  const trayHeight = (stacked ? 4.6 : record.image ? 3.7 : 3) * em;
  const body = { ...all, height: all.height - trayHeight };
  const [opened, projecting, rounding, judging, mapping] = [
    "first",
    "turn",
    "grid",
    "verdict",
    "map",
  ].map((step) => at(step, 0, step === "map" ? 1 : 0.25));
  /** @type {Places} */
  const places = {};
  /** @type {(rect: Rect) => void} */
  const map = (rect) =>
    panel(rect, (_, within) => {
      places.map = drawMap(moment, within);
      return "Which settings work? Drag the dot";
    });
  /** @type {(rect: Rect, isFinal: boolean) => void} */
  const result = (rect, isFinal) => panel(rect, (_, within) => drawResult(moment, within, isFinal));

  if (record.onlyMap) map(all);
  else if (opened < 0.5 || !situation.isReady) panel(all, drawOpening);
  else {
    const [first, second] = split(body, mapping >= 0.5 ? 0.3 : judging >= 0.5 ? 0.5 : 0.38, room);
    if (mapping >= 0.5) {
      if (!stacked) result(first, true);
      map(stacked ? body : second);
    } else if (judging >= 0.5) {
      result(first, false);
      result(second, true);
    } else {
      panel(first, drawData);
      if (projecting >= 0.5 && rounding < 0.5) panel(second, drawProjection);
      else
        panel(second, (_, rect) => {
          const { title, steps } = drawModels(moment, rect);
          places.grid = { rect, steps };
          return title;
        });
      veil(second, projecting, rounding);
    }
    veil(body, judging, mapping);
    drawTray(moment, {
      ...all,
      top: all.top + body.height + 0.35 * em,
      height: trayHeight - 0.35 * em,
    });
  }
  if (!record.onlyMap) veil(all, opened);
  return { places, described: [...new Set(said)].join(". ") };
}
