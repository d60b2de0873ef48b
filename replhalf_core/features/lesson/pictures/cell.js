// The rounding chapter's widget: points to drag in one cell, and darts to throw at it.
import { button } from "../../../player/js/dom.js";
import { clamp } from "../../../player/js/layout.js";
import { registerWidget } from "../../../player/js/widgets.js";
import { agreementView, areasView, pilesView } from "./cell_pictures.js";
/** @import {Throw, View} from "./cell_pictures.js" */
/** @import {Widget, WidgetHost} from "../../../player/js/widgets.js" */

/** @typedef {{view: "areas" | "piles" | "agreement", shared: boolean}} CellData */

const MANY_THROWS = 1000;
const THROWING_SECONDS = 3;
const CELL_VIEWS = { areas: areasView, piles: pilesView, agreement: agreementView };
// Outside any one widget, so that the points stay where the reader left them from step to step.
const CELL_POINTS = [[0.62, 0.58], [0.55, 0.53]];

/** @implements {Widget} */
class Cell {
  /** @param {WidgetHost} host */
  constructor(host) {
    /** @type {CellData} */
    this.data = host.data;
    this.host = host;
    /** @type {Throw[]} */
    this.darts = [];
    this.thrown = 0;
    /** @type {View | null} */
    this.drawn = null;
    const { view } = this.data;
    const throws = view === "areas" ? 1 : MANY_THROWS;
    const again = view === "areas" ? "Throw a dart" : "Throw again";
    host.controls.append(button(again, () => this.throwDarts(throws)));
    this.throwDarts(throws);
  }

  /** @param {number} count */
  throwDarts(count) {
    const dart = () => [Math.random(), Math.random()];
    this.darts = Array.from({ length: count }, () => [dart(), dart()]);
    this.thrown = this.host.reducedMotion() ? count : Math.min(1, count);
    this.drawn = null;
    this.host.redraw();
  }

  get points() {
    return CELL_POINTS.slice(0, this.data.view === "agreement" ? 2 : 1);
  }

  /** The same darts are counted again when a point moves, so the count follows the drag. */
  get view() {
    if (!this.drawn) {
      const landed = this.darts.slice(0, Math.floor(this.thrown));
      // To two decimals, as they are labelled, so that the formula can be checked by hand.
      const points = this.points.map((point) => point.map((at) => Math.round(100 * at) / 100));
      const throws = this.data.shared ? landed.map(([first]) => [first, first]) : landed;
      this.drawn = CELL_VIEWS[this.data.view](points, throws, this.data.shared);
    }
    return this.drawn;
  }

  panels() {
    return this.view.panels;
  }

  figures() {
    return this.view.figures;
  }

  handles() {
    return this.points.map(([x, y], run) => {
      const label = `Lab ${"AB"[run]}'s point, ${x.toFixed(2)} across and ${y.toFixed(2)} up`;
      return { id: `run${run + 1}`, panel: "cell", label, x, y };
    });
  }

  /**
   * @param {string} id
   * @param {number} x
   * @param {number} y
   */
  move(id, x, y) {
    CELL_POINTS[id === "run1" ? 0 : 1] = [clamp(x, 0, 1), clamp(y, 0, 1)];
    this.drawn = null;
  }

  /**
   * The first darts land one by one, and then ever faster.
   * @param {number} seconds
   */
  tick(seconds) {
    const all = this.darts.length;
    if (this.thrown >= all) return false;
    this.thrown = Math.min(all, this.thrown * all ** (seconds / THROWING_SECONDS));
    this.drawn = null;
    return true;
  }
}

registerWidget("cell", (host) => new Cell(host));
