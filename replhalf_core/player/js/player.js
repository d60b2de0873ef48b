// Ties the timeline to the page. It draws only while something moves, and never calls a server.
import { Aside } from "./aside.js";
import { blend, ease } from "./blend.js";
import { decodeDeck } from "./decode.js";
import { changed, element, setWords } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { clamp, stackedBoxes } from "./layout.js";
import { Bookmark } from "./memory.js";
import { PresentingTools } from "./presenting/tools.js";
import { asBitmap, asSvg } from "./save.js";
import { PictureScreen } from "./screen.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";
import { LiveWidget } from "./widgets.js";
/** @import {Control, Options, Panel, Picture, PlayerState, Theme} from "./types.js" */
/** @import {Stop} from "./timeline.js" */

const PHONE_WIDTH = 480;
const MORPH_SECONDS = 0.35;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)");

export class Player {
  svg = asSvg.bind(null, this);
  bitmap = asBitmap.bind(null, this);

  /**
   * @param {HTMLElement} parent
   * @param {any} sent
   * @param {Options} options
   */
  constructor(parent, sent, options) {
    this.options = options;
    this.sent = sent;
    this.timeline = new Timeline(decodeDeck(sent));
    this.speed = 1;
    this.colours = this.timeline.deck.palette.light;
    /** @type {Theme | null} */
    this.chosenTheme = null;
    /** @type {{from: Picture, t: number} | null} eases from what was on screen after a jump */
    this.morph = null;
    /** @type {Stop | null} */
    this.shownStop = null;
    /** @type {LiveWidget | null} */
    this.live = null;
    this.request = 0;
    this.lastTick = 0;

    this.bookmark = new Bookmark(this);
    this.screen = new PictureScreen();
    this.aside = new Aside((control, option) => this.pick(control, option));
    this.transport = new Transport(this);
    this.html = element("div", { class: "rh-html", hidden: "" });
    this.caption = element("p", {
      class: "rh-caption",
      "aria-live": "polite",
      "aria-atomic": "true",
    });
    const body = element("div", { class: "rh-body" }, this.screen.node, this.aside.node);
    this.foot = element("div", { class: "rh-foot" }, this.aside.prose, this.aside.formula);
    const parts = [this.transport.stages, this.html, body, this.foot, this.transport.bar];
    this.root = parent.appendChild(
      element("section", { class: "rh-player", tabindex: -1 }, ...parts),
    );

    this.open();

    this.listeners = new AbortController();
    const { signal } = this.listeners;
    /** @type {PresentingTools | null} */
    this.tools = options.keys === false ? null : new PresentingTools(this, signal);
    if (this.tools) listenToKeys(this, signal);
    SYSTEM_DARK.addEventListener("change", () => this.applyOptions(), { signal });
    document.fonts.addEventListener("loadingdone", () => this.resize(), { signal });
    this.observer = new ResizeObserver(() => this.resize());
    this.observer.observe(this.screen.node);
    window.addEventListener("resize", () => this.resize(), { signal });
    window.addEventListener("popstate", () => this.followAddress(), { signal });
    this.applyOptions();
    // A large file is slow to start, and its page keeps the clicker's presses meanwhile.
    /** @type {("forward" | "back")[]} */
    const presses = Object(window).replhalfPresses ?? [];
    delete Object(window).replhalfPresses;
    for (const press of presses) this[press]();
  }

  /** Starts where the address says, or else where the options do. */
  open() {
    const { timeline, options } = this;
    const { picked = {}, theme = null } = this.bookmark.recalled();
    this.chosenTheme = theme;
    timeline.pick(picked);
    const first = this.bookmark.linkedIndex();
    const start = timeline.stops[0].step.holds ? "step" : "play";
    if (options.autoplay && first < 0 && !REDUCED_MOTION.matches) timeline.seek(0, 0, start);
    else timeline.seek(first, 1);
  }

  followAddress() {
    const linked = this.bookmark.follow();
    if (linked >= 0 && linked !== this.timeline.index) this.go(linked, 1, "still");
  }

