// Many pairs of labs in one browser: the overview of one pair, and the count over all of them.

import { element, setWords } from "../../../../player/js/dom.js";
import { overviewSvg, redrawRounding } from "../../../../player/js/overview.js";
import { agrees, countAgreement } from "../maths/count.js";
import { DRAWS } from "../maths/runs.js";
import { spelledOut } from "./link.js";
import { asCount, asPercent, asTarget, byId, notice, obstacleNotice } from "./parts.js";
import { PAIRS, RunningCount } from "./running_count.js";
import { Sliders } from "./sliders.js";
import { summaryOf } from "./summary.js";

/**
 * @import { Carried, Reading } from "./link.js"
 * @import { Change } from "./parts.js"
 */

const COPIED_MS = 1500;

export class Explore {
  /**
   * @param {Carried} carried
   * @param {RunningCount["workers"]} workers
   * @param {Change} change
   */
  constructor(carried, workers, change) {
    this.workers = workers;
    this.carried = carried;
    this.sliders = new Sliders(carried, change);
    /** @type {RunningCount | undefined} */
    this.count = undefined;
    this.shownPair = 0;
    /** What the picture and the agreement were last drawn from. */
    this.drawn = { picture: "", L: 0, agreement: "" };
    this.dark = matchMedia("(prefers-color-scheme: dark)");
    this.dark.addEventListener("change", () => this.draw());
    addEventListener("resize", () => this.draw());

    this.tiles = Array.from({ length: PAIRS }, (_, pair) => {
      const tile = element("button", { type: "button" });
      tile.onclick = () => {
        change({ pair });
        byId("picture").scrollIntoView({ block: "nearest" });
      };
      return tile;
    });
    byId("tiles").append(...this.tiles);
    byId("copy-link").onclick = () => this.copyLink();
  }

  async copyLink() {
    if (!this.count) return;
    const link = new URL(`?${spelledOut(this.count.experiment)}&pair=${this.shownPair}`, location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      setWords(byId("copy-link"), "Copied ✓");
      setTimeout(() => setWords(byId("copy-link"), "Copy link"), COPIED_MS);
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP, as a classroom's is.
      prompt("Copy this link:", link);
    }
  }

  /** @param {Reading} reading */
  show(reading) {
    const { experiment, values } = reading;
    this.sliders.show(reading);
    this.shownPair = Math.min(values.pair ?? 0, PAIRS - 1);
    if (experiment && this.count?.differsOnlyInL(experiment)) {
      this.count.experiment = experiment;
    } else {
      this.stop();
      this.count = experiment && new RunningCount(experiment, this.workers, (share) => this.draw(share));
      this.drawn = { picture: "", L: 0, agreement: "" };
      for (const id of ["agreement", "error"]) setWords(byId(id), experiment ? "…" : "–");
      for (const id of ["interval", "error-words"]) setWords(byId(id), "");
    }
    // Nothing above the controls changes its height, or a slider would move under the finger.
    if (!experiment) {
      byId("picture").replaceChildren(obstacleNotice(reading, this.carried.app));
      byId("plan").replaceChildren(notice(`${reading.obstacle}`));
      setWords(byId("pair-name"), "Not on this page");
    }
    byId("copy-link").hidden = !experiment;
    byId("explore").classList.toggle("cannot-run", !experiment);
    this.count?.carryOn();
    this.draw();
  }

  stop() {
    this.count?.stop();
  }

  /** @param {number} share of the pair in hand */
  draw(share = 0) {
    const { count } = this;
    if (!count || byId("explore").hidden) return;
    const { batches, batchSize, d, k } = count.experiment;
    const pairs = count.pairs.length;
    byId("explore").dataset.counted = String(pairs);
    byId("explore").dataset.tested = String(count.tests.length);
    setWords(byId("plan"),
      `Each lab uses ${asCount(batches * batchSize)} points, in ${asCount(batches)} ` +
      `${batches === 1 ? "batch" : "batches"} of ${asCount(batchSize)}, and keeps k = ${k} of its model’s ${d} numbers.`);
    setWords(byId("projection-note"), k < d ? `Projecting shortens it from ${d} to ${k}.` : "With so few, projecting only mixes them.");
    setWords(byId("counted"),
      pairs < PAIRS
        ? `Counting pair ${pairs + 1} of ${PAIRS}${share ? ` (${Math.round(100 * share)}%)` : ""}…`
        : `✗ marks different models, under one shared seed. The figures on top count ${DRAWS} seeds for each of these ${PAIRS} pairs.`);
    this.drawPicture(count);
    this.drawAgreement(count);
    drawError(count);
  }

  /** @param {RunningCount} count */
  drawPicture({ experiment, pairs }) {
    const { shownPair } = this;
    const picture = byId("picture");
    const theme = this.dark.matches ? "dark" : "light";
    const isReady = shownPair < pairs.length;
    const key = [isReady, shownPair, theme, innerWidth].join();
    const isSamePair = key === this.drawn.picture;
    if (isSamePair && experiment.L === this.drawn.L) return;
    Object.assign(this.drawn, { picture: key, L: experiment.L });
    setWords(byId("pair-name"), `Pair ${shownPair + 1}, step by step`);
    if (!isReady) return picture.replaceChildren(element("p", {}, "Training both labs…"));
    const { clientWidth: width, clientHeight: height } = picture;
    const sheet = { width, height, em: width < 500 ? 13 : 15, colours: this.carried.palette[theme] };
    const summary = summaryOf(experiment, pairs[shownPair], shownPair);
    if (isSamePair) redrawRounding(picture.children[0], summary, sheet);
    else picture.replaceChildren(overviewSvg(summary, sheet));
  }

  /** @param {RunningCount} count */
  drawAgreement({ experiment: { L }, pairs }) {
    const key = [pairs.length, L, this.shownPair].join();
    if (key === this.drawn.agreement) return;
    this.drawn.agreement = key;
    this.tiles.forEach((tile, index) => {
      const state = index < pairs.length ? (agrees(pairs[index].draws[0], L) ? "identical" : "different") : "waiting";
      tile.setAttribute("aria-pressed", String(index === this.shownPair));
      if (tile.className === state) return;
      Object.assign(tile, { className: state, disabled: state === "waiting", ariaLabel: `Pair ${index + 1}: ${state}` });
      setWords(tile, { identical: "✓", different: "✗", waiting: "" }[state]);
    });
    if (!pairs.length) return;
    const { agreement, interval } = countAgreement(pairs.map((pair) => pair.draws), L);
    const [low, high] = interval.map((end) => (100 * end).toFixed(1));
    setWords(byId("agreement"), asPercent(agreement));
    setWords(byId("interval"), `95% interval: ${low}–${high}%`);
  }
}

/** @param {RunningCount} count */
function drawError({ tests, experiment: { eps } }) {
  // For a moment after L moves, the last figure stays, faintly.
  byId("error-card").classList.toggle("is-stale", !tests.length);
  if (!tests.length) return;
  const mean = (/** @type {"error" | "withinEps"} */ part) => tests.reduce((sum, test) => sum + test[part], 0) / tests.length;
  setWords(byId("error"), asPercent(mean("error")));
  setWords(byId("error-words"), `${asPercent(mean("withinEps"))} of models within ${asTarget(eps)}`);
}
