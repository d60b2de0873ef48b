// The overview as the player's navigation: the stages' buttons lie over its columns.
import { element } from "./dom.js";
import { OVERVIEW_STEPS, describeOverview, drawOverview, overviewLayout } from "./overview.js";
import { CanvasPainter } from "./painters.js";
/** @import {PairSummary} from "./overview.js" */
/** @import {Colours} from "./types.js" */

// The strip's type, as a share of the player's.
const STRIP_SCALE = 0.88;

export class Navigation {
  /** @param {HTMLElement} stages holds a button for each stage, with its id as `data-stage-id` */
  constructor(stages) {
    this.stages = stages;
    this.canvas = element("canvas", { role: "img" });
    this.node = element("div", { class: "rh-navigation" }, stages);
    this.painter = new CanvasPainter(this.canvas, "sans-serif");
  }

  /**
   * Without a summary, the buttons are a plain row of tabs.
   * @param {PairSummary | null} summary
   * @param {Colours} colours
   */
  show(summary, colours) {
    this.node.classList.toggle("rh-overview", Boolean(summary));
    if (summary) this.node.append(this.canvas);
    else this.canvas.remove();
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!summary || !width) return;
    const { fontSize, fontFamily } = getComputedStyle(this.node);
    const [em, rect] = [parseFloat(fontSize) * STRIP_SCALE, { left: 0, top: 0, width, height }];
    this.painter.family = fontFamily;
    this.painter.begin(width, height, devicePixelRatio);
    drawOverview({ painter: this.painter, colours, em }, summary, rect);
    this.canvas.setAttribute("aria-label", describeOverview(summary));
    const layout = overviewLayout(rect, em);
    this.node.classList.toggle("rh-narrow", layout.narrow);
    for (const node of this.stages.querySelectorAll("button")) {
      // A stage that is no step of the algorithm, such as the opening, takes the names' column.
      const step = OVERVIEW_STEPS.findIndex(({ id }) => id === node.dataset.stageId);
      const column = layout.whole(step);
      node.classList.toggle("rh-opening", step < 0);
      node.style.setProperty("--rh-left", `${column.left}px`);
      node.style.setProperty("--rh-width", `${column.width}px`);
    }
  }
}
