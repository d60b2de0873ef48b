// The canvas on the page: its size and its layouts.
import { element } from "./dom.js";
import { drawPicture } from "./draw.js";
import { layOut } from "./layout.js";
import { CanvasPainter } from "./painters.js";
/** @import {Colours, Panel, Picture, Room} from "./types.js" */
/** @import {Widget} from "./widgets.js" */

export class PictureScreen {
  constructor() {
    this.canvas = element("canvas", { role: "img" });
    this.layer = element("div", { class: "rh-layer" });
    this.node = element("div", { class: "rh-picture" }, this.canvas, this.layer);
    this.painter = new CanvasPainter(this.canvas, "sans-serif");
    /** @type {Room} */
    this.room = { width: 0, height: 0, em: 16, stacked: false };
    /** @type {WeakMap<Panel[], Picture>} */
    this.layouts = new WeakMap();
    /** @type {Picture} */
    this.picture = { panels: [], legend: [] };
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
    if (!width || !height) return;
    this.painter.begin(width, height, devicePixelRatio);
    const brush = { painter: this.painter, colours, em };
    drawPicture(brush, picture);
    const described = widget?.paint?.(brush, this.room, true);
    if (described) this.canvas.setAttribute("aria-label", described);
  }
}
