// The walkthrough as one scene: a widget of the player, which holds the viewer's choices.
import { button, element } from "../../../player/js/dom.js";
import { clamp } from "../../../player/js/layout.js";
import { registerWidget } from "../../../player/js/widgets.js";
import { captionOf } from "./captions.js";
import { Figures } from "./controls/figures.js";
import { slideGrid } from "./controls/slide_grid.js";
import { Slider } from "../../../player/js/slider.js";
import { layOver, surface } from "../../../player/js/surface.js";
import { STACKED_HEIGHT, drawScene } from "./drawing/stage.js";
import { mix } from "./geometry.js";
import { Labs } from "./labs.js";
import { Situation } from "./situation.js";
import { during, placeOf } from "./storyboard.js";
import { whole } from "./words.js";
/** @import {Brush, Room} from "../../../player/js/types.js" */
/** @import {WidgetHost} from "../../../player/js/widgets.js" */
/** @import {Places} from "./drawing/stage.js" */
/** @import {SceneRecord} from "./record.js" */
/** @import {Choices} from "./situation.js" */

const KEY_PIXELS = 8;

/** @type {(places: number[], pixel: number) => number} */
const nearest = (places, pixel) =>
  places.reduce(
    (best, place, i) => (Math.abs(place - pixel) < Math.abs(places[best] - pixel) ? i : best),
    0,
  );

/** After a drag, its root sends "rh-scene-choice", with the batches and the rounding's value. */
export class Scene {
  /** @param {WidgetHost} host */
  constructor(host) {
    this.host = host;
    /** @type {SceneRecord} */
    this.record = host.data;
    this.stackedHeight = STACKED_HEIGHT;
    this.step = "surprise";
    this.time = 0;
    this.restingTime = 0;
    /** @type {Places} */
    this.places = {};
    this.situation = this.situationOf(new Labs(this.record), this.ownChoices());

    const release = () => this.announce();
    this.value = new Slider("", {
      move: (value) => this.drag({ value }, "snap"),
      release,
      spell: (value) => value.toLocaleString("en-US"),
    });
    this.batches = new Slider("", {
      move: (batches) => this.drag({ batches }, "close"),
      release,
      spell: (batches) =>
        whole(this.record.without === "batches" ? batches * this.record.batchSize : batches),
    });
    this.measured = new Figures();
    this.sliders = element("div", { class: "rh-settings-row" }, this.value.node, this.batches.node);
    this.parts = [this.measured.node, this.sliders];
    this.byHand = element(
      "p",
      { class: "rh-by-hand", hidden: "" },
      element("span", {}, "Moved by hand, not counted "),
      button("Put the grid back", () => this.choose({ shift: null })),
    );
    this.surfaces = this.makeSurfaces();
    host.layer.append(this.byHand);
    this.showControls();
  }

  get isHeld() {
    return this.value.isHeld || this.batches.isHeld || this.surfaces.map.matches(":active");
  }

  /** @type {(batches: number, value: number, labs?: Labs) => boolean} */
  offers(batches, value, { record, reached } = this.situation.labs) {
    return (
      record.sizes.slice(0, reached).includes(batches) && record.rounding.values.includes(value)
    );
  }

  /** @returns {Choices} */
  ownChoices() {
    return {
      batches: this.record.batches,
      value: this.record.rounding.value,
      parts: [],
      shift: null,
    };
  }

  /**
   * When labs part, the view goes to where they did, unless it is there already.
   * @param {Labs} labs
   * @param {Choices} choices
   */
  situationOf(labs, choices) {
    const situation = new Situation(labs, choices);
    if (!situation.isReady || choices.shift) return situation;
    const { parted, plane } = situation.views;
    return !parted.length || plane.parts.includes(parted[0])
      ? situation
      : new Situation(labs, { ...choices, parts: [parted[0], ...plane.parts] });
  }

  /** @param {Partial<Choices>} changes */
  choose(changes) {
    const { labs, choices } = this.situation;
    const parts = this.situation.isReady ? this.situation.views.plane.parts : [];
    this.situation = this.situationOf(labs, { ...choices, parts, ...changes });
    this.showControls();
    this.host.refresh();
  }

  /**
   * @param {Partial<Choices>} changes
   * @param {string} step the first at which the change can be seen
   */
  drag(changes, step) {
    if (this.time < placeOf(step) + 1) this.host.goTo(this.time < 1.01 ? "snap" : step);
    this.choose({ ...changes, shift: null });
  }

  announce() {
    const { batches, value } = this.situation.choices;
    this.sliders.dispatchEvent(
      new CustomEvent("rh-scene-choice", { bubbles: true, detail: { batches, value } }),
    );
  }

