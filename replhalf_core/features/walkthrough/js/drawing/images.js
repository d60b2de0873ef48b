// Data whose points are images: the photographs, and a model as the image of its weights.
import { element } from "../../../../player/js/dom.js";
/** @import {Brush, Rect} from "../../../../player/js/types.js" */

/** @type {WeakMap<object, {key: string, canvas: HTMLCanvasElement}>} */
const drawn = new WeakMap();

/**
 * Each pixel takes the colour of the class that its sign stands for.
 * @param {Brush} brush
 * @param {Float64Array} values any past the image's pixels, such as an intercept, are left out
 * @param {number[]} shape
 * @param {Rect} rect
 */
export function drawImage(
  { painter, colours },
  values,
  [height, width],
  rect,
  opacity = 1,
  sign = 1,
) {
  let image = drawn.get(values);
  if (image?.key !== colours.ink) {
    const [canvas, pixels] = [
      element("canvas", { width, height }),
      values.subarray(0, width * height),
    ];
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const most = Math.max(...pixels.map(Math.abs)) || 1;
    context.fillStyle = colours.paper;
    context.fillRect(0, 0, width, height);
    pixels.forEach((value, i) => {
      context.fillStyle = sign * value > 0 ? colours.positive : colours.negative;
      context.globalAlpha = Math.abs(value) / most;
      context.fillRect(i % width, Math.floor(i / width), 1, 1);
    });
    drawn.set(values, (image = { key: colours.ink, canvas }));
  }
  if (opacity > 0) painter.bitmap(image.canvas, rect, opacity);
}
