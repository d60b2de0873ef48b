// What a speaker has in Present: a blank screen, a pointer, all slides, questions, and the keys.
import { button, element } from "../dom.js";
import { openKeyList, openQuestions, openSlides } from "./dialogs.js";
import { OwnQuestions } from "./questions.js";
import { rest } from "./rest.js";
/** @import {Player} from "../player.js" */

/** @typedef {{keys: string[], name: string, does: string, run?: () => void}} Shortcut */

const TAKES_LETTERS =
  "textarea, select, [contenteditable=true], input:not([type=range], [type=checkbox], [type=radio])";
const TAKES_HOME = "input, [role=slider]";

/** It sends "rh-tools" from the player's root when its `state` changes. */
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
    this.questions = player.options.questions ?? new OwnQuestions(player);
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
    ];
    /**
     * Its key opens a dialog, or closes it again.
     * @type {(keys: string[], face: string, does: string, open: () => HTMLDialogElement) => void}
     */
    const offer = (keys, face, does, open) => {
      const run = () => {
        const wasOpen = this.dialog?.open && this.dialog.dataset.key === keys[0];
        this.dialog?.close();
        if (!wasOpen) (this.dialog = open()).dataset.key = keys[0];
      };
      this.add(face, { keys, name: keys.join("  or  ").toUpperCase(), does, run });
    };
    if (this.questions.titles.length)
      offer(["q"], "Questions", "The hard questions", () =>
        openQuestions(player, this.questions, (at) => this.showQuestion(at)),
      );
    offer(["o"], "Slides", "All slides, to jump to one", () => openSlides(player));
    offer(["?", "h"], "Keys", "The list of keys", () => openKeyList(player, this.shortcuts));

    const added = [this.cover, this.dot];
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

  /** What the other window must know, besides the player's own state. */
  state() {
    return { isBlank: this.isBlank, pointer: this.pointer, left: this.questions.left };
  }

  /** @param {ReturnType<PresentingTools["state"]>} state */
  restore({ isBlank, pointer, left }) {
    this.questions.left = left;
    this.show(isBlank, pointer);
  }

  /** Without a place, it goes back. @param {number} [place] */
  showQuestion(place) {
    const { player, questions } = this;
    player.seek(player.timeline.index, player.timeline.progress); // It must not play on unseen.
    if (place === undefined) questions.back();
    else questions.open(place);
    rest();
    this.show(false, this.pointer);
  }

  /**
   * A key with a button of its own.
   * @type {(face: string, shortcut: Required<Shortcut>) => void}
   */
  add(face, shortcut) {
    this.shortcuts.push(shortcut);
    const node = this.player.transport.bar.appendChild(button(face, shortcut.run));
    Object.assign(node, { className: "rh-tool", title: `${shortcut.does} (${shortcut.name})` });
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
    else if (key === "escape" && this.questions.left && isAvailable)
      run = () => this.showQuestion();
    if (!run) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) run();
  }
}