  /**
   * New data. The position and the speed stay.
   * @param {any} sent
   * @param {Options} options
   */
  update(sent, options) {
    this.options = options;
    this.sent = sent;
    this.startMorph();
    this.timeline.reload(decodeDeck(sent));
    const { widget } = this.timeline.stop.step;
    if (widget && this.live?.name === widget.name && this.live.widget.update) {
      this.live.widget.update((this.live.host.data = widget.data));
    }
    this.applyOptions();
  }

  /**
   * Another player of the same deck, which takes no keys and leaves the address alone.
   * @param {HTMLElement} parent
   * @param {Partial<Options>} [options]
   */
  preview(parent, options) {
    const quiet = { keys: false, fixed: true, standalone: false, autoplay: false };
    return new Player(parent, this.sent, { ...this.options, ...quiet, ...options });
  }

  /** @returns {PlayerState} */
  state() {
    const { index, progress, motion, picked } = this.timeline;
    const widget = this.live?.widget.state?.();
    return { index, progress, motion, picked, theme: this.chosenTheme, widget };
  }

  /**
   * Shows what `state` described, and moves on from there if it was moving.
   * @param {PlayerState} state
   */
  restore({ index, progress, motion, picked, theme, widget }) {
    const isNewTheme = theme !== this.chosenTheme;
    this.chosenTheme = theme;
    this.timeline.pick(picked);
    this.go(index, progress, motion);
    if (widget) this.live?.widget.restore?.(widget);
    // Drawn now, or a later drawing would announce it as news to the window that it came from.
    if (isNewTheme) this.applyOptions();
    else this.draw();
  }

  /**
   * Sends "rh-change" from the root when the step, a control, the theme or a widget's state is new.
   */
  announce() {
    const { progress, motion, ...lasting } = this.state();
    if (!changed(this.root, [lasting, motion === "play", motion === "still" ? progress : 1]))
      return;
    this.bookmark.store();
    this.root.dispatchEvent(new CustomEvent("rh-change", { bubbles: true }));
  }

  destroy() {
    this.listeners.abort();
    this.observer.disconnect();
    cancelAnimationFrame(this.request);
    this.root.remove();
  }

  forward() {
    const { timeline } = this;
    if (timeline.progress < 1 && timeline.motion === "still")
      this.go(timeline.index, timeline.progress, "step");
    else if (timeline.atEnd && timeline.progress === 1) this.options.onEdge?.("end");
    else if (timeline.atEnd) this.go(timeline.index, 1, "still");
    else this.go(timeline.index + 1, 0, "step");
  }

  back() {
    const { index } = this.timeline;
    this.go(index - 1, 1, "still");
    if (!index) this.options.onEdge?.("start");
  }

  toggle() {
    const { index, progress, motion, atEnd } = this.timeline;
    if (motion === "play") this.seek(index, progress);
    else if (progress < 1) this.go(index, progress, "play");
    else this.go(atEnd ? 0 : index + 1, 0, "play");
  }

  /** @param {string} stageId */
  jump(stageId) {
    const { timeline } = this;
    if (timeline.motion === "play") this.go(timeline.firstOf(stageId), 0, "play");
    else this.go(timeline.firstOf(stageId), 1, "still");
  }

  /**
   * @param {number} index
   * @param {number} progress
   * @param {Timeline["motion"]} motion
   */
  go(index, progress, motion) {
    const continues =
      this.timeline.progress === 1 && index === this.timeline.index + 1 && !progress;
    if (!continues) this.startMorph();
    const before = this.timeline.index;
    this.timeline.seek(index, REDUCED_MOTION.matches ? 1 : progress, motion);
    this.refresh();
    // On a phone the reader has scrolled down through the last step, and the new one starts above.
    const isNewOnPhone =
      this.timeline.index !== before &&
      motion !== "play" &&
      this.root.classList.contains("rh-stacked");
    if (isNewOnPhone) this.caption.scrollIntoView({ block: "nearest" });
  }

  /**
   * Shows one moment at once, and stays there.
   * @param {number} index
   * @param {number} progress
   */
  seek(index, progress) {
    this.morph = null;
    this.timeline.seek(index, progress);
    this.refresh();
  }

  /**
   * @param {Control} control
   * @param {number} option
   */
  pick(control, option) {
    this.startMorph();
    this.timeline.pick({ ...this.timeline.picked, [control.id]: option });
    this.refresh();
  }

  switchTheme() {
    this.setTheme(this.theme() === "dark" ? "light" : "dark");
  }