  makeSurfaces() {
    /** @type {(moved: number[]) => void} */
    const slide = (moved) => {
      if (!moved.some(Boolean)) return;
      if (this.step === "grid") this.host.goTo("snap");
      this.choose({ shift: slideGrid(this.situation, moved, this.places.grid?.steps ?? [1, -1]) });
    };
    /** @type {(size: number, value: number) => void} */
    const pick = (size, value) => {
      const { sizes, rounding } = this.record;
      const batches = sizes[clamp(size, 0, this.situation.labs.reached - 1)];
      this.drag(
        { batches, value: rounding.values[clamp(value, 0, rounding.values.length - 1)] },
        "map",
      );
    };
    return {
      grid: surface(this.host.layer, "The grid", {
        point: (_, moved) => slide(moved),
        nudge: (across, down) => slide([KEY_PIXELS * across, KEY_PIXELS * down]),
      }),
      map: surface(this.host.layer, "The map's dot", {
        point: ([x, y]) =>
          pick(nearest(this.places.map?.across ?? [], x), nearest(this.places.map?.up ?? [], y)),
        nudge: (across, down) => {
          const { batches, value } = this.situation.choices;
          pick(
            this.record.sizes.indexOf(batches) + across,
            this.record.rounding.values.indexOf(value) - down,
          );
        },
        release: () => this.announce(),
      }),
    };
  }

  showControls() {
    const { record, situation } = this;
    const { batches, value } = situation.choices;
    this.value.rename(record.rounding.label);
    this.value.show(record.rounding.values, value);
    this.value.node.hidden = !record.rounding.setting;
    this.batches.rename(record.without === "batches" ? "Samples" : "Batches B");
    this.batches.show(record.sizes.slice(0, situation.labs.reached), batches);
    this.batches.node.hidden = record.sizes.length < 2;
    this.measured.show(record, situation.choices);
  }

  /**
   * More labs, more counts or another run. A drag that is under way goes on.
   * @param {SceneRecord} record
   */
  update(record) {
    const [before, { choices }] = [this.record, this.situation];
    this.record = record;
    if (record.labs !== before.labs) {
      const fresh = new Labs(record);
      const isSameRun =
        record.runs === before.runs && record.pair === before.pair && record.k === before.k;
      const isSameSetting =
        record.batches === before.batches && record.rounding.value === before.rounding.value;
      const stays =
        isSameRun &&
        this.offers(choices.batches, choices.value, fresh) &&
        (isSameSetting || this.isHeld);
      this.situation = this.situationOf(
        fresh,
        stays ? choices : { ...this.ownChoices(), parts: isSameRun ? choices.parts : [] },
      );
    }
    this.showControls();
  }

  /**
   * @param {string} step
   * @param {number} progress
   * @param {number} arrival from 0 to 1 after a jump, through which the scene winds to its new time
   */
  show(step, progress, arrival) {
    if (!arrival) this.restingTime = this.time;
    this.step = step;
    this.time = this.situation.isReady
      ? mix(this.restingTime, placeOf(step) + progress, arrival)
      : Math.min(1, placeOf(step) + progress);
    if (arrival === 1) this.restingTime = this.time;
  }

  /** @param {string} step */
  caption(step) {
    return captionOf(step, this.situation, this.record);
  }

  /** Of the labs on screen that have ended. */
  fingerprints() {
    return this.situation.outcomes.map(({ model }) => model.fingerprint);
  }

  /** @type {(brush: Brush, room: Room, isScreen: boolean) => string | void} */
  paint(brush, room, isScreen) {
    const { record, situation, surfaces } = this;
    const at = during(this.time);
    const { places, described } = drawScene({ brush, record, situation, at }, room);
    if (!isScreen) return;
    this.places = places;
    const isMovable =
      at("grid") > 0.8 &&
      situation.isShared &&
      Boolean(situation.outcomes[0].shared.rounding.regions);
    layOver(surfaces.grid, isMovable && places.grid?.rect);
    layOver(surfaces.map, at("map") === 1 && places.map?.rect);
    layOver(
      this.byHand,
      Boolean(situation.shift) &&
        (places.grid?.rect ?? { left: 0, top: 0, width: room.width, height: room.height }),
    );
    return described;
  }

  state() {
    return this.situation.choices;
  }

  /** @param {Choices} choices */
  restore(choices) {
    if (JSON.stringify(choices) === JSON.stringify(this.state())) return;
    this.situation = new Situation(this.situation.labs, choices);
    this.showControls();
  }
}

registerWidget("scene", (host) => new Scene(host));
