// Brings to life the figures of the article that pictures/article.py wrote. A figure has a player
// only while it is near the window, and article.css decides which figures there are: one under each
// step, or on a wide screen one beside each part, which shows the step that is being read.
import { all } from "../../../player/js/dom.js";
import { Player } from "../../../player/js/player.js";
import "../../widgets.js";
import "./article.css";
/** @import {Options} from "../../../player/js/types.js" */

// In heights of the window: where the reader looks, and how far off a figure is still near.
const READING_LINE = 0.5;
const NEAR = 1.5;

/** @param {HTMLElement[]} steps */
const lastBegun = (steps) =>
  steps.findLast((step) => step.getBoundingClientRect().top < READING_LINE * innerHeight);

/** @param {HTMLElement} slot */
function isNear(slot) {
  const { top, bottom, width } = slot.getBoundingClientRect();
  return width > 1 && bottom > -NEAR * innerHeight && top < (1 + NEAR) * innerHeight;
}

/** @type {WeakMap<Element, any>} */
const parsed = new WeakMap();

/** @param {Element | null} script */
function json(script) {
  if (script && !parsed.has(script)) parsed.set(script, JSON.parse(script.textContent));
  return script && parsed.get(script);
}

/** A part's steps as slides. @param {Element} part */
export function deckOf(part) {
  const deck = json(part.querySelector(".rh-deck"));
  const root = part.closest(".rh-article") ?? part;
  const record = (/** @type {string} */ key) => json(root.querySelector(`#${key}`));
  return { ...deck, widgets: deck.widgets.map(record) };
}

export class Article {
  /**
   * @param {HTMLElement} root the .rh-article. More parts may be put in it later.
   * @param {Options["theme"]} theme
   * @param {(step: HTMLElement | undefined) => void} [onRead] told when another step is being read
   */
  constructor(root, theme, onRead) {
    this.root = root;
    this.theme = theme;
    this.onRead = onRead;
    /** @type {Map<HTMLElement, Player>} by the element that holds each */
    this.players = new Map();
    /** @type {HTMLElement | undefined} */
    this.reading = undefined;
    this.lifetime = new AbortController();
    // Captured, because in the app it is not the window that scrolls.
    for (const type of ["scroll", "resize"])
      addEventListener(type, () => this.look(), { capture: true, signal: this.lifetime.signal });
    root.classList.add("rh-live");
  }

  /** The step or the part that the address names, if it is here. */
  linked() {
    const query = new URLSearchParams(location.search);
    const [stage, step, chapter] = ["stage", "step", "chapter"].map((name) => query.get(name));
    const parts = all(this.root, ".rh-part");
    return (
      all(this.root, ".rh-step").find(({ dataset }) =>
        dataset.links?.split(" ").includes(`${stage}/${step}`),
      ) ??
      parts.find(({ id }) => id === stage) ??
      parts.find(({ dataset }) => dataset.chapter === chapter)
    );
  }

  look() {
    for (const part of all(this.root, ".rh-part")) {
      const steps = all(part, ".rh-step");
      steps.forEach((step, index) => {
        for (const slot of all(step, ".rh-drawn")) this.show(slot, part, index);
      });
      const read = steps.indexOf(lastBegun(steps) ?? steps[0]);
      for (const slot of all(part, ".rh-beside")) this.show(slot, part, read);
    }
    const reading = lastBegun(all(this.root, ".rh-step"));
    if (reading === this.reading) return;
    this.reading = reading;
    this.onRead?.(reading);
  }

  /** @type {(slot: HTMLElement, part: HTMLElement, index: number) => void} */
  show(slot, part, index) {
    const player = this.players.get(slot);
    if (!isNear(slot)) {
      player?.destroy();
      this.players.delete(slot);
    } else if (!player) {
      const deck = deckOf(part);
      const wordless = { caption: "", prose: [], formula: "" };
      deck.steps = deck.steps.map((/** @type {object} */ step) => ({ ...step, ...wordless }));
      const options = { height: "100%", theme: this.theme, keys: false, ems: [44, 26] };
      const started = new Player(slot, deck, options);
      started.seek(index, 1);
      this.players.set(slot, started);
    } else if (index !== player.timeline.index) {
      const isNext = index === player.timeline.index + 1;
      player.go(index, isNext ? 0 : 1, isNext ? "step" : "still");
    }
  }

  destroy() {
    this.lifetime.abort();
    for (const player of this.players.values()) player.destroy();
  }
}