  /** @param {Theme | null} theme null follows the page or the system again */
  setTheme(theme) {
    this.chosenTheme = theme;
    this.applyOptions();
  }

  /** @returns {Theme} */
  theme() {
    const theme = this.chosenTheme ?? this.options.theme;
    if (theme === "system") return SYSTEM_DARK.matches ? "dark" : "light";
    if (theme !== "page") return theme;
    const channels = getComputedStyle(this.root).outlineColor.match(/[\d.]+/g) ?? [];
    return Number(channels[1]) > 128 ? "dark" : "light";
  }

  applyOptions() {
    const { root, options } = this;
    const theme = this.theme();
    const colours = this.timeline.deck.palette[theme];
    const page = getComputedStyle(root).getPropertyValue("--st-background-color");
    this.colours = { ...colours, paper: page || colours.paper };
    for (const [role, colour] of Object.entries(this.colours))
      root.style.setProperty(`--rh-${role}`, colour);
    root.style.setProperty("--rh-height", options.height);
    root.style.colorScheme = root.dataset.theme = theme;
    root.setAttribute("aria-label", this.timeline.deck.title);
    root.classList.toggle("rh-presenter", Boolean(options.presenter));
    root.classList.toggle("rh-standalone", Boolean(options.standalone));
    root.classList.toggle("rh-fixed", Boolean(options.fixed));
    if (options.standalone) document.body.style.background = this.colours.paper;
    this.resize();
  }

  resize() {
    const { root, options } = this;
    const width = root.offsetWidth;
    const stacked = width < PHONE_WIDTH && !options.fixed;
    root.classList.toggle("rh-stacked", stacked);
    root.classList.toggle("rh-wide", width >= 660 || Boolean(options.fixed));
    const [across, down] = options.ems ?? (options.presenter ? [50, 33] : [46, 36]);
    const em = stacked
      ? 14
      : clamp(Math.min(width / across, root.offsetHeight / down), options.fixed ? 1 : 13, 64);
    root.style.fontSize = `${em}px`;
    this.showStop();
    this.transport.fitStages();
    this.aside.fitFormula();
    this.screen.measure(em, stacked);
    this.refresh();
  }

  startMorph() {
    this.morph = REDUCED_MOTION.matches ? null : { from: this.screen.picture, t: 0 };
  }

  /** Draws now, and goes on drawing if anything moves. */
  refresh() {
    this.draw();
    this.redraw();
  }

  redraw() {
    if (this.request) return;
    this.lastTick = 0;
    this.request = requestAnimationFrame((now) => this.tick(now));
  }

  /** @param {number} now */
  tick(now) {
    // A tab that was hidden resumes where it was.
    const seconds = this.lastTick ? Math.min(0.25, (now - this.lastTick) / 1000) : 0;
    const resting = this.timeline.motion === "play" && this.timeline.progress === 1;
    const changing = !resting || this.morph || this.live?.widget.tick || !this.lastTick;
    this.lastTick = now;
    this.timeline.advance(seconds * this.speed, REDUCED_MOTION.matches);
    if (this.morph && (this.morph.t += seconds / MORPH_SECONDS) >= 1) this.morph = null;
    const widgetMoves = this.live?.widget.tick?.(seconds);
    if (changing || this.timeline.stop !== this.shownStop) this.draw();
    const moving = this.timeline.motion !== "still" || this.morph || widgetMoves;
    this.request = moving ? requestAnimationFrame((next) => this.tick(next)) : 0;
    this.root.dataset.moving = `${Boolean(moving)}`;
  }

  /**
   * This moment's picture, under a given layout.
   * @param {(panels: Panel[]) => Picture} layOutPanels
   */
  pictureBy(layOutPanels) {
    if (this.live) return layOutPanels(this.live.widget.panels?.() ?? []);
    const { from, to, t } = this.timeline.between();
    return blend(layOutPanels(from?.panels ?? []), layOutPanels(to?.panels ?? []), t);
  }

