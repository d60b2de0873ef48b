// The stage buttons above the picture and the bar of controls under it.
import { button, changed, element, icon, setWords } from "./dom.js";
import { save } from "./save.js";
/** @import {Player} from "./player.js" */
/** @import {Stage} from "./types.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4];
// Positions of the scrubber to a step. A step's last one is its finished picture.
const NOTCHES = 100;

export const toggleFullScreen = () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.();

export class Transport {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.stages = element("div", {
      class: "rh-stages rh-on-request",
      role: "group",
      "aria-label": "Stages",
    });
    this.play = button(icon("play"), () => player.toggle(), "Play");
    this.play.className = "rh-play";
    this.count = element("span", { class: "rh-count" });
    this.scrubber = element("input", {
      type: "range",
      min: 1,
      class: "rh-scrubber",
      "aria-label": "Position",
    });
    this.scrubber.addEventListener("input", () => {
      const index = Math.ceil(this.scrubber.valueAsNumber / NOTCHES) - 1;
      player.seek(index, this.scrubber.valueAsNumber / NOTCHES - index);
    });
    const speeds = SPEEDS.map(
      (speed) => new Option(`${speed}×`, `${speed}`, speed === 1, speed === 1),
    );
    const speed = element("select", { "aria-label": "Speed", title: "Speed" }, ...speeds);
    speed.addEventListener("change", () => (player.speed = Number(speed.value)));
    const savers = /** @type {const} */ (["svg", "png"]).map((format) => {
      const name = format.toUpperCase();
      const node = button(name, () => save(player, format), `Save this picture as ${name}`);
      node.className = "rh-save";
      return node;
    });
    const extras = element("div", { class: "rh-extras rh-extra", hidden: "" }, speed, ...savers);
    const showExtras = () =>
      more.setAttribute("aria-expanded", `${!extras.toggleAttribute("hidden")}`);
    const more = button(icon("more"), showExtras, "Speed and saving");
    more.className = "rh-extra";
    more.setAttribute("aria-expanded", "false");
    this.bar = element(
      "div",
      { class: "rh-bar" },
      button(icon("back"), () => player.back(), "Previous step"),
      this.play,
      button(icon("forward"), () => player.forward(), "Next step"),
      this.scrubber,
      this.count,
      more,
      extras,
    );
    if (player.options.standalone) {
      this.bar.append(
        button(icon("theme"), () => player.switchTheme(), "Switch between light and dark"),
      );
      if (document.fullscreenEnabled)
        this.bar.append(button(icon("full"), toggleFullScreen, "Full screen"));
    }
  }

  /** @param {Stage[]} stages */
  listStages(stages) {
    if (
      !changed(
        this.stages,
        stages.map(({ id, title }) => [id, title]),
      )
    )
      return;
    this.stages.replaceChildren(
      ...stages.map(({ id, title }, i) => {
        const number = element("span", { class: "rh-number" }, `${i + 1}`);
        const node = button(number, () => this.player.jump(id), `${i + 1} ${title}`);
        node.dataset.stageId = id;
        node.append(" ", element("span", { class: "rh-name" }, title));
        return node;
      }),
    );
    this.fitStages();
  }

  /** Where the names do not all fit, only the current stage keeps its own. */
  fitStages() {
    this.stages.classList.remove("rh-tight");
    this.stages.classList.toggle("rh-tight", this.stages.scrollWidth > this.stages.clientWidth + 1);
  }

  showStop() {
    const { deck, stop, stops, index } = this.player.timeline;
    this.listStages(deck.stages);
    [...this.stages.children].forEach((node, i) => {
      node.setAttribute("aria-current", deck.stages[i] === stop.stage ? "step" : "false");
    });
    setWords(this.count, `${index + 1} / ${stops.length}`);
    this.scrubber.max = `${stops.length * NOTCHES}`;
    this.scrubber.setAttribute(
      "aria-valuetext",
      `${stop.stage.title}, step ${stop.place + 1} of ${stop.of}`,
    );
  }

  showMotion() {
    const { index, progress, motion } = this.player.timeline;
    this.scrubber.valueAsNumber = Math.round((index + progress) * NOTCHES);
    const name = motion === "play" ? "Pause" : "Play";
    if (this.play.title === name) return;
    this.play.title = name;
    this.play.setAttribute("aria-label", name);
    this.play.replaceChildren(icon(motion === "play" ? "pause" : "play"));
  }
}
