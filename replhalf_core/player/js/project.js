// Between a panel's own coordinates and pixels.
/** @import {PlacedPanel} from "./types.js" */

/**
 * Pixels as x, y, x, y.
 * @param {PlacedPanel} placed
 * @param {number[]} at
 */
export function toPixels({ panel, plot, view }, at) {
  const [[left, right], [bottom, top]] = view;
  return at.map((value, i) => {
    const place = (i % 2 ? panel.yAxis : panel.xAxis)?.log
      ? Math.log10(Math.max(value, 1e-300))
      : value;
    return i % 2
      ? plot.top + ((top - place) / (top - bottom)) * plot.height
      : plot.left + ((place - left) / (right - left)) * plot.width;
  });
}

/**
 * The point under a pixel, in a panel with linear axes.
 * @param {PlacedPanel} placed
 * @param {number} x
 * @param {number} y
 */
export function fromPixels({ plot, view }, x, y) {
  const [[left, right], [bottom, top]] = view;
  return [
    left + ((x - plot.left) / plot.width) * (right - left),
    top - ((y - plot.top) / plot.height) * (top - bottom),
  ];
}
