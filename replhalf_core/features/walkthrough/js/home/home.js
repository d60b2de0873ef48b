// The live scene with its controls. It shows the run that the address names, from any source.
import { element, setWords } from "../../../../player/js/dom.js";
import { Player } from "../../../../player/js/player.js";
import { controls, moreSettings } from "../../../../ui/js/controls.js";
import { copyLink, noticeBoard, presentButton } from "../../../../ui/js/menu.js";

import "../scene.js";
import { STEPS } from "../storyboard.js";
import { Again } from "./again.js";
import { Details } from "./details.js";
import { heading } from "./heading.js";
import "./home.css";
import { merged } from "./runs.js";
import { Tools, turnsAround } from "./tools.js";

/** @import {Address, Values} from "../../../../ui/js/address.js" */
/** @import {Source, Update} from "../../../../ui/js/follow.js" */
/** @import {Notice} from "../../../../ui/js/menu.js" */
/** @import {SceneRecord} from "../record.js" */
/** @import {Scene} from "../scene.js" */

/**
 * The parts of a source's update. `computing/details.py` writes `run` and `count`.
 * @typedef {object} Shown
 * @property {{pair: number, link: string, notices: Notice[], details: string[], code?: string[],
 *   measured?: Record<string, number>}} run `link` is a query that spells out the whole plan
 * @property {SceneRecord} record
 * @property {Partial<SceneRecord> & {method?: string[], tiles?: boolean[], notices?: Notice[],
 *   edge?: number | null}} [count] `edge` is the turn that defeats a fixed grid
 */

/** Changing these keeps the samples, so the picture stays good while the new job starts. */
const KEEP_PICTURE = ["L", "codebook-size", "batches", "samples", "pairs"];
const MORE = ["preset", "classes", "jitter", "Algorithm", "Plan", "Seeds", "Other"];

/** Its node sends "rh-run" whenever `shown` is new. */
export class Home {
  /**
   * @param {HTMLElement} parent
   * @param {{address: Address, source: Source, deck: object, theme: "page" | "system",
   *   more?: string[], player?: Partial<Player["options"]>}} options
   *   `more` names the settings or groups under More settings
   */
  constructor(parent, options) {
    const { address, more = MORE } = (this.options = options);
    this.address = address;
    /** @type {{query: string, stop: () => void, hasRun: boolean} | null} */
    this.following = null;
    /** @type {Shown | null} what the picture is of */
    this.shown = null;
    /** The query of the picture, with the pair that it turned out to have. */
    this.shownQuery = new URLSearchParams();
    /** @type {Player | null} */
    this.player = null;
    /** The step to go to when the next run arrives. */
    this.opensAt = "";
    this.linkProblems = unknownStage();

    this.sliders = controls(address, "Problem");
    this.tools = new Tools(address, (changes) => this.change(changes));
    this.again = new Again(this);
    this.details = new Details((changes, step) => this.change(changes, step));
    this.notices = noticeBoard(address);
    this.menus = element(
      "div",
      { class: "rh-toolbar" },
      moreSettings(address, more),
      this.details.node,
      copyLink(() => this.link()),
      presentButton(address),
    );
    this.waiting = element("p", { class: "rh-waiting", "aria-live": "polite" }, "Starting");
    const row = element("div", { class: "rh-settings-row" }, ...this.sliders);
    this.blank = element("div", { class: "rh-no-scene" }, row);
    this.holder = element("div", { class: "rh-holder" }, this.blank);
    const parts = [heading(address, this.menus), this.notices.node, this.holder, this.waiting];
    this.node = parent.appendChild(element("div", { class: "rh-frame rh-home" }, ...parts));
    this.node.addEventListener("rh-change", () => this.showPlace());
    this.node.addEventListener("rh-scene-choice", (event) =>
      this.keep(/** @type {CustomEvent} */ (event).detail),
    );
    address.listen(() => this.follow());
  }

  get scene() {
    return /** @type {Scene | undefined} */ (/** @type {unknown} */ (this.player?.live?.widget));
  }

  /**
   * Changes the address, and stays with the pair on screen, which a preset may have picked.
   * @param {Values} changes
   * @param {string} step to go to when the new run arrives
   */
  change(changes, step = "") {
    const { address, shown } = this;
    const isNew = Object.entries(address.checked(changes)).some(
      ([name, text]) => text !== address.values[name],
    );
    const pinned = isNew && shown && !this.node.dataset.stale && { pair: `${shown.run.pair}` };
    this.opensAt = step;
    address.change({ ...pinned, ...changes });
    if (this.following?.hasRun) this.goOn();
  }

  /** Asks the source for the run that the address names. */
  follow() {
    const { query, isPreview, values } = this.address;
    this.showPlace();
    if (this.player && this.player.options.presenter !== (values.present === "on")) this.mount();
    // During a drag each picture is awaited, or none would ever arrive.
    if (query === this.following?.query || (isPreview && !this.following?.hasRun)) return;
    if (this.following) this.linkProblems = [];
    this.following?.stop();
    const isKept = Object.entries(values).every(
      ([name, text]) =>
        !text ||
        [...KEEP_PICTURE, "preset", "present", isPreview && "turn"].includes(name) ||
        text === this.shownQuery.get(name),
    );
    if (!isKept) {
      // From a change until its answer, what is on screen belongs to another run.
      this.node.dataset.stale = "true";
      delete this.player?.root.dataset.run;
      this.notices.show(this.linkProblems);
    }
    const following = (this.following = { query, hasRun: false, stop: () => {} });
    following.stop = this.options.source.follow(query, (update) => this.hear(update));
  }

