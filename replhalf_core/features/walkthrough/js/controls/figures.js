// The measured agreement and error at the setting on screen.
import { element, setWords } from "../../../../player/js/dom.js";
import { cellName } from "../record.js";
import { exactPercent, percent } from "../words.js";
/** @import {SceneRecord} from "../record.js" */
/** @import {Choices} from "../situation.js" */

class Figure {
  /** @param {string} name */
  constructor(name) {
    this.value = element("b");
    this.words = element("span");
    this.note = element("small");
    this.node = element("p", { "data-figure": name }, this.value, this.words, this.note);
  }

  /** @type {(value: string, words: string, note: string, isMet?: boolean | null) => void} */
  show(value, words, note, isMet = null) {
    setWords(this.value, value);
    setWords(this.words, words);
    setWords(this.note, `${isMet === null ? "" : isMet ? "✓ " : "✗ "}${note}`);
    this.node.dataset.met = `${isMet ?? ""}`;
  }
}

/** A target is ticked or crossed only once the count has decided. */
const IS_MET = { kept: true, missed: false, undecided: null };

/** An interval that reaches further than this says nothing that "too few" does not. */
const WIDEST_STATED = 0.15;

export class Figures {
  constructor() {
    this.agreement = new Figure("agreement");
    this.error = new Figure("error");
    this.node = element(
      "div",
      { class: "rh-measured", role: "status", "aria-label": "Agreement" },
      this.agreement.node,
      this.error.node,
    );
  }

  /** @type {(record: SceneRecord, choices: Choices) => void} */
  show(record, { batches, value, shift }) {
    const name = cellName(batches, value);
    const [count, whole] = [record.counts[name], record.wholeCounts?.[name]];
    const halfWidth = count
      ? Math.max(count.agreement - count.low, count.high - count.agreement)
      : 1;
    const verdicts = count?.verdicts ?? [];
    const state = {
      pairs: count?.pairs ?? 0,
      halfWidth: halfWidth.toFixed(4),
      counting: Boolean(record.counting),
      cell: name,
    };
    Object.assign(this.node.dataset, state, { verdicts: verdicts.join(" ") });
    // A screen reader waits for the end of a count.
    this.node.setAttribute("aria-busy", `${state.counting}`);
    this.node.hidden = !count && !record.counting && !Object.keys(record.counts).length;
    if (!count || shift) {
      this.agreement.show(
        "…",
        "agreement",
        shift
          ? "A grid moved by hand is not counted"
          : record.counting
            ? "counting"
            : "not counted here",
      );
      return this.error.show("…", "error", "");
    }
    const isRough = halfWidth > WIDEST_STATED;
    const interval =
      record.isDealt || isRough ? "" : `give or take ${(100 * halfWidth).toFixed(1)}; `;
    const sureness = record.isDealt
      ? "deals of one table, not independent"
      : `measured on ${isRough ? "too few runs" : "fresh data"}`;
    const beside = whole ? `${record.without ? "whole algorithm" : "as planned"}: ` : "";
    const target = whole
      ? `${beside}${percent(whole.agreement)}`
      : `target ${exactPercent(record.target)}`;
    this.agreement.show(
      percent(count.agreement, 1),
      "of the time, two labs get the same model",
      `${interval}${target}\n${sureness}`,
      IS_MET[verdicts[0] ?? "undecided"],
    );
    const within = whole
      ? `${beside}${percent(whole.error, 1)}`
      : `${percent(count.within)} of labs stay under ${exactPercent(record.errorTarget)}`;
    this.error.show(
      percent(count.error, 1),
      "mean error over all runs",
      within,
      IS_MET[verdicts[1] ?? "undecided"],
    );
  }
}
