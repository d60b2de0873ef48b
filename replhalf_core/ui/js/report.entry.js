// A page that only shows the blocks that its job yields. See `show_report` in ui/frame.py.
import "../../features/widgets.js";
import { all, button, element, setWords } from "../../player/js/dom.js";
import { Player } from "../../player/js/player.js";
import { Address } from "./address.js";
import { component, pageTheme } from "./component.js";
import { controls, moreSettings } from "./controls.js";
import { serverSource } from "./follow.js";
import { copyLink, noticeBoard, presentButton } from "./menu.js";
import "./report.css";
import "../../features/compare/ui/page.css";
/** @import {Update} from "./follow.js" */

/** @type {Record<string, string | undefined>} */
const ENDINGS = { done: "Finished", failed: "Failed" };
const SLIDES = { height: "100%", presenter: true, stageInUrl: true };

/** A place on the page, and the block in it. */
class Place {
  /** @param {HTMLElement} node @param {Promise<any>} charts the bundle that draws them */
  constructor(node, charts) {
    this.node = node;
    this.charts = charts;
    /** @type {any} */
    this.block = undefined;
    /** @type {any} its chart or its player */
    this.drawn = null;
  }

  /** @param {any} block */
  async show(block) {
    if (block === this.block) return;
    const isSameKind = Object.keys(Object(block))[0] === Object.keys(Object(this.block))[0];
    this.block = block;
    if (!isSameKind || !block) {
      this.drawn?.destroy();
      this.drawn = null;
      this.node.replaceChildren();
    }
    if (typeof block === "string") this.node.innerHTML = block;
    else if (block?.deck) {
      const usual = this.node.dataset.block === "slides" ? SLIDES : { height: "100%" };
      const options = { theme: "page", ...usual, ...block.options };
      if (this.drawn) this.drawn.update(block.deck, options);
      else this.drawn = new Player(this.node, block.deck, options);
    } else if (block?.chart) {
      const { Chart } = await this.charts;
      if (block === this.block) (this.drawn ??= new Chart(this.node)).show(block.chart);
    }
  }
}

class Report {
  /** @param {HTMLElement} parent @param {any} sent */
  constructor(parent, { server, kind, table, layout, more, charts }) {
    const address = (this.address = new Address(table));
    this.source = serverSource(server, kind);
    this.query = "";
    /** @type {(() => void) | null} null while the visitor has stopped the count */
    this.stop = null;
    this.notices = noticeBoard(address);
    this.words = element("span");
    this.bar = element("progress");
    this.switch = button("Stop", () => (this.stop ? this.pause() : this.follow()));
    const link = copyLink(() => ({ query: address.query }));
    const toolbar = element(
      "div",
      { class: "rh-toolbar" },
      ...controls(address, "Problem"),
      moreSettings(address, more),
      link,
      presentButton(address),
    );
    const progress = element("div", { class: "rh-progress" }, this.words, this.bar, this.switch);
    const body = Object.assign(element("div", { class: "rh-layout" }), { innerHTML: layout });
    const head = element("div", { class: "rh-head rh-on-request" }, toolbar, progress);
    const own = Object.entries(address.opening).filter(
      ([name, text]) => text !== address.defaults[name],
    );
    this.node = parent.appendChild(
      element(
        "div",
        { class: "rh-frame rh-report", "data-opening": `${new URLSearchParams(own)}` },
        head,
        this.notices.node,
        body,
        element("div", { class: "rh-stage", "data-block": "slides" }),
      ),
    );

    for (const place of all(this.node, "[data-controls]"))
      place.prepend(...controls(address, ...`${place.dataset.controls}`.split(" ")));
    const loading = import(new URL(charts, location.href).href);
    this.places = all(this.node, "[data-block]").map((node) => new Place(node, loading));
    this.node.addEventListener("click", ({ target }) => {
      const changes = /** @type {Element} */ (target)
        .closest("[data-change]")
        ?.getAttribute("data-change");
      if (changes) address.change(Object.fromEntries(new URLSearchParams(changes)));
    });
    address.listen(() => this.update());
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }

  update() {
    const { query, values } = this.address;
    const wanted = `${query}&present=${values.present}&theme=${pageTheme()}`;
    if (wanted === this.query) return;
    this.query = wanted;
    this.node.dataset.stale = "true";
    this.follow();
  }

  follow() {
    this.stop?.();
    this.stop = this.source.follow(this.query, (update) => this.hear(update));
    this.showProgress();
  }

  pause() {
    this.stop?.();
    this.stop = null;
    this.showProgress();
  }

  /** @param {Update} update */
  hear(update) {
    const { parts, cause, refusal } = update;
    if (refusal) return this.address.refuse(refusal);
    // The last blocks stay, dimmed, until the first of the new ones come.
    if (!Object.keys(parts).length && !cause) return this.showProgress(update);
    delete this.node.dataset.stale;
    for (const place of this.places) place.show(parts[`${place.node.dataset.block}`]);
    this.notices.show([cause ?? [], parts.notices ?? []].flat());
    if (parts.measured) this.address.inform({ measured: parts.measured });
    this.outcome = parts.outcome ? `: ${parts.outcome}.` : ".";
    this.showProgress(update);
  }

  /** @param {Partial<Update>} update */
  showProgress({ state, label, progress } = {}) {
    const ending = ENDINGS[`${state}`] ?? (!this.stop && "Stopped");
    this.node.dataset.state = ending ? ending.toLowerCase() : "running";
    setWords(this.words, ending ? ending + (this.outcome ?? ".") : label || "Starting");
    setWords(this.switch, this.stop ? "Stop" : "Continue");
    this.switch.hidden = `${state}` in ENDINGS;
    this.bar.hidden = Boolean(ending);
    if (progress == null) this.bar.removeAttribute("value");
    else this.bar.value = progress;
  }

  destroy() {
    this.stop?.();
    this.address.close();
    for (const place of this.places) place.show(undefined);
    this.node.remove();
  }
}

export default component((parent, sent) => new Report(parent, sent));