  /** @param {Update} update */
  hear({ parts, label, progress, cause, refusal }) {
    if (refusal) return this.address.refuse(refusal);
    const { run, record, count } = parts;
    const share = typeof progress === "number" ? ` (${Math.round(100 * progress)}%)` : "";
    const isTraining = !cause && (!record || (!count && share)) && !this.address.isPreview;
    setWords(this.waiting, isTraining ? (label || "Working") + share : "");
    const remedy = { button: "Put the step back", changes: { without: "nothing" } };
    const isPartial = this.address.values.without !== "nothing";
    this.notices.show([
      ...this.linkProblems,
      ...(cause ? [{ words: cause, ...(isPartial && remedy) }] : []),
      ...((run ?? (this.node.dataset.stale ? null : this.shown?.run))?.notices ?? []),
      ...(count?.notices ?? []),
    ]);
    if (record) this.show({ run, record, count: cause ? { ...count, counting: false } : count });
  }

  /** @param {Shown} parts */
  show({ run, record, count }) {
    const following = /** @type {NonNullable<Home["following"]>} */ (this.following);
    const choice = { batches: record.batches, value: record.rounding.value };
    const isOffered = () => Boolean(this.scene?.offers(choice.batches, choice.value));
    this.shown = { run, count, record: merged(record, count, this.shown?.record, isOffered()) };
    this.shownQuery = new URLSearchParams(following.query);
    this.shownQuery.set("pair", `${run.pair}`);
    this.mount();
    if (!following.hasRun && !this.scene?.isHeld && isOffered())
      this.scene?.choose({ ...choice, shift: null });
    following.hasRun = true;
    this.goOn();
    delete this.node.dataset.stale;
    const labs = this.scene?.situation.outcomes.length;
    Object.assign(this.player?.root.dataset ?? {}, { run: run.link, labs });
    this.details.show(this.shown);
    this.again.count();
    this.showPlace();
    this.node.dispatchEvent(new Event("rh-run"));
    const stops = count?.edge ? { stops: { turn: turnsAround(count.edge) } } : {};
    this.address.inform({ measured: run.measured ?? {}, ...stops });
    this.follow(); // A drag may have moved on.
  }

  /** What depends on the step on screen, or on a drag. */
  showPlace() {
    this.tools.show(this.player?.root.dataset ?? {});
    this.details.showLabs(this.scene?.fingerprints() ?? []);
  }

  goOn() {
    if (!this.opensAt || !this.scene?.situation.isReady) return;
    this.scene.host.goTo(this.opensAt);
    this.opensAt = "";
  }

  /**
   * A drag in the scene has ended, so the address and the count move to where it did.
   * @param {{batches: number, value: number}} choice
   */
  keep({ batches, value }) {
    if (!this.shown || this.node.dataset.stale) return;
    const { rounding, plannedBatches, batches: shownBatches } = this.shown.record;
    /** @type {Values} */
    const changes = {};
    const isMoved = this.address.values.batches !== this.shownQuery.get("batches");
    if (batches !== shownBatches || isMoved) {
      changes.batches = batches === plannedBatches ? "auto" : `${batches}`;
      changes.samples = "auto";
    }
    if (rounding.setting)
      changes[rounding.setting] = value === rounding.planned ? "auto" : `${value}`;
    this.change(changes);
  }

  /** The run with its whole plan, at the step on screen. */
  link() {
    const isCurrent = this.shown && this.following?.hasRun;
    const query = new URLSearchParams(isCurrent ? this.shown?.run.link : this.address.query);
    for (const [name, text] of new URLSearchParams(location.search))
      if (["stage", "step", "view"].includes(name)) query.set(name, text);
    const missing = this.scene?.situation.choices.shift ? "the grid that you moved" : "";
    return { query: `${query}`, missing };
  }

  /** Draws `shown`. Call it again after a change of theme. */
  mount() {
    if (!this.shown) return;
    const { theme } = this.options;
    const presenter = this.address.values.present === "on";
    const deck = { ...this.options.deck, widgets: [this.shown.record] };
    const options = {
      height: "100%",
      explore: true,
      stageInUrl: true,
      presenter,
      autoplay: !presenter,
      theme,
      ems: presenter ? [58, 33] : [66, 34],
      ...this.options.player,
    };
    if (this.player) return this.player.update(deck, options);
    this.player = new Player(this.holder, deck, options);
    this.scene?.sliders.classList.add("rh-on-request");
    this.scene?.sliders.append(...this.sliders);
    this.blank.remove();
    this.placeTools();
    new ResizeObserver(() => this.placeTools()).observe(this.player.root);
  }

  /** On a phone the play buttons stay on screen, and have no room for the tools. */
  placeTools() {
    const { root, transport, screen } = /** @type {Player} */ (this.player);
    const [isStacked, { node }] = [root.classList.contains("rh-stacked"), this.tools];
    if (node.parentElement === (isStacked ? root : transport.bar)) return;
    (isStacked ? transport.bar : transport.scrubber).after(node);
    (isStacked ? transport.bar : screen.node).after(this.again.node);
  }

  destroy() {
    this.following?.stop();
    this.player?.destroy();
    this.node.remove();
  }
}

/** @returns {Notice[]} */
function unknownStage() {
  const stage = new URLSearchParams(location.search).get("stage");
  const stages = [...new Set(STEPS.map((step) => step.stage))];
  const isFormer = STEPS.some(({ formerly }) => formerly.includes(`${stage}/1`));
  if (!stage || stages.includes(stage) || isFormer) return [];
  const problem = `stage is "${stage.slice(0, 40)}". Use one of ${stages.join(", ")}.`;
  return [{ words: `A value in this link was not used: ${problem}` }];
}
