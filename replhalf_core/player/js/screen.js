// The canvas on the page: its size, its layouts, and dragging a space round.
import { element } from "./dom.js";
import { drawPicture } from "./draw.js";
import { clamp, layOut } from "./layout.js";
import { CanvasPainter } from "./painters.js";
/** @import {Colours, Panel, Picture, Room} from "./types.js" */
/** @import {Widget} from "./widgets.js" */

const RADIANS_A_PIXEL = 0.008;

export class PictureScreen {
  /** @param {() => void} redraw */
  constructor(redraw) {
    this.canvas = element("canvas", { role: "img" });
    this.layer = element("div", { class: "rh-layer" });
    this.node = element("div", { class: "rh-picture" }, this.canvas, this.layer);
    this.painter = new CanvasPainter(this.canvas, "sans-serif");
    /** @type {Room} */
    this.room = { width: 0, height: 0, em: 16, stacked: false };
    /** @type {WeakMap<Panel[], Picture>} */
    this.layouts = new WeakMap();
    this.turned = [0, 0];
    /** @type {Picture} */
    this.picture = { panels: [], legend: [] };

    let last = [0, 0];
    this.canvas.addEventListener("pointerdown", (event) => {
      if (this.isSpace) this.canvas.setPointerCapture(event.pointerId);
      last = [event.clientX, event.clientY];
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (!this.canvas.hasPointerCapture(event.pointerId)) return;
      this.turn(event.clientX - last[0], event.clientY - last[1]);
      last = [event.clientX, event.clientY];
      redraw();
    });
  }

  get isSpace() {
    return this.picture.panels.some(({ view }) => view.length === 3);
  }

  /**
   * @param {number} across in pixels
   * @param {number} down
   */
  turn(across, down) {
    const [turn, tilt] = this.turned;
    this.turned = [turn - across * RADIANS_A_PIXEL, clamp(tilt + down * RADIANS_A_PIXEL, -1.5, 1.5)];
  }

  /**
   * @param {number} em
   * @param {boolean} stacked
   */
  measure(em, stacked) {
    this.room = { width: this.node.clientWidth, height: this.node.clientHeight, em, stacked };
    this.painter.family = getComputedStyle(this.node).fontFamily;
    this.layouts = new WeakMap();
  }

  /** @param {Panel[]} panels */
  layOut(panels) {
    const picture = this.layouts.get(panels) ?? layOut(panels, this.room, this.painter);
    this.layouts.set(panels, picture);
    return picture;
  }

  /**
   * @param {Picture} picture
   * @param {Colours} colours
   * @param {Widget} [widget]
   */
  show(picture, colours, widget) {
    const { width, height, em } = this.room;
    this.picture = picture;
    this.canvas.classList.toggle("rh-space", this.isSpace);
    if (!width || !height) return;
    this.painter.begin(width, height, devicePixelRatio);
    const brush = { painter: this.painter, colours, em };
    drawPicture(brush, picture, this.turned);
    widget?.paint?.(brush, this.room, true);
  }
}
