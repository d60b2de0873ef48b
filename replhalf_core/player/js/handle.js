// A slider under the picture that moves through one step's keyframes.
import { element, setWords } from "./dom.js";
/** @import {Step} from "./types.js" */

export class FrameHandle {
  /** @param {(frame: number) => void} onMove */
  constructor(onMove) {
    this.label = element("span");
    this.input = element("input", { type: "range", "data-control": "handle" });
    this.value = element("output", { "aria-hidden": "true" });
    this.node = element("div", { class: "rh-frames", hidden: "" });
    /** @type {string[]} */
    this.options = [];
    this.input.addEventListener("input", () => onMove(this.input.valueAsNumber));
    // Some clickers send arrow keys, which must not move a slider that the mouse left focused.
    this.input.addEventListener("pointerup", () => this.node.closest("section")?.focus({ preventScroll: true }));
  }

  /** @param {Step} step */
  show({ handle, frames }) {
    this.node.hidden = !handle;
    this.options = handle ? frames.map(({ option }) => option) : [];
    if (!handle) this.node.replaceChildren();
    else if (!this.input.isConnected) this.node.append(this.label, this.input, this.value);
    setWords(this.label, handle);
    this.input.setAttribute("aria-label", handle);
    this.input.max = `${frames.length - 1}`;
  }

  /** @param {number} frame */
  showFrame(frame) {
    if (!this.options.length) return;
    this.input.valueAsNumber = frame;
    this.input.setAttribute("aria-valuetext", this.options[frame]);
    setWords(this.value, this.options[frame]);
  }
}
