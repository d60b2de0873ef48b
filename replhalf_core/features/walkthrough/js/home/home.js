// The scene on a page of the app: it follows a job, and sends the visitor's changes to the server.
import { button, element, setWords } from "../../../../player/js/dom.js";
import { mountPlayer } from "../../../../player/js/player.js";
import { follow, waitingWords } from "../../../../ui/assets/follow.js";
import { sceneDeck } from "../deck.js";
import { STEPS } from "../storyboard.js";
import { ProblemControls } from "./problem.js";
import { Tools } from "./tools.js";
/** @import {Player} from "../../../../player/js/player.js" */
/** @import {Update} from "../../../../ui/assets/follow.js" */
/** @import {Count, SceneRecord} from "../record.js" */
/** @import {Scene} from "../scene.js" */

/** @typedef {Record<string, string>} Changes settings, spelled as in a link */
/** @typedef {{words: string, button?: string, changes?: Changes}} Notice */

/**
 * What the page's script says.
 * @typedef {object} Page
 * @property {string} address of its job; empty once the visitor has stopped that
 * @property {string} problem equal for settings that differ only in their place on the map
 * @property {any} palette
 * @property {string[]} notices
 * @property {boolean} [onlyMap]
 * @property {boolean} [presenting]
 * @property {Changes} settings
 * @property {Record<string, {label: string, help: string, low: number, high: number}>} limits
 * @property {number} received the last change that it has applied
 */

export class Home {
  /**
   * @param {HTMLElement} parent
   * @param {Page} page
   */
  constructor(parent, page) {
    this.page = page;
    /** @type {(changes: [number, Changes][]) => void} */
    this.report = () => {};
    /** @type {[number, Changes][]} changes that the server has yet to acknowledge */
    this.pending = [];
    /** @type {{address: string, stop: () => void, isNew: boolean} | null} */
    this.following = null;
    /** @type {Player | null} */
    this.player = null;
    /** @type {{problem: string, run: any, record: SceneRecord} | null} what the picture is of */
    this.shown = null;
    /** @type {Update["parts"]} */
    this.parts = {};
    /** @type {string | null} why the job failed */
    this.cause = null;
    this.opensAt = "";
    this.listedNotices = "";

    const change = (/** @type {Changes} */ changes) => this.change(changes);
    this.problem = page.onlyMap ? null : new ProblemControls(change);
    this.tools = page.onlyMap
      ? null
      : new Tools(change, (pair, agrees) => {
          this.opensAt = agrees ? "" : "snap";
          this.change({ pair: `${pair}` });
        });
    this.notices = element("div", { class: "rh-notices" });
    this.waiting = element("p", { class: "rh-waiting", "aria-live": "polite" }, "Starting");
    this.blank = element(
      "div",
      { class: "rh-blank" },
      element("div", { class: "rh-settings-row" }, ...(this.problem?.sliders ?? [])),
    );
    this.holder = element("div", { class: "rh-holder" }, this.blank);
    this.node = parent.appendChild(
      element("div", { class: "rh-home" }, this.notices, this.holder, this.waiting),
    );
    this.listeners = new AbortController();
    document.addEventListener(
      "pointerdown",
      ({ target }) => this.tools?.closeAround(/** @type {Element} */ (target)),
      this.listeners,
    );
    this.node.addEventListener("rh-change", () => this.showSwitches());
    this.node.addEventListener(
      "rh-scene-choice",
      (event) => this.tools && this.keep(/** @type {CustomEvent} */ (event).detail),
    );
    const stage = new URLSearchParams(location.search).get("stage");
    const isKnown =
      !stage || page.onlyMap || STEPS.some(({ formerly }) => formerly.includes(`${stage}/1`));
    this.linkProblem = isKnown
      ? ""
      : `A value in this link was not used: stage is "${stage.slice(0, 40)}". Use one of ${[...new Set(STEPS.map((step) => step.stage))].join(", ")}.`;
  }

  get scene() {
    return /** @type {Scene | undefined} */ (/** @type {unknown} */ (this.player?.live?.widget));
  }

