// Explore's controls beside the scene. Four step through the planned settings, and the others keep the plan.

import { element, setWords } from "../../../../player/js/dom.js";
import { isPromised, PLAN_NAMES } from "./link.js";
import { asTarget, byId } from "./parts.js";

/**
 * @import { Carried, Reading } from "./link.js"
 * @import { Change } from "./parts.js"
 */

const ALTERING = /** @type {const} */ (["noise", "drift", "turn"]);

/** @type {(stops: number[], value: number) => number} */
const nearestStop = (stops, value) =>
  stops.reduce(
    (best, stop, i) => (Math.abs(stop - value) < Math.abs(stops[best] - value) ? i : best),
    0,
  );

/** @param {string} name */
const sliderOf = (name) => byId(`${name}-slider`, "input");

export class Controls {
  /**
   * @param {Carried} carried
   * @param {Change} change
   */
  constructor({ stops, plans, fixed, omissions }, change) {
    this.stops = stops;
    this.omissions = omissions;
    /** @type {Reading["planned"]} */
    this.planned = undefined;
    // A link's own plan, and all else that the table lacks, belongs to the setting that is left.
    const dropped = [...PLAN_NAMES, "samples", "data", "preset", "pair", ...Object.keys(fixed)];
    const replan = () => {
      const chosen = Object.entries(stops).map(([name, values]) => [
        name,
        values[sliderOf(name).valueAsNumber],
      ]);
      change(Object.fromEntries([...dropped.map((name) => [name, null]), ...chosen]));
    };
    for (const [name, values] of Object.entries(stops))
      Object.assign(sliderOf(name), { max: values.length - 1, oninput: replan });
    byId("unplanned").hidden = plans.length > 1;
    byId("to-plan").onclick = () =>
      change({
        samples: null,
        ...Object.fromEntries(PLAN_NAMES.map((name, i) => [name, this.planned?.[i] ?? null])),
      });

    for (const name of ALTERING)
      sliderOf(name).oninput = () => change({ [name]: sliderOf(name).valueAsNumber || null });
    const without = byId("without", "select");
    without.append(...Object.keys(omissions).map((name) => element("option", {}, name)));
    without.onchange = () => change({ without: without.value || null });
  }

  /** @param {Reading} reading */
  show({ values, without, experiment, planned }) {
    this.planned = planned;
    for (const [name, stops] of Object.entries(this.stops)) {
      const isShare = name === "eps" || name === "rho";
      setSlider(
        name,
        nearestStop(stops, values[name]),
        isShare ? asTarget(values[name]) : String(values[name]),
      );
    }
    for (const name of ALTERING)
      setSlider(name, values[name], name === "noise" ? asTarget(values[name]) : `${values[name]}°`);
    byId("without", "select").value = without;
    setWords(byId("without-help"), this.omissions[without] ?? "The whole algorithm runs");
    byId("to-plan").hidden =
      !experiment ||
      !planned ||
      [experiment.batches, experiment.batchSize, experiment.k, experiment.L].join() ===
        planned.join();
    byId("unpromised").hidden = !experiment || isPromised(experiment);
    if (without || ALTERING.some((name) => values[name])) byId("altering", "details").open = true;
  }
}

/** @type {(name: string, position: number, words: string) => void} */
function setSlider(name, position, words) {
  sliderOf(name).valueAsNumber = position;
  sliderOf(name).setAttribute("aria-valuetext", words);
  setWords(byId(`${name}-value`), words);
}
