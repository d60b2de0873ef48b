// Beside the play buttons: each step's switch, and the panels that are one click away.
import { button, element, setWords } from "../../../../player/js/dom.js";
import { Slider } from "../controls/slider.js";
import { stepsOf } from "./problem.js";
/** @import {SceneRecord} from "../record.js" */
/** @import {Changes, Page} from "./home.js" */

/** What each switch says, and the steps that show it. */
const SWITCHES = {
  batches: { label: "Batches and average", steps: ["first", "many", "gather", "close"] },
  projection: { label: "Projection", steps: ["turn"] },
  sharing: { label: "Shared seed", steps: ["turn", "grid"] },
  randomness: { label: "Randomness", steps: ["grid"] },
  rounding: { label: "Rounding", steps: ["snap"] },
};
const MOST_PAIRS = 2000;

/** @type {(name: string, ...content: Node[]) => HTMLDetailsElement} */
const menu = (name, ...content) =>
  element(
    "details",
    { class: "rh-menu" },
    element("summary", {}, name),
    element("div", { role: "group", "aria-label": name, tabindex: 0 }, ...content),
  );

/** @type {(node: Element, texts: string[], tag: "p" | "pre") => void} */
function showTexts(node, texts, tag) {
  if (node.children.length !== texts.length) node.replaceChildren(...texts.map(() => element(tag)));
  texts.forEach((words, i) => setWords(node.children[i], words));
}

export class Tools {
  /**
   * @param {(changes: Changes) => void} change
   * @param {(pair: number, agrees: boolean) => void} pick
   */
  constructor(change, pick) {
    this.pick = pick;
    this.link = "";
    this.pairs = 0;
    this.switches = Object.entries(SWITCHES).map(([name, { label, steps }]) => {
      const input = element("input", { type: "checkbox", role: "switch" });
      input.addEventListener("change", () =>
        change({
          without: input.checked ? "nothing" : name,
          ...(name === "randomness" ? { turn: "0" } : {}),
        }),
      );
      return {
        name,
        steps,
        input,
        node: element(
          "label",
          { class: "rh-switch", title: "Switch it off to see what it is for" },
          input,
          label,
        ),
      };
    });
    /** @type {(name: string, values: number[], spell: (value: number) => string) => {name: string, values: number[], slider: Slider}} */
    const sliding = (name, values, spell) => ({
      name,
      values,
      slider: new Slider("", { release: (value) => change({ [name]: `${value}` }), spell }),
    });
    this.sliders = [
      sliding(
        "noise",
        stepsOf(0, 0.5, 0.01),
        (share) => `${Math.round(100 * share)}% of labels flipped`,
      ),
      sliding(
        "drift",
        [...stepsOf(0, 20, 1), ...stepsOf(25, 90, 5)],
        (degrees) => `lab B's data turned ${degrees}°`,
      ),
      sliding("turn", stepsOf(0, 45, 0.25), (degrees) => `${degrees}°`),
    ];
    const [noise, drift, turn] = this.sliders.map(({ slider }) => slider.node);
    this.turn = turn;
    this.details = element("div");
    this.code = element("div");
    this.tiles = element("div", {
      class: "rh-pairs",
      role: "group",
      "aria-label": "Pairs of labs",
    });
    this.follow = button("Follow the plan", () =>
      change({ L: "auto", "codebook-size": "auto", batches: "auto", samples: "auto" }),
    );
    const more = button("Count more pairs", () =>
      change({
        pairs: `${Math.min(MOST_PAIRS, this.pairs + Math.min(50, Math.max(2, this.pairs)))}`,
      }),
    );
    const copy = button("Copy link", () => this.copyLink(copy));
    const menus = [
      menu(
        "Break an assumption",
        element(
          "p",
          {},
          "The theorem needs clean labels, and one population for all labs. The plan stays as it is.",
        ),
        noise,
        drift,
      ),
      menu("Details", this.details, this.tiles, more),
      menu("Code", element("p", {}, "Both print the fingerprints of labs A and B."), this.code),
    ];
    this.node = element(
      "div",
      { class: "rh-tools" },
      ...this.switches.map(({ node }) => node),
      turn,
      this.follow,
      ...menus,
      copy,
    );
    for (const each of menus) {
      each.addEventListener(
        "toggle",
        () => each.open && menus.forEach((other) => (other.open = other === each)),
      );
      each.addEventListener("keydown", ({ key }) => key === "Escape" && (each.open = false));
    }
    this.menus = menus;
  }

  /** @param {Element} target of a press, which closes the menus that it is outside */
  closeAround(target) {
    for (const each of this.menus) each.open &&= each.contains(target);
  }

  /**
   * @param {string} step
   * @param {Page} page
   * @param {Changes} pending
   */
  showSettings(step, { settings, limits }, pending) {
    const now = { ...settings, ...pending };
    for (const { name, steps, input, node } of this.switches) {
      input.checked = now.without !== name;
      node.hidden = input.checked && !steps.includes(step);
    }
    for (const { name, values, slider } of this.sliders) {
      slider.rename(limits[name].label);
      slider.show(values, Number(now[name]));
    }
    this.turn.hidden = now.without !== "randomness" && !Number(now.turn);
  }

  /**
   * @param {{pair: number, link: string, details: string[], code: string[]}} run
   * @param {{method: string[], tiles: boolean[], counts: SceneRecord["counts"]} | undefined} count
   * @param {SceneRecord} record
   * @param {Changes} settings
   */
  show(run, count, { rounding, batches, plannedBatches, counts }, settings) {
    this.link = run.link;
    this.pairs = counts[`${batches}/${rounding.value}`]?.pairs ?? 0;
    this.follow.hidden =
      (!rounding.setting || rounding.value === rounding.planned) &&
      (batches === plannedBatches || settings.batches === "auto");
    showTexts(this.details, [...run.details, ...(count?.method ?? [])], "p");
    showTexts(this.code, run.code, "pre");
    const tiles = count?.tiles ?? [];
    // A tile that stays keeps the focus.
    while (this.tiles.children.length > tiles.length) this.tiles.lastChild?.remove();
    tiles.forEach((agrees, pair) => {
      const tile =
        this.tiles.children[pair] ??
        this.tiles.appendChild(
          button("", () => {
            this.closeAround(document.body);
            this.pick(pair, tile.textContent === "=");
          }),
        );
      setWords(tile, agrees ? "=" : "≠");
      tile.className = agrees ? "" : "rh-parted";
      tile.setAttribute(
        "aria-label",
        `Pair ${pair}: ${agrees ? "the same model" : "different models"}`,
      );
      tile.setAttribute("aria-pressed", `${pair === run.pair}`);
    });
  }

  /** @param {HTMLElement} pressed */
  async copyLink(pressed) {
    const query = new URLSearchParams(this.link);
    for (const [name, text] of new URLSearchParams(location.search))
      if (name === "stage" || name === "step") query.set(name, text);
    const link = `${location.origin}${location.pathname}?${query}`;
    try {
      await navigator.clipboard.writeText(link);
      pressed.textContent = "Copied ✓";
      setTimeout(() => (pressed.textContent = "Copy link"), 1500);
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP, as a classroom's is.
      window.prompt("Copy this link:", link);
    }
  }
}
