// Draws a laid-out picture with any painter.
import { distinctBadges } from "./badge.js";
import { drawLabels } from "./labels.js";
import { LINE_HEIGHT, SMALL_SIZE, SWATCH_WIDTH, TITLE_SIZE, clamp, ticksOn } from "./layout.js";

import { toPixels } from "./project.js";
import { DRAWERS } from "./shapes.js";
/** @import {Brush, LegendEntry, Picture, PlacedPanel, Type} from "./types.js" */
/** @import {Labelled} from "./labels.js" */

const INVISIBLE = 0.004;

/**
 * @param {Brush} brush
 * @param {Picture} picture
 */
export function drawPicture(brush, picture) {
  for (const placed of picture.panels) if (placed.opacity > INVISIBLE) drawPanel(brush, placed);
  for (const entry of picture.legend) if (entry.opacity > INVISIBLE) drawLegendEntry(brush, entry);
}

/**
 * @param {Brush} brush
 * @param {PlacedPanel} placed
 */
function drawPanel(brush, placed) {
  const { painter, colours, em } = brush;
  const { outer, plot } = placed;
  const type = {
    size: em * TITLE_SIZE,
    bold: true,
    colour: colours.ink,
    opacity: placed.opacity,
  };
  placed.title.forEach((line, i) => {
    painter.text(line, outer.left, outer.top + (i + 0.5) * type.size * LINE_HEIGHT, type);
  });
  drawAxes(brush, placed);
  /** @type {Labelled[]} */
  const labels = [];
  const badge = distinctBadges(placed.marks.flatMap(({ fingerprint }) => fingerprint ?? []));
  painter.clipped(plot, () => {
    for (const mark of placed.marks) {
      const opacity = placed.opacity * (mark.opacity ?? 1);
      if (opacity <= INVISIBLE || mark.at.length < 2) continue;
      const pixels = toPixels(placed, mark.at);
      const drawn = mark.fingerprint ? { ...mark, fingerprint: badge(mark.fingerprint) } : mark;
      DRAWERS[mark.kind]?.(brush, drawn, pixels, opacity);
      if (mark.text || mark.label) labels.push({ mark, pixels, opacity });
    }
  });

  drawLabels(brush, labels, plot);
}

/**
 * @param {Brush} brush
 * @param {PlacedPanel} placed
 */
function drawAxes({ painter, colours, em }, { panel, outer, plot, view, opacity }) {
  const [right, bottom] = [plot.left + plot.width, plot.top + plot.height];
  const rule = { stroke: colours.muted, width: 1, opacity };
  const grid = { stroke: colours.faint, width: 1, opacity: opacity * 0.55 };
  /** @type {Type} */
  const type = { size: em * SMALL_SIZE, colour: colours.muted, opacity, align: "center" };
  /** @type {(words: string, length: number) => Type} */
  const fitted = (words, length) => {
    const size = type.size * Math.min(1, length / painter.measure(words, type));
    return { ...type, size, colour: colours.ink };
  };
  /** @type {(words: string, style: Type, x: number) => number} */
  const inside = (words, style, x) => {
    const half = painter.measure(words, style) / 2;
    return clamp(x, outer.left + half, right - half);
  };
  if (panel.xAxis) {
    const [low, high] = view[0];
    for (const [at, words] of ticksOn(panel.xAxis, view[0], plot.width / (3.5 * em))) {
      const x = plot.left + ((at - low) / (high - low)) * plot.width;
      painter.path([x, bottom, x, bottom + 0.25 * em], false, rule);
      painter.text(words, inside(words, type, x), bottom + 0.8 * em, type);
    }
    painter.path([plot.left, bottom, right, bottom], false, rule);
    const { label } = panel.xAxis;
    const style = fitted(label, outer.width);
    const x = inside(label, style, plot.left + plot.width / 2);
    if (label) painter.text(label, x, outer.top + outer.height - 0.6 * em, style);
  }
  if (panel.yAxis) {
    const [low, high] = view[1];
    for (const [at, words] of ticksOn(panel.yAxis, view[1], plot.height / (2.6 * em))) {
      const y = bottom - ((at - low) / (high - low)) * plot.height;
      painter.path([plot.left, y, right, y], false, grid);
      painter.text(words, plot.left - 0.35 * em, Math.max(y, plot.top + 0.3 * em), {
        ...type,
        align: "right",
      });
    }
    painter.path([plot.left, plot.top, plot.left, bottom], false, rule);
    const { label } = panel.yAxis;
    const style = { ...fitted(label, plot.height + em), upright: true };
    if (label) painter.text(label, outer.left + 0.55 * em, plot.top + plot.height / 2, style);
  }
}

/**
 * @param {Brush} brush
 * @param {LegendEntry} entry
 */
function drawLegendEntry(brush, { mark, x, y, opacity }) {
  const { painter, colours, em } = brush;
  const [left, right] = [x + 0.1 * em, x + (SWATCH_WIDTH - 0.35) * em];
  const size = mark.kind === "points" ? 1.3 : Math.min(mark.size ?? 1, 1.5);
  const sample = { ...mark, size };
  if (mark.kind === "points") {
    DRAWERS.points?.(brush, sample, [right - 0.35 * em, y], opacity);
  } else if (["line", "segments", "arrow"].includes(mark.kind)) {
    DRAWERS[mark.kind]?.(brush, sample, [left, y, right, y], opacity);
  } else {
    const block = [left, y - 0.35 * em, right, y + 0.35 * em];
    DRAWERS.boxes?.(brush, sample, block, opacity);
  }
  const type = { size: em * SMALL_SIZE, colour: colours.ink, opacity };
  painter.text(mark.legend ?? "", x + SWATCH_WIDTH * em, y, type);
}
