// Many labs in one browser: the walkthrough's scene, drawn from this phone's own runs and counts.

import { element, setWords } from "../../../../player/js/dom.js";
import { mountPlayer } from "../../../../player/js/player.js";
import { sceneDeck } from "../../../walkthrough/js/deck.js";
import { DRAWS, TESTED_DRAWS } from "../maths/count.js";
import { Controls } from "./controls.js";
import { isPromised, spelledOut, UNALTERED } from "./link.js";
import { asCount, byId, notice, obstacleNotice } from "./parts.js";
import { sceneRecord } from "./record.js";
import { PAIRS, Study } from "./study.js";

/**
 * @import { Player } from "../../../../player/js/player.js"
 * @import { SceneRecord } from "../../../walkthrough/js/record.js"
 * @import { Experiment } from "../maths/runs.js"
 * @import { Address } from "./address.js"
 * @import { Background } from "./background.js"
 * @import { Carried, Reading } from "./link.js"
 */

const COPIED_MS = 1500;
// Pairs can come faster than anyone reads, and each drawing takes time from them.
const REDRAW_MS = 100;

export class Explore {
  /**
   * @param {Carried} carried
   * @param {Background} background
   * @param {Address} address
   */
  constructor(carried, background, address) {
    this.carried = carried;
    this.background = background;
    this.address = address;
    this.controls = new Controls(carried, (values) => address.change(values));
    /** @type {Experiment | undefined} */
    this.experiment = undefined;
    this.pair = 0;
    /** @type {Study[]} the one that is shown and, if that breaks a promise, the whole algorithm's */
    this.studies = [];
    /** @type {{runs: Parameters<typeof sceneRecord>[0], record: SceneRecord} | undefined} */
    this.drawn = undefined;
    /** @type {Player | undefined} */
    this.player = undefined;
    this.timer = 0;

    this.tiles = Array.from({ length: PAIRS }, (_, pair) => {
      const tile = element("button", { type: "button" });
      tile.onclick = () => {
        address.change({ pair, stage: "rounding", step: "snap" });
        byId("scene").scrollIntoView({ block: "nearest" });
      };
      return tile;
    });
    byId("tiles").append(...this.tiles);
    byId("copy-link").onclick = () => this.copyLink();
    byId("scene").addEventListener("rh-scene-choice", (event) =>
      this.keepChoice(/** @type {CustomEvent} */ (event).detail),
    );
    byId("scene").addEventListener("rh-change", () => this.keepStep());
  }

  /** @param {{batches: number, value: number}} choice */
  keepChoice({ batches, value }) {
    if (batches !== this.experiment?.batches) this.address.note({ batches, samples: null });
    this.address.change(value === this.experiment?.L ? {} : { L: value });
  }

  keepStep() {
    if (!this.player) return;
    const { index, stop } = this.player.timeline;
    if (index || this.address.query.has("stage"))
      this.address.note({ stage: stop.stage.id, step: stop.step.id });
  }

  async copyLink() {
    if (!this.experiment) return;
    const link = new URL(`?${spelledOut(this.experiment, this.address.query)}`, location.href).href;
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
    const { experiment, planned, values } = reading;
    this.experiment = experiment;
    this.pair = Math.min(values.pair ?? 0, PAIRS - 1);
    this.controls.show(reading);
    byId("explore").classList.toggle("cannot-run", !experiment);
    byId("copy-link").hidden = !experiment;
    if (!experiment) {
      this.stop();
      byId("waiting").replaceChildren(obstacleNotice(reading, this.carried.app));
      byId("plan").replaceChildren(notice(`${reading.obstacle}`));
      return;
    }
    const { batches, batchSize, d, k } = experiment;
    setWords(
      byId("plan"),
      `Each lab uses ${asCount(batches * batchSize)} points. The plan has ${asCount(batches)} ` +
        `${batches === 1 ? "batch" : "batches"} of ${asCount(batchSize)}, and keeps k = ${k} of a model’s ${d} numbers.`,
    );

    const plan = planned?.[1] === batchSize && planned[2] === k ? planned : undefined;
    const wanted = isPromised(experiment)
      ? [experiment]
      : [experiment, { ...experiment, ...UNALTERED, turn: experiment.turn }];
    this.studies = wanted.map(
      (each) =>
        this.studies.find((study) => study.covers(each)) ??
        new Study(each, plan, this.carried.reach),
    );
    const [study] = this.studies;
    study.showPair(experiment, this.pair);
    const passes = [0, 1].flatMap((pass) => [
      study.averages[pass],
      ...this.studies.flatMap(({ passes }) => passes[pass]?.pairs ?? []),
    ]);
    this.background.work(
      [study.opening, ...passes].filter((task) => task !== undefined),
      () => {
        this.timer ||= setTimeout(() => this.draw(), REDRAW_MS);
      },
    );
    this.draw();
  }

