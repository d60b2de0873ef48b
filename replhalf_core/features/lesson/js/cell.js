// The rounding chapter's widget: points to drag in one cell, and thresholds that round them.
import { clamp } from "../../../player/js/layout.js";
import { registerWidget } from "../../../player/js/widgets.js";
import { agreementView, pilesView } from "./cell_pictures.js";
/** @import {View} from "./cell_pictures.js" */
/** @import {Widget, WidgetHost} from "../../../player/js/widgets.js" */

/** @typedef {{view: "piles" | "agreement", shared: boolean}} CellData */

const MANY_DRAWS = 1000;
const DRAWING_SECONDS = 3;
const CELL_VIEWS = { piles: pilesView, agreement: agreementView };
// Outside any one widget, so that the points stay where the reader left them from step to step.
const CELL_POINTS = [
  [0.6, 0.6],
  [0.5, 0.52],
];

/** @implements {Widget} */
class Cell {
  /** @param {WidgetHost} host */
  constructor(host) {
    /** @type {CellData} */
    this.data = host.data;
    const thresholds = () => [Math.random(), Math.random()];
    this.draws = Array.from({ length: MANY_DRAWS }, () => [thresholds(), thresholds()]);
    this.shown = host.reducedMotion() ? MANY_DRAWS : 1;
    /** @type {View | null} */
    this.drawn = null;
    host.redraw();
  }

  get points() {
    return CELL_POINTS.slice(0, this.data.view === "agreement" ? 2 : 1);
  }

  /** The same draws are counted again when a point moves, so the count follows the drag. */
  get view() {
    if (!this.drawn) {
      const soFar = this.draws.slice(0, Math.floor(this.shown));
      // To two decimals, as they are labelled, so that the formula can be checked by hand.
      const points = this.points.map((point) => point.map((at) => Math.round(100 * at) / 100));
      const draws = this.data.shared ? soFar.map(([first]) => [first, first]) : soFar;
      this.drawn = CELL_VIEWS[this.data.view](points, draws, this.data.shared);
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

  state() {
    return [...CELL_POINTS];
  }

  /** @param {number[][]} points */
  restore(points) {
    points.forEach(([x, y], run) => this.move(`run${run + 1}`, x, y));
  }

  /**
   * The first draws come one by one, and then ever faster.
   * @param {number} seconds
   */
  tick(seconds) {
    const all = this.draws.length;
    if (this.shown >= all) return false;
    this.shown = Math.min(all, this.shown * all ** (seconds / DRAWING_SECONDS));
    this.drawn = null;
    return true;
  }
}

registerWidget("cell", (host) => new Cell(host));
