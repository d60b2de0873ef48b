// Between a panel's own coordinates and pixels.
/** @import {PlacedPanel} from "./types.js" */

/**
 * Pixels as x, y, x, y. In a space also each point's `nearness`, from −1 at the back to 1.
 * @param {PlacedPanel} placed
 * @param {number[]} at
 * @returns {{pixels: number[], nearness?: number[]}}
 */
export function toPixels({ panel, plot, view, camera }, at) {
  /** @type {number[]} */
  const pixels = [];
  if (view.length === 2) {
    const [[left, right], [bottom, top]] = view;
    for (let i = 0; i + 1 < at.length; i += 2) {
      const x = panel.xAxis?.log ? Math.log10(Math.max(at[i], 1e-300)) : at[i];
      const y = panel.yAxis?.log ? Math.log10(Math.max(at[i + 1], 1e-300)) : at[i + 1];
      pixels.push(
        plot.left + ((x - left) / (right - left)) * plot.width,
        plot.top + ((top - y) / (top - bottom)) * plot.height,
      );
    }
    return { pixels };
  }
  // No perspective: a parallel view keeps averages and margins where they belong.
  const nearness = [];
  const centre = view.map(([low, high]) => (low + high) / 2);
  const radius = Math.max(...view.map(([low, high]) => high - low)) / 2;
  const scale = Math.min(plot.width, plot.height) / 2;
  const [cosTurn, cosTilt] = camera.map(Math.cos);
  const [sinTurn, sinTilt] = camera.map(Math.sin);
  for (let i = 0; i + 2 < at.length; i += 3) {
    const x = (at[i] - centre[0]) / radius;
    const y = (at[i + 1] - centre[1]) / radius;
    const z = (at[i + 2] - centre[2]) / radius;
    const away = y * cosTurn - x * sinTurn;
    pixels.push(
      plot.left + plot.width / 2 + (x * cosTurn + y * sinTurn) * scale,
      plot.top + plot.height / 2 - (z * cosTilt + away * sinTilt) * scale,
    );
    nearness.push(z * sinTilt - away * cosTilt);
  }
  return { pixels, nearness };
}

/**
 * The point under a pixel, in a flat panel with linear axes.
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
