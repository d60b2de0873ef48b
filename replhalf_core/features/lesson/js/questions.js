// The hard questions, for a page whose own slides do not hold them. A question takes the page's
// place, and the page is only hidden, so it comes back exactly as it was.
import { all, element } from "../../../player/js/dom.js";
import { Player } from "../../../player/js/player.js";
import { deckOf } from "./article.js";
/** @import {Address} from "../../../ui/js/address.js" */
/** @import {Source} from "../../../ui/js/follow.js" */

const CHAPTER = "chapter=9";

export class PageQuestions {
  /**
   * @param {Address} address
   * @param {string[]} titles
   * @param {() => Promise<unknown>} load gives their deck. It is called when Present begins.
   */
  constructor(address, titles, load) {
    this.titles = titles;
    /** @type {Promise<unknown> | undefined} */
    this.ready = undefined;
    /** @type {Player | null} */
    this.player = null;
    /** @type {HTMLElement | null} */
    this.left = null;
    address.listen(() => {
      if (address.values.present !== "on") return this.back();
      this.ready ??= load().then((deck) => (this.deck = deck));
      this.ready.catch(() => {}); // The list says why, to whoever asks for a question.
    });
  }

  /** @param {number} place */
  open(place) {
    if (!this.player) {
      const page = all(document.body, ".rh-home, .rh-learn")[0];
      const shown = all(page, ".rh-player").find((each) => each.clientWidth);
      const holder = element("div", { class: "rh-hard-question" });
      page.after(holder);
      (this.left = page).style.display = "none";
      this.player = new Player(holder, this.deck, {
        height: "calc(100dvh - 0.9rem)",
        theme: shown?.dataset.theme === "dark" ? "dark" : "light",
        presenter: true,
        questions: this,
      });
    }
    this.player.seek(place, 1);
  }

  back() {
    this.player?.root.parentElement?.remove();
    this.player?.destroy();
    this.left?.style.removeProperty("display");
    this.player = this.left = null;
  }
}

/** @type {(address: Address, titles: string[], lesson: Source) => PageQuestions} */
export function questionsFrom(address, titles, lesson) {
  /** @type {(resolve: (deck: unknown) => void, reject: (cause: string) => void) => void} */
  const ask = (resolve, reject) => {
    const stop = lesson.follow(CHAPTER, ({ parts, cause }) => {
      if (cause) reject(cause);
      if (!parts.questions) return;
      stop();
      resolve(deckOf(Object.assign(element("div"), { innerHTML: parts.questions })));
    });
    address.signal.addEventListener("abort", stop);
  };
  return new PageQuestions(address, titles, () => new Promise(ask));
}
