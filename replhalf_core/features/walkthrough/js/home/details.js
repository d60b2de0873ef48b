// One click away: the plan, how it was counted, every pair, and the code that repeats this run.
import { button, element, setWords } from "../../../../player/js/dom.js";
import { closeMenus, menu, menuPart } from "../../../../ui/js/menu.js";
/** @import {Values} from "../../../../ui/js/address.js" */
/** @import {Shown} from "./home.js" */

/** @type {(node: Element, texts: string[], tag: "p" | "pre") => void} */
function showTexts(node, texts, tag) {
  if (node.children.length !== texts.length) node.replaceChildren(...texts.map(() => element(tag)));
  texts.forEach((words, i) => setWords(node.children[i], words));
}

export class Details {
  /** @param {(changes: Values, step?: string) => void} change */
  constructor(change) {
    this.change = change;
    this.words = element("div");
    this.code = element("div");
    this.fingerprints = element("pre");
    this.tiles = element("div", {
      class: "rh-pairs",
      role: "group",
      "aria-label": "Pairs of labs",
    });
    const labs = menuPart("Fingerprints of the first two models", this.fingerprints);
    this.codePart = menuPart(
      "Code",
      element("p", {}, "Both print the fingerprints of labs A and B."),
      this.code,
    );
    this.node = menu("Details", labs, this.words, this.tiles, this.codePart);
  }

  /** @param {Shown} shown */
  show({ run, count }) {
    showTexts(this.words, [...run.details, ...(count?.method ?? [])], "p");
    showTexts(this.code, run.code ?? [], "pre");
    this.codePart.hidden = !run.code?.length;
    const tiles = count?.tiles ?? [];
    // A tile that stays keeps the focus.
    while (this.tiles.children.length > tiles.length) this.tiles.lastChild?.remove();
    tiles.forEach((agrees, pair) => {
      const tile = this.tiles.children[pair] ?? this.addTile(pair);
      setWords(tile, agrees ? "=" : "≠");
      tile.className = agrees ? "" : "rh-parted";
      const outcome = agrees ? "the same model" : "different models";
      tile.setAttribute("aria-label", `Pair ${pair}: ${outcome}`);
      tile.setAttribute("aria-pressed", `${pair === run.pair}`);
    });
  }

  /** Those on screen, which a drag may have changed. @param {string[]} fingerprints */
  showLabs([first = "", second = ""]) {
    setWords(this.fingerprints, `A: ${first}\nB: ${second}`);
  }

  /** A pair that parted opens where it did. @param {number} pair */
  addTile(pair) {
    const tile = button("", () => {
      closeMenus();
      this.change({ pair: `${pair}` }, tile.className ? "snap" : "");
    });
    return this.tiles.appendChild(tile);
  }
}
