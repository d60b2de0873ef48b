// Explore's five controls. Four step through the planned settings, and L moves freely.

import { setWords } from "../../../../player/js/dom.js";
import { PLAN_NAMES } from "./link.js";
import { asTarget, byId } from "./parts.js";

/**
 * @import { Carried, Reading } from "./link.js"
 * @import { Change } from "./parts.js"
 */

/** @type {(stops: number[], value: number) => number} */
const nearestStop = (stops, value) =>
  stops.reduce((best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best), 0);

export class Sliders {
  /**
   * @param {Carried} carried
   * @param {Change} change
   */
  constructor({ stops, plans, limits, fixed }, change) {
    this.stops = stops;
    /** @type {Reading["planned"]} */
    this.planned = undefined;
    // A link's own plan, and all else that the table lacks, belongs to the setting that is left.
    const dropped = [...PLAN_NAMES, "samples", "data", "preset", "pair", ...Object.keys(fixed)];
    const replan = () => {
      const chosen = Object.entries(stops).map(([name, values]) => [name, values[byId(name + "-slider", "input").valueAsNumber]]);
      change(Object.fromEntries([...dropped.map((name) => [name, null]), ...chosen]));
    };
    for (const [name, values] of Object.entries(stops)) {
      Object.assign(byId(name + "-slider", "input"), { max: values.length - 1, oninput: replan });
    }
    byId("unplanned").hidden = plans.length > 1;
    const length = byId("L-slider", "input");
    Object.assign(length, { min: limits.L.low, max: limits.L.high, oninput: () => change({ L: length.valueAsNumber }) });
    byId("L-planned").onclick = () => {
      change({ L: this.planned?.[3] ?? null });
      length.focus();
    };
  }

  /** @param {Reading} reading */
  show({ values, experiment, planned }) {
    this.planned = planned;
    for (const [name, stops] of Object.entries(this.stops)) {
      const isShare = name === "eps" || name === "rho";
      setSlider(name, nearestStop(stops, values[name]), isShare ? asTarget(values[name]) : String(values[name]));
    }
    const L = experiment?.L ?? planned?.[3];
    byId("L-slider", "input").disabled = !experiment;
    setSlider("L", L ?? 1, L?.toFixed(2) ?? "");
    byId("L-planned").hidden = !experiment || !planned || L === planned[3];
    setWords(byId("L-planned"), `Back to ${planned?.[3].toFixed(2)}`);
  }
}

/** @type {(name: string, position: number, words: string) => void} */
function setSlider(name, position, words) {
  const slider = byId(name + "-slider", "input");
  slider.valueAsNumber = position;
  slider.setAttribute("aria-valuetext", words);
  setWords(byId(name + "-value"), words);
}
