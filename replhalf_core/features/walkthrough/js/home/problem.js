// The sliders of d, τ, ε and ρ. Each change is another problem, which the server must plan and run.
import { Slider } from "../controls/slider.js";
/** @import {Changes, Page} from "./home.js" */

/** @type {(first: number, last: number, step: number) => number[]} */
export const stepsOf = (first, last, step) =>
  Array.from({ length: Math.round((last - first) / step) + 1 }, (_, i) =>
    Number((first + i * step).toFixed(3)),
  );

// About evenly spaced on a logarithmic scale.
const DIMENSIONS = [
  2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 400, 500, 700, 1000,
];

export class ProblemControls {
  /** @param {(changes: Changes) => void} change */
  constructor(change) {
    this.byName = new Map(
      ["d", "tau", "eps", "rho"].map((name) => [
        name,
        new Slider("", { release: (value) => change({ [name]: `${value}` }) }, true),
      ]),
    );
    this.sliders = [...this.byName.values()].map(({ node }) => node);
  }

  /**
   * @param {Page} page
   * @param {Record<string, number | null>} measured what real data fixes, and no slider can change
   */
  show({ settings, limits }, measured = {}) {
    for (const [name, slider] of this.byName) {
      const [{ label, help, low, high }, fixed] = [limits[name], measured[name] ?? null];
      slider.rename(label);
      slider.node.title = help;
      slider.show(
        name === "d" ? DIMENSIONS : stepsOf(low, high, 0.01),
        fixed ?? Number(settings[name]),
      );
      for (const input of slider.node.querySelectorAll("input")) input.disabled = fixed !== null;
    }
  }
}
