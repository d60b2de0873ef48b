// What a speaker has in presenter mode: a blank screen, a pointer, all slides, and the list of keys.
import { button, element } from "../dom.js";
import { openKeyList, openSlides } from "./dialogs.js";
/** @import {Player} from "../player.js" */

/** @typedef {{keys: string[], name: string, does: string, run?: () => void}} Shortcut */

const TAKES_LETTERS =
  "textarea, select, [contenteditable=true], input:not([type=range], [type=checkbox], [type=radio])";
const TAKES_HOME = "input, [role=slider]";

// Here and not in a style sheet, so that every page with a player has them.
const TOOL_STYLES = `
.rh-player:not(.rh-presenter) .rh-tool, .rh-stacked .rh-tool, .rh-copy .rh-bar > :not(.rh-count) { display: none; }
.rh-blank { position: fixed; inset: 0; z-index: 2147483647; background: black; cursor: none; }
.rh-pointer {
  position: fixed; z-index: 2147483646; width: 2.6vmin; height: 2.6vmin; translate: -50% -50%; border-radius: 50%;
  background: #f21d2f; box-shadow: 0 0 0 0.35vmin white, 0 0 2vmin 0.9vmin #f21d2f; pointer-events: none;
}
.rh-pointing, .rh-pointing canvas { cursor: none; }
.rh-dialog {
  box-sizing: border-box; padding: 0; border: 1px solid var(--faint); border-radius: 0.6em; text-align: left;
  background: var(--paper); color: var(--ink); font-size: max(14px, 2.3vmin); line-height: 1.3;
}
.rh-dialog::backdrop { background: #0009; }
.rh-dialog > header { display: flex; justify-content: space-between; align-items: center; padding: 0.7em 1em 0; }
.rh-dialog > header button, .rh-tiles > button { font: inherit; color: inherit; background: none; cursor: pointer; }
.rh-dialog > header button { border: 1px solid var(--faint); border-radius: 0.4em; padding: 0.25em 0.7em; }
.rh-dialog > dl { display: grid; grid-template-columns: auto auto; gap: 0.45em 1.5em; margin: 0; padding: 1em; font-size: 1em; }
.rh-dialog > dl > * { margin: 0; }
.rh-dialog > dl > dt { font-weight: 700; }
.rh-whole { width: 100%; height: 100%; max-width: none; max-height: none; border: 0; border-radius: 0; }
.rh-tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(max(200px, 18vw), 1fr)); gap: 0.9em; padding: 1em; }
.rh-tiles > button { min-width: 0; padding: 0; border: 0; outline: 0; text-align: left; }
.rh-tiles > button > span { display: block; margin-top: 0.4em; font-size: 0.8em; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.rh-thumbnail { position: relative; overflow: hidden; outline: 1px solid var(--faint); }
.rh-thumbnail > * { position: absolute; transform-origin: 0 0; scale: var(--scale); }
[aria-current="true"] > .rh-thumbnail { outline: 2px solid var(--ink); }
.rh-tiles > button:is(:hover, :focus) > .rh-thumbnail { outline: 4px solid var(--accent); }
`;

