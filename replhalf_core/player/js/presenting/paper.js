// The whole talk as pages, one for each step: for the browser's Print, for PDF and for PowerPoint.
import { element, parsed } from "../dom.js";
import { Copier } from "./copies.js";
/** @import {Player} from "../player.js" */

// As @page in talk.css.
const PAGE_WIDTH = 1280;
const PAGE_HEIGHT = 720;

/**
 * Notes without markup. A formula that has more than one row is given as it was typed.
 * @param {string} html
 */
function plainNotes(html) {
  const notes = parsed(html);
  for (const formula of notes.querySelectorAll(".katex")) {
    const hasRows = formula.querySelector(
      "msup, msub, msubsup, mfrac, mover, munder, munderover, msqrt, mroot, mtable",
    );
    formula.replaceWith(
      formula.querySelector(hasRows ? "annotation" : "semantics > *")?.textContent ?? "",
    );
  }
  const paragraphs = [...notes.children].flatMap((node) =>
    node.matches("ul, ol") ? [...node.children] : [node],
  );
  return paragraphs.map((node) => node.textContent?.replace(/\s+/g, " ").trim()).join("\n");
}

export class Paper {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.node = document.body.appendChild(element("div", { class: "rh-pages" }));
    // Printing does not wait for an image, so each is loaded beforehand and held.
    this.loaded = player.timeline.stops
      .filter(({ step }) => step.html.includes("<img"))
      .map(({ step }) => parsed(step.html));
    // Nor for a font, without which a formula would be measured wrongly and left blank.
    this.ready = Promise.allSettled([...document.fonts].map((font) => font.load()));
    window.addEventListener("beforeprint", () => this.node.hasChildNodes() || this.layOut());
    window.addEventListener("afterprint", () => this.node.replaceChildren());
  }

  /** Draws every page, and returns each one's title and notes. */
  layOut() {
    const { stops } = this.player.timeline;
    const copier = new Copier(this.player, PAGE_WIDTH, PAGE_HEIGHT);
    this.node.replaceChildren(...stops.map((_, index) => copier.vector(index)));
    copier.remove();
    return stops.map(({ stage, step }) => ({ title: stage.title, notes: plainNotes(step.notes) }));
  }
}