  /** @param {Page} page */
  receive(page) {
    this.page = page;
    this.pending = this.pending.filter(([serial]) => serial > page.received);
    if (this.pending.length) return;
    this.problem?.show(page, this.shown?.run.measured);
    this.showSwitches();
    if (this.player) this.mount();
    if (this.following?.address === page.address) return this.showNotices();
    this.following?.stop();
    if (!page.address) return this.showStopped();
    this.following = {
      address: page.address,
      isNew: true,
      stop: follow(page.address, (update) => this.hear(update)),
    };
    [this.parts, this.cause] = [{}, null];
    if (this.shown?.problem !== page.problem) this.markStale();
    this.showNotices();
  }

  showStopped() {
    this.following = null;
    setWords(this.waiting, this.shown ? "" : "Stopped before the map was drawn.");
    if (!this.shown) return;
    this.shown.record = { ...this.shown.record, counting: false };
    this.mount();
  }

  /** From a change until its answer, what is on screen belongs to another run. */
  markStale() {
    this.node.dataset.stale = "true";
    delete this.player?.root.dataset.run;
  }

  /** @param {Changes} changes */
  change(changes, keepsPicture = false) {
    const serial = Math.max(this.page.received, this.pending.at(-1)?.[0] ?? 0) + 1;
    this.pending.push([
      serial,
      {
        ...(this.shown && !this.node.dataset.stale ? { pair: `${this.shown.run.pair}` } : {}),
        ...changes,
      },
    ]);
    this.following?.stop();
    this.following = null;
    this.linkProblem = "";
    if (!keepsPicture) this.markStale();
    this.report([...this.pending]);
  }

  /** A drag has ended, so the address and the count move to where it did. @param {{batches: number, value: number}} choice */
  keep({ batches, value }) {
    if (!this.shown || this.node.dataset.stale) return;
    const { rounding, plannedBatches } = this.shown.record;
    const asked = Object.assign(
      {},
      this.page.settings,
      ...this.pending.map(([, changes]) => changes),
    );
    /** @type {Changes} */
    const changes = {};
    if (batches !== this.shown.record.batches || this.pending.length || this.following?.isNew) {
      const isUntouched = batches === this.shown.record.batches && asked.batches === "auto";
      if (!isUntouched)
        Object.assign(changes, {
          batches: batches === plannedBatches ? "auto" : `${batches}`,
          samples: "auto",
        });
    }
    if (rounding.setting)
      changes[rounding.setting] = value === rounding.planned ? "auto" : `${value}`;
    if (Object.entries(changes).some(([name, text]) => asked[name] !== text))
      this.change(changes, true);
  }

  /** @param {Update} update */
  hear(update) {
    const { run, record, count } = (this.parts = update.parts);
    const isTraining = !record || (!count && update.progress !== null);
    const progress = update.progress === null ? "" : ` (${Math.round(100 * update.progress)}%)`;
    setWords(this.waiting, isTraining && !update.cause ? `${waitingWords(update)}${progress}` : "");
    this.cause = update.cause;
    if (record && this.following) {
      const before = this.shown?.record;
      const isSameRuns = before?.runs === record.runs;
      // The labs on screen are these same labs, and more of them, until the new job catches up.
      const isCovered =
        isSameRuns &&
        before?.pair === record.pair &&
        record.isPartial &&
        this.scene?.offers(record.batches, record.rounding.value) &&
        (before?.labs.length ?? 0) >= record.labs.length &&
        `${before?.sizes} ${before?.rounding.values}` ===
          `${record.sizes} ${record.rounding.values}`;
      const labs =
        before && isCovered
          ? {
              ...record,
              labs: before.labs,
              rounding: { ...record.rounding, blocks: before.rounding.blocks },
            }
          : record;
      /** @type {(name: "counts" | "wholeCounts") => Record<string, Count>} */
      const pooled = (name) =>
        mostCounted(isSameRuns ? before?.[name] : {}, count?.[name], count?.counting);
      const counted = {
        counts: pooled("counts"),
        wholeCounts: pooled("wholeCounts"),
        counting: !update.cause && (count?.counting ?? true),
      };
      this.shown = {
        problem: this.page.problem,
        run,
        record: { ...labs, ...counted, onlyMap: this.page.onlyMap },
      };
      const player = this.mount();
      if (
        this.following.isNew &&
        !this.scene?.isHeld &&
        this.scene?.offers(record.batches, record.rounding.value)
      ) {
        this.scene.choose({ batches: record.batches, value: record.rounding.value, shift: null });
      }
      if (this.opensAt && this.scene?.situation.isReady) {
        this.scene.host.goTo(this.opensAt);
        this.opensAt = "";
      }
      this.following.isNew = false;
      delete this.node.dataset.stale;
      player.root.dataset.run = run.link;
      player.root.dataset.labs = `${this.scene?.situation.outcomes.length}`;
      this.problem?.show(this.page, run.measured);
      this.tools?.show(run, count, this.shown.record, this.page.settings);
    }
    this.showNotices();
  }

