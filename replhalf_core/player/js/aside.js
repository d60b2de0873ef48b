// What goes with a picture: controls and figures beside it, and prose and a formula under it.
import { button, changed, element, setWords } from "./dom.js";
/** @import {Control, Readout, Step} from "./types.js" */

export class Aside {
  /** @param {(control: Control, option: number) => void} onPick */
  constructor(onPick) {
    this.onPick = onPick;
    this.prose = element("div", { class: "rh-prose" });
    this.formula = element("div", { class: "rh-formula" });
    this.controls = element("div", { class: "rh-controls" });
    this.figures = element("dl", { class: "rh-figures" });
    // It may scroll, so the keyboard must be able to reach it.
    const attributes = {
      class: "rh-aside",
      role: "group",
      "aria-label": "Controls and figures",
      tabindex: 0,
    };
    this.node = element("div", attributes, this.controls, this.figures);
    /** @type {((option: number) => void)[]} */
    this.showOption = [];
  }

  /**
   * @param {Step} step
   * @param {Control[]} controls
   * @param {number[]} options
   * @param {Readout[]} figures the step's own, or its widget's
   */
  show(step, controls, options, figures) {
    if (changed(this.prose, step.prose))
      this.prose.replaceChildren(...step.prose.map((words) => element("p", {}, words)));
    if (changed(this.formula, step.formula)) this.formula.innerHTML = step.formula;
    if (changed(this.controls, controls)) {
      const built = controls.map((control) => this.build(control));
      this.controls.replaceChildren(...built.map(({ node }) => node));
      this.showOption = built.map(({ show }) => show);
    }
    options.forEach((option, i) => this.showOption[i](option));
    this.node.hidden = !controls.length && !figures.length;
    this.showFigures(figures);
    this.fitFormula();
  }

  fitFormula() {
    const { style } = this.formula;
    style.fontSize = "";
    const share = this.formula.clientWidth / this.formula.scrollWidth;
    if (share < 1) style.fontSize = `${Math.max(0.55, share * 0.97)}em`;
  }

  /** @param {Readout[]} figures */
  showFigures(figures) {
    if (!changed(this.figures, figures)) return;
    this.figures.replaceChildren(
      ...figures.map(({ label, value, note, role }) =>
        element(
          "div",
          {},
          element("dt", {}, label),
          element("dd", { class: "rh-value", style: `color: var(--rh-${role ?? "ink"})` }, value),
          ...(note ? [element("dd", {}, note)] : []),
        ),
      ),
    );
  }

  /**
   * @param {Control} control
   * @returns {{node: HTMLElement, show: (option: number) => void}}
   */
  build(control) {
    const { id, label, options } = control;
    if (control.kind === "choice") {
      const buttons = options.map((words, i) => button(words, () => this.onPick(control, i)));
      const attributes = {
        class: "rh-choice",
        role: "group",
        "aria-label": label,
        "data-control": id,
      };
      return {
        node: element("div", attributes, element("span", {}, label), ...buttons),
        show: (option) =>
          buttons.forEach((node, i) => node.setAttribute("aria-pressed", `${i === option}`)),
      };
    }
    const input = element("input", {
      type: "range",
      max: options.length - 1,
      "aria-label": label,
      "data-control": id,
    });
    const value = element("b");
    input.addEventListener("input", () => this.onPick(control, input.valueAsNumber));
    return {
      node: element("div", { class: "rh-slider" }, element("span", {}, `${label}: `, value), input),
      show(option) {
        input.valueAsNumber = option;
        input.setAttribute("aria-valuetext", options[option]);
        setWords(value, options[option]);
      },
    };
  }
}
