// A slider over a list of values, which answers all through a drag.
import { element, setWords } from "./dom.js";

export class Slider {
  /**
   * @param {string} name
   * @param {{move?: (value: number) => void, release: (value: number) => void,
   *   spell?: (value: number) => string, hint?: string}} how
   * @param {boolean} isTyped whether the value can also be typed
   */
  constructor(name, { move, release, spell = String, hint = "" }, isTyped = false) {
    this.spell = spell;
    /** @type {number[]} */
    this.values = [];
    this.isHeld = false;
    this.isTyping = false;
    this.name = element("span");
    this.box = isTyped
      ? element("input", { type: "number", step: "any", class: "rh-typed" })
      : null;
    this.shown = this.box ?? element("b");
    this.box?.addEventListener("input", () => (this.isTyping = true));
    this.box?.addEventListener("blur", () => (this.isTyping = false));
    // The arrow keys step through the scene again once a value is entered.
    this.box?.addEventListener("keydown", ({ key }) => key === "Enter" && this.box?.blur());
    this.box?.addEventListener("change", ({ target }) => {
      this.isTyping = false;
      const { valueAsNumber } = /** @type {HTMLInputElement} */ (target);
      if (Number.isNaN(valueAsNumber)) this.say(this.values[this.input.valueAsNumber]);
      else release(valueAsNumber);
    });
    this.input = element("input", { type: "range" });
    this.node = element(
      "div",
      { class: "rh-setting", title: hint },
      element("div", {}, this.name, this.shown),
      this.input,
    );
    this.rename(name);
    const value = () => this.values[this.input.valueAsNumber];
    this.input.addEventListener("input", () => {
      this.say(value());
      move?.(value());
    });
    this.input.addEventListener("change", () => release(value()));
    this.input.addEventListener("pointerdown", () => (this.isHeld = true));
    for (const ending of ["pointerup", "pointercancel"])
      this.input.addEventListener(ending, () => (this.isHeld = false));
  }

  /** @param {string} name */
  rename(name) {
    setWords(this.name, name);
    this.input.setAttribute("aria-label", name);
    this.box?.setAttribute("aria-label", `${name}, typed`);
  }

  /**
   * While it is held, or typed in, the hand decides.
   * @param {number[]} values
   * @param {number} value
   */
  show(values, value) {
    if (this.isHeld || this.isTyping) return;
    this.values = values.includes(value) ? values : [...values, value].sort((a, b) => a - b);
    this.input.max = `${this.values.length - 1}`;
    this.input.valueAsNumber = this.values.indexOf(value);
    this.say(value);
  }

  /** @param {number} value */
  say(value) {
    if (this.box) this.box.valueAsNumber = value;
    else setWords(this.shown, this.spell(value));
    this.input.setAttribute("aria-valuetext", this.spell(value));
  }
}
