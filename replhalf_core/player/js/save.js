// The picture on screen as a file, drawn afresh at a fixed size.
import { element } from "./dom.js";
import { drawPicture } from "./draw.js";
import { LINE_HEIGHT, layOut, wrapWords } from "./layout.js";
import { CanvasPainter, PORTABLE_FAMILY, SvgPainter, corners } from "./painters.js";
/** @import {Player} from "./player.js" */
/** @import {Painter} from "./types.js" */

/** @typedef {{width: number, height: number, em: number, captioned?: boolean}} Sheet */

/** @type {Sheet} */
const FIGURE_SHEET = { width: 880, height: 495, em: 17 };
const CAPTION_LINES = 2;

/**
 * @param {Player} player
 * @param {Painter} painter
 * @param {Sheet} sheet
 */
function drawSheet(player, painter, { width, height, em, captioned }) {
  const { colours } = player;
  painter.path(corners({ left: 0, top: 0, width, height }), true, {
    fill: colours.paper,
    opacity: 1,
  });
  const margin = (captioned ? 0.7 : 0.15) * em;
  const footer = captioned ? (CAPTION_LINES * LINE_HEIGHT + 0.6) * em : 0;
  const room = { width, height: height - footer - margin, em, stacked: false, margin };
  const picture = player.pictureBy((panels) => layOut(panels, room, painter));
  drawPicture({ painter, colours, em }, picture);
  player.live?.widget.paint?.(
    { painter, colours, em },
    { ...room, height: room.height + margin },
    false,
  );
  if (!captioned) return;
  const { stage } = player.timeline.stop;
  const type = { size: em, colour: colours.ink };
  const wrapped = () =>
    wrapWords(painter, `${stage.title}. ${player.words()}`, type, width - 2 * margin);
  while (wrapped().length > CAPTION_LINES) type.size *= 0.95;
  wrapped().forEach((line, i) => {
    painter.text(line, margin, height - footer + (i + 0.5) * LINE_HEIGHT * em, type);
  });
}

/**
 * @param {Player} player
 * @param {Sheet} sheet
 */
export function asSvg(player, sheet = FIGURE_SHEET) {
  const painter = new SvgPainter(sheet.width, sheet.height, player.words());
  drawSheet(player, painter, sheet);
  return painter.finish();
}

/**
 * A PNG or a JPEG, as a data URL.
 * @param {Player} player
 * @param {Sheet} sheet
 */
export function asBitmap(player, sheet = FIGURE_SHEET, density = 2.5, kind = "png") {
  const canvas = element("canvas");
  const painter = new CanvasPainter(canvas, PORTABLE_FAMILY);
  painter.begin(sheet.width, sheet.height, density);
  drawSheet(player, painter, sheet);
  return canvas.toDataURL(`image/${kind}`, 0.97);
}

/**
 * @param {Player} player
 * @param {"svg" | "png"} format
 */
export function save(player, format) {
  const { stage, place } = player.timeline.stop;
  const href =
    format === "png" ? asBitmap(player) : `data:image/svg+xml,${encodeURIComponent(asSvg(player))}`;
  element("a", { href, download: `replhalf-${stage.id}-${place + 1}.${format}` }).click();
}