  draw() {
    if (this.timeline.stop !== this.shownStop) {
      this.showStop();
      this.screen.measure(this.screen.room.em, this.screen.room.stacked);
    }
    const [widget, arrival] = [this.live?.widget, this.morph ? ease(this.morph.t) : 1];
    widget?.show?.(this.timeline.stop.step.widget?.view ?? "", this.timeline.progress, arrival);
    if (widget?.caption) this.showCaption();
    const picture = this.pictureBy((panels) => this.screen.layOut(panels));
    this.screen.show(
      this.morph ? blend(this.morph.from, picture, arrival) : picture,
      this.colours,
      widget,
    );
    this.live?.placeHandles(picture);
    this.aside.showFigures(this.live?.widget.figures?.() ?? this.timeline.stop.step.figures);
    this.transport.showMotion();
    if (this.timeline.motion !== "still" || this.morph) this.root.dataset.moving = "true";
    this.announce();
  }

  /** Everything around the canvas that changes from step to step. */
  showStop() {
    const { timeline, root } = this;
    const { stage, step } = (this.shownStop = timeline.stop);
    const position = { step: timeline.index, steps: timeline.stops.length };
    Object.assign(root.dataset, { stage: stage.id, stepId: step.id, ...position });
    const hasPicture = Boolean(step.frames.length || step.widget);
    root.classList.toggle("rh-words", !hasPicture && !step.html);
    root.classList.toggle("rh-slide", !hasPicture && Boolean(step.html));
    if (changed(this.html, step.html)) this.html.innerHTML = step.html;
    this.html.hidden = !step.html;
    // A step that explains itself in prose has a claim or a question as its caption.
    const isClaim = Boolean(step.prose.length || !(hasPicture || step.html));
    const home = isClaim && !this.html.querySelector(".rh-headline") ? root : this.foot;
    if (this.caption.parentElement !== home)
      (home === root ? this.html : this.aside.prose).before(this.caption);
    this.showWidget();
    this.showCaption();
    root.classList.toggle("rh-scene", Boolean(this.live?.widget.paint));
    root.classList.toggle("rh-no-sliders", step.widget?.sliders === false);
    const panels = this.live?.widget.panels?.() ?? step.frames.at(-1)?.panels ?? [];
    const legends = new Set(
      panels.flatMap(({ marks }) => marks.flatMap(({ legend }) => legend ?? [])),
    );
    const tall =
      this.live?.widget.stackedHeight ??
      stackedBoxes(panels).height + 0.02 + 0.06 * Math.ceil(legends.size / 3);
    root.style.setProperty("--rh-stacked-height", `${tall}`);
    const titles = panels.map((panel) => panel.title).filter(Boolean);
    this.screen.canvas.setAttribute("aria-label", [stage.title, ...titles].join(". "));
    this.transport.showStop();
    const controls = stage.controls.filter(({ id }) => step.controls?.includes(id) ?? true);
    this.aside.show(
      step,
      controls,
      controls.map((control) => timeline.optionOf(control)),
      this.live?.widget.figures?.() ?? step.figures,
    );
    this.bookmark.writeUrl();
  }

  /** The caption of this moment. */
  words() {
    const { caption, widget } = this.timeline.stop.step;
    return (caption && widget?.captions && this.live?.widget.caption?.(widget.view)) || caption;
  }

  showCaption() {
    // An equation stays on one line.
    setWords(this.caption, this.words().replaceAll(" = ", "\u00a0=\u00a0"));
  }

  /** A widget lives on through steps that name it with the same data. */
  showWidget() {
    const { widget } = this.timeline.stop.step;
    const data = this.live?.host.data;
    const isSame =
      this.live?.name === widget?.name &&
      (data === widget?.data ||
        (!widget?.view && JSON.stringify(data) === JSON.stringify(widget?.data)));
    if (isSame) return;
    this.live?.remove();
    const host = {
      data: widget?.data,
      layer: this.screen.layer,
      goTo: (/** @type {string} */ view) => {
        const index = this.timeline.stops.findIndex(({ step }) => step.widget?.view === view);
        if (this.options.explore && index >= 0) this.seek(index, 1);
      },
      refresh: () => this.refresh(),
      redraw: () => this.redraw(),
      reducedMotion: () => REDUCED_MOTION.matches,
    };
    this.live = widget && new LiveWidget(widget.name, host);
    const [figures, ...sliders] = this.live?.widget.parts ?? [];
    if (figures) this.foot.append(figures);
    this.foot.after(...sliders);
  }
}