  mount() {
    const { palette, onlyMap, presenting } = this.page;
    const deck = sceneDeck(/** @type {NonNullable<Home["shown"]>} */ (this.shown).record, palette);
    if (onlyMap) deck.stages = deck.stages.slice(-1);
    const options = {
      height: "100%",
      explore: true,
      presenter: presenting,
      stageInUrl: !onlyMap,
      autoplay: !presenting && !onlyMap,
    };
    const isFirst = !this.player;
    this.player = mountPlayer(this.holder, deck, {
      ...options,
      theme: "page",
      ems: presenting ? [58, 33] : [66, 34],
    });
    if (isFirst) {
      this.scene?.sliders.append(...(this.problem?.sliders ?? []));
      this.blank.remove();
      new ResizeObserver(() => this.placeTools()).observe(this.player.root);
      this.node.classList.toggle("rh-only-map", Boolean(onlyMap));
      this.showSwitches();
    }
    return this.player;
  }

  /** On a phone the play buttons stay on screen, and have no room for the tools. */
  placeTools() {
    if (!this.tools || !this.player) return;
    const { root, transport } = this.player;
    const [isStacked, { node }] = [root.classList.contains("rh-stacked"), this.tools];
    if (node.parentElement !== (isStacked ? root : transport.bar))
      (isStacked ? transport.bar : transport.count).after(node);
  }

  showSwitches() {
    this.tools?.showSettings(
      this.player?.timeline.stop.step.id ?? "",
      this.page,
      Object.assign({}, ...this.pending.map(([, changes]) => changes)),
    );
  }

  showNotices() {
    const { run, count } = this.parts;
    const said = [this.linkProblem, this.cause, ...this.page.notices]
      .filter(Boolean)
      .map((words) => ({ words }));
    const remedy =
      this.cause && this.page.settings?.without !== "nothing" && this.tools
        ? [{ words: "", button: "Put the step back", changes: { without: "nothing" } }]
        : [];
    /** @type {Notice[]} */
    const notices = [
      ...said,
      ...remedy,
      ...((run ?? (this.node.dataset.stale ? null : this.shown?.run))?.notices ?? []),
      ...(count?.notices ?? []),
    ];
    const listed = JSON.stringify(notices);
    if (listed === this.listedNotices) return;
    this.listedNotices = listed;
    this.notices.replaceChildren(
      ...notices.map(({ words, button: label, changes }) =>
        element(
          "p",
          { role: "note" },
          words,
          ...(label && this.tools ? [" ", button(label, () => this.change(changes ?? {}))] : []),
        ),
      ),
    );
  }

  destroy() {
    this.listeners.abort();
    this.following?.stop();
    this.player?.destroy();
    this.node.remove();
  }
}

/**
 * A new job counts the same pairs again from the first, so each cell keeps its furthest count,
 * until the job ends with a verdict on its own.
 * @param {Record<string, Count>} known
 * @param {Record<string, Count>} fresh
 */
function mostCounted(known = {}, fresh = {}, isCounting = true) {
  const newer = Object.entries(fresh).filter(
    ([cell, { pairs, verdicts }]) =>
      pairs >= (known[cell]?.pairs ?? 0) || (verdicts && !isCounting),
  );
  return { ...known, ...Object.fromEntries(newer) };
}
