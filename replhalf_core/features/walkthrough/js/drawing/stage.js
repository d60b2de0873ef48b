// One moment of the scene: where its parts stand, and what they share.
import { between, mix } from "../geometry.js";
import { drawData } from "./data_panel.js";
import { drawMap } from "./map.js";
import { drawModels } from "./model_panel.js";
import { drawOpening } from "./opening.js";
import { write } from "./pen.js";
import { drawStrip } from "./strip.js";
import { drawTray } from "./tray.js";
/** @import {Brush, Rect, Room} from "../../../../player/js/types.js" */
/** @import {SceneRecord} from "../record.js" */
/** @import {Situation} from "../situation.js" */
/** @import {During} from "../storyboard.js" */

/** @typedef {{brush: Brush, record: SceneRecord, situation: Situation, at: During}} Moment */

const MAP_TITLE = "Agreement at every setting: drag the dot";
/** On a phone, in widths. */
export const STACKED_HEIGHT = 1.16;

/**
 * @param {Room} room
 * @param {During} at
 * @param {boolean} hasImages
 */
function layOut({ width, height, em, stacked, margin = 1 }, at, hasImages) {
  const [left, top, wide, tall] = [margin, margin, width - 2 * margin, height - 2 * margin];
  const [opened, mapped, gap, title] = [at("first", 0, 0.3), at("map"), 0.8 * em, 1.5 * em];
  const trayHeight = (stacked ? 4.4 : hasImages ? 3.7 : 2.9) * em;
  const room = tall - opened * trayHeight;
  /** @type {(x: number, y: number, across: number, down: number) => Rect} below a title */
  const panel = (x, y, across, down) => ({
    left: left + x,
    top: top + y + title,
    width: across,
    height: down - title,
  });
  const tray = { left, top: top + room + 0.35 * em, width: wide, height: trayHeight - 0.35 * em };
  if (stacked) {
    const upper = room * mix(0.42, 0.55, mapped);
    return {
      data: panel(0, 0, wide, upper),
      models: panel(0, upper, wide, room - upper),
      map: panel(0, 0, wide, upper),
      tray,
    };
  }
  const [data, models] = between([0.38, 0.62], [0.24, 0.3], mapped).map(
    (share) => share * (wide - gap),
  );
  const rest = data + models + 2 * gap;
  return {
    data: panel(0, 0, data, room),
    models: panel(data + gap, 0, models, room),
    map: panel(rest, 0, 0.46 * (wide - gap) - gap, room),
    tray,
  };
}

/**
 * Returns the places that can be dragged or selected.
 * @param {Moment} moment
 * @param {Room} room
 */
export function drawScene(moment, room) {
  const { brush, at, record, situation } = moment;
  const places = layOut(room, at, Boolean(record.image));
  const [opened, mapped] = [at("first", 0, 0.3), at("map")];
  /** @type {(words: string, rect: Rect, opacity: number) => void} */
  const title = (words, rect, opacity) =>
    write(brush, words, rect.left, rect.top - 0.75 * brush.em, {
      colour: brush.colours.ink,
      bold: true,
      size: 0.95,
      align: "left",
      fit: rect.width,
      opacity,
    });

  if (record.onlyMap) {
    const rect = {
      left: 1,
      top: 1.5 * brush.em,
      width: room.width - 2,
      height: room.height - 1.5 * brush.em,
    };
    title(MAP_TITLE, rect, 1);
    return { map: drawMap(moment, rect, 1) };
  }
  if (!room.stacked || mapped < 0.5) title(drawData(moment, places.data), places.data, 1);
  if (opened < 0.5) {
    title(
      room.stacked
        ? "Each lab's model, as a dot and a badge"
        : "Each lab's model, as a dot and a badge (equal models, equal badges)",
      places.models,
      1 - 2 * opened,
    );
    drawOpening(moment, places.models, 1 - 2 * opened);
  }
  if (opened < 0.5 || !situation.isReady) return {};
  const opacity = 2 * opened - 1;
  const strip = drawStrip(moment, places.models);
  const rect = { ...places.models, height: places.models.height - strip.rect.height };
  const { words, scale } = drawModels(moment, rect, opacity);
  title(words, rect, opacity);
  const fingerprints = drawTray(moment, places.tray, opacity);
  const shown = room.stacked ? 2 * mapped - 1 : mapped;
  if (shown > 0) title(MAP_TITLE, places.map, shown);
  return {
    grid: { rect, scale },
    strip,
    fingerprints,
    map: shown > 0 ? drawMap(moment, places.map, shown) : undefined,
  };
}
