// Beside the picture: other data, another seed, and how the runs so far have ended.
import { button, element, setWords } from "../../../../player/js/dom.js";
import { percent } from "../words.js";
import "./again.css";
import THUMBNAILS from "./thumbnails.json";
/** @import {Address, Row} from "../../../../ui/js/address.js" */
/** @import {Home} from "./home.js" */

const MOST_MARKS = 10;
/** These pick one run of a problem. */
const DRAWS = ["seed", "data-seed", "pair"];

/** Each class of a data set, as dots. tests/features/walkthrough/test_thumbnails.py draws them. */
function thumbnails(/** @type {Address} */ address) {
  const { choices } = /** @type {Row} */ (address.rows.get("data"));
  return (choices ?? []).map(([data, words]) => {
    const node = button(words, () => address.change({ data }), words);
    const [negative, positive] = Object(THUMBNAILS)[data] ?? [];
    if (negative)
      node.innerHTML = `<svg viewBox="-2 -2 31 31"><path d="${negative}"/><path d="${positive}"/></svg>`;
    address.listen(() => {
      node.hidden = !address.offers("data", data);
      node.setAttribute("aria-current", `${address.values.data === data}`);
    });
    return node;
  });
}

export class Again {
  /** @param {Home} home */
  constructor(home) {
    this.home = home;
    this.problem = "";
    /** @type {Map<string, {labs: number, isOne: boolean}>} */
    this.runs = new Map();
    /** @type {(face: string, name: string, title: string) => HTMLElement} */
    const next = (face, name, title) => {
      const change = () => home.change({ [name]: `${(+home.address.values[name] + 1) % 2 ** 32}` });
      return Object.assign(button(face, change), { title });
    };
    this.marks = element("div", { class: "rh-marks", "aria-hidden": "true" });
    this.tally = element("p");
    this.rate = element("p");
    this.node = element(
      "div",
      { class: "rh-again rh-on-request" },
      next("New data", "data-seed", "Every lab draws a new sample."),
      next("New seed", "seed", "The labs share another random seed."),
      element("div", { class: "rh-tally" }, this.marks, this.tally, this.rate),
      element("div", { role: "group", "aria-label": "Data" }, ...thumbnails(home.address)),
    );
  }

  /** Notes how the run on screen ended. */
  count() {
    const { scene, shownQuery } = this.home;
    if (!scene?.situation.isReady) return;
    const { record, situation } = scene;
    const { batches, value, shift } = situation.choices;
    if (shift || batches !== record.batches || value !== record.rounding.value) return;
    const ignored = [...DRAWS, "pairs"];
    const problem = `${[...shownQuery].filter(([name]) => !ignored.includes(name))}`;
    if (problem !== this.problem) this.runs.clear();
    this.problem = problem;
    const run = `${DRAWS.map((name) => shownQuery.get(name))}`;
    const labs = situation.outcomes.length;
    if (labs < (this.runs.get(run)?.labs ?? 0)) return;
    this.runs.set(run, { labs, isOne: situation.different === 1 });
    this.show(situation.counted(record).rate);
  }

  /** @param {{labs: number, seeds: number, together: number}} [rate] of the samples on screen */
  show(rate) {
    // A run starts with two labs, and counts only once the others have joined them.
    const labs = Math.max(...[...this.runs.values()].map((run) => run.labs));
    const runs = [...this.runs.values()].filter((run) => run.labs === labs);
    const mark = (/** @type {{isOne: boolean}} */ { isOne }) =>
      element("b", { "data-one": `${isOne}` }, isOne ? "=" : "≠");
    this.marks.replaceChildren(...runs.slice(-MOST_MARKS).map(mark));
    const share = `${runs.filter((run) => run.isOne).length} of ${runs.length}`;
    const who = labs === 2 ? "Both" : `All ${labs}`;
    setWords(this.tally, `${who} agreed in ${share} run${runs.length === 1 ? "" : "s"}.`);
    const expected = rate?.labs === labs && percent(rate.together / rate.seeds);
    setWords(this.rate, expected ? `Over many seeds: ${expected}.` : "");
  }
}