  stop() {
    this.background.stop();
    clearTimeout(this.timer);
    this.player?.destroy();
    [this.timer, this.player, this.drawn] = [0, undefined, undefined];
  }

  draw() {
    clearTimeout(this.timer);
    this.timer = 0;
    const {
      experiment,
      pair,
      studies: [study, whole],
    } = this;
    if (!experiment) return;
    const pairs = study.pairsAt(experiment);
    this.drawTiles(pairs.map((count) => count?.agree));

    const isSamePair = this.drawn?.runs.study === study && this.drawn.runs.pair === pair;
    const opening = study.opening?.result ?? (isSamePair ? this.drawn?.runs.opening : undefined);
    const averages = study.averages.findLast(({ result }) => result)?.result;
    const isReady =
      opening && averages && averages[0].length > study.sizes.indexOf(experiment.batches);
    const share = study.averages.find(({ result }) => !result)?.share;
    byId("scene").classList.toggle("is-stale", !isReady);
    setWords(
      byId("waiting"),
      isReady ? "" : `Training ${study.labs} labs${share ? ` (${Math.round(100 * share)}%)` : ""}…`,
    );
    if (!isReady) return;

    const runs = { experiment, pair, study, opening, averages };
    const isDrawn = Object.entries(runs).every(
      ([name, part]) => part === /** @type {any} */ (this.drawn?.runs)?.[name],
    );
    if (!this.drawn || !isDrawn) this.drawn = { runs, record: sceneRecord(runs) };
    const counting = this.studies.some((each) => each.pairsAt(experiment).includes(undefined));
    const record = {
      ...this.drawn.record,
      counts: study.counts(),
      wholeCounts: whole?.counts(),
      counting,
    };
    this.mount(record, !isSamePair);
  }

  /**
   * @param {SceneRecord} record
   * @param {boolean} isNew whether to go to the step that the address names
   */
  mount(record, isNew) {
    const [stage, step] = ["stage", "step"].map((name) => this.address.query.get(name) ?? "");
    const options = { height: "100%", explore: true, autoplay: !stage, ems: [66, 34] };
    const player = (this.player = mountPlayer(
      byId("stage"),
      sceneDeck(record, this.carried.palette),
      { ...options, theme: "system" },
    ));
    const index = step ? player.timeline.indexOf(stage, step) : player.timeline.firstOf(stage);
    if (index >= 0 && (isNew || index !== player.timeline.index)) player.seek(index, 1);
  }

  /** @param {(boolean | undefined)[]} agreed */
  drawTiles(agreed) {
    this.tiles.forEach((tile, pair) => {
      const state =
        agreed[pair] === undefined ? "waiting" : agreed[pair] ? "identical" : "different";
      tile.setAttribute("aria-pressed", String(pair === this.pair));
      if (tile.className === state) return;
      Object.assign(tile, {
        className: state,
        disabled: state === "waiting",
        ariaLabel: `Pair ${pair + 1}: ${state}`,
      });
      setWords(tile, { identical: "✓", different: "✗", waiting: "" }[state]);
    });
    const seeds =
      this.experiment?.without === "randomness"
        ? "With no randomness, each pair is tried once."
        : `The agreement counts ${DRAWS} seeds for each pair, and the error ${TESTED_DRAWS} of them.`;
    setWords(
      byId("counted"),
      `✗ marks a pair whose models differ under the seed that is shown. ${seeds}`,
    );
  }
}