/** It sends "rh-tools" from the player's root when the blanking or the pointer changes. */
export class PresentingTools {
  /**
   * @param {Player} player
   * @param {AbortSignal} signal
   */
  constructor(player, signal) {
    this.player = player;
    this.cover = element("div", { class: "rh-blank", hidden: "" });
    this.dot = element("div", { class: "rh-pointer", hidden: "" });
    /** @type {number[] | null} where the pointer is, in fractions of the player */
    this.pointer = null;
    /** @type {HTMLDialogElement | null} */
    this.dialog = null;
    this.mouse = [0.5, 0.5];
    this.shownIndex = player.timeline.index;
    /** @type {Shortcut[]} */
    this.shortcuts = [
      { keys: [], name: "→  ↓  Page Down", does: "Next step" },
      { keys: [], name: "←  ↑  Page Up", does: "Previous step" },
      { keys: [], name: "Space", does: "Play or pause" },
      { keys: ["home"], name: "Home", does: "First slide", run: () => player.go(0, 1, "still") },
      {
        keys: ["end"],
        name: "End",
        does: "Last slide",
        run: () => player.go(Infinity, 1, "still"),
      },
      {
        keys: ["o"],
        name: "O",
        does: "All slides, to jump to one",
        run: () => this.toggleDialog("o"),
      },
      {
        keys: ["b", "."],
        name: "B  or  .",
        does: "Blank the screen",
        run: () => this.show(!this.isBlank, this.pointer),
      },
      {
        keys: ["l"],
        name: "L",
        does: "Laser pointer",
        run: () => this.show(this.isBlank, this.pointer ? null : this.mouse),
      },
      { keys: ["?", "h"], name: "?  or  H", does: "This list", run: () => this.toggleDialog("?") },
    ];
    this.addButton("Slides", "All slides (O)", () => this.toggleDialog("o"));
    this.addButton("Keys", "The list of keys (?)", () => this.toggleDialog("?"));

    const added = [element("style", {}, TOOL_STYLES), this.cover, this.dot];
    document.body.append(...added);
    signal.addEventListener("abort", () =>
      [...added, this.dialog].forEach((node) => node?.remove()),
    );
    window.addEventListener("keydown", (event) => this.onKey(event), { capture: true, signal });
    window.addEventListener("pointermove", (event) => this.onMove(event), { signal });
    this.cover.addEventListener("click", () => this.show(false, this.pointer));
    // Whatever hides the slides, the clicker brings them back.
    player.root.addEventListener("rh-change", () => {
      if (this.shownIndex === player.timeline.index) return;
      this.shownIndex = player.timeline.index;
      this.dialog?.close();
      if (this.isBlank) this.show(false, this.pointer);
    });
  }

  get isBlank() {
    return !this.cover.hidden;
  }

  /**
   * @param {string} face
   * @param {string} hint
   * @param {() => void} action
   */
  addButton(face, hint, action) {
    const node = this.player.transport.bar.appendChild(button(face, action));
    Object.assign(node, { className: "rh-tool", title: hint });
  }

  /**
   * @param {boolean} isBlank
   * @param {number[] | null} pointer
   */
  show(isBlank, pointer) {
    const { root } = this.player;
    const { left, top, width, height } = root.getBoundingClientRect();
    this.cover.hidden = !isBlank;
    this.pointer = pointer;
    this.dot.hidden = !pointer || pointer.some((share) => share < 0 || share > 1);
    if (pointer)
      Object.assign(this.dot.style, {
        left: `${left + pointer[0] * width}px`,
        top: `${top + pointer[1] * height}px`,
      });
    root.classList.toggle("rh-pointing", Boolean(pointer));
    root.dispatchEvent(new CustomEvent("rh-tools"));
  }

  /** @param {"o" | "?"} key */
  toggleDialog(key) {
    const wasOpen = this.dialog?.open && this.dialog.dataset.key === key;
    this.dialog?.close();
    if (wasOpen) return;
    const escape = this.player.options.standalone
      ? "Close what is open"
      : "Close what is open, or leave presenter mode";
    const keys = [...this.shortcuts.map(({ name, does }) => [name, does]), ["Escape", escape]];
    this.dialog = key === "o" ? openSlides(this.player) : openKeyList(this.player, keys);
    this.dialog.dataset.key = key;
  }

  /** @param {PointerEvent} event */
  onMove({ clientX, clientY }) {
    if (!this.player.options.presenter) return;
    const { left, top, width, height } = this.player.root.getBoundingClientRect();
    this.mouse = [(clientX - left) / width, (clientY - top) / height];
    if (this.pointer) this.show(this.isBlank, this.mouse);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { root, options } = this.player;
    const key = event.key?.toLowerCase();
    const isTaken =
      event.target instanceof Element &&
      event.target.closest(key?.length > 1 ? `${TAKES_LETTERS}, ${TAKES_HOME}` : TAKES_LETTERS);
    const isAvailable =
      options.presenter && root.clientWidth && !(event.altKey || event.ctrlKey || event.metaKey);
    let run =
      isAvailable && !isTaken
        ? this.shortcuts.find(({ keys }) => keys.includes(key))?.run
        : undefined;
    if (key === "escape" && this.dialog?.open) run = () => this.dialog?.close();
    else if (key === "escape" && (this.isBlank || this.pointer)) run = () => this.show(false, null);
    if (!run) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) run();
  }
}
