// Beside the play buttons: what can be broken at the step on screen.
import { element } from "../../../../player/js/dom.js";
import { controls, followThePlan, tickBox } from "../../../../ui/js/controls.js";
import { menu } from "../../../../ui/js/menu.js";
/** @import {Address, Values} from "../../../../ui/js/address.js" */

/** What each switch says, and the steps that show it. */
const SWITCHES = {
  batches: { label: "Batches and average", steps: ["first", "many", "gather", "close"] },
  projection: { label: "Projection", steps: ["turn"] },
  sharing: { label: "Shared seed", steps: ["turn", "grid"] },
  randomness: { label: "Randomness", steps: ["grid"] },
  rounding: { label: "Rounding", steps: ["snap"] },
};
const ASSUMPTIONS =
  "The theorem needs clean labels, and one population for all labs. The plan stays as it is.";

/**
 * Stops for the turn's slider. The labs part only within a fraction of a degree of an edge of the
 * grid, so that fraction gets a third of the slider.
 * @param {number} edge degrees
 */
export function turnsAround(edge) {
  const near = Array.from({ length: 25 }, (_, i) =>
    Number((edge + (Math.abs(i - 12) * (i - 12)) / 200).toFixed(3)),
  );
  const far = Array.from({ length: 46 }, (_, i) => i * Math.ceil((edge + 1) / 45));
  return [...new Set([...near, ...far])].sort((a, b) => a - b);
}

export class Tools {
  /** @param {Address} address @param {(changes: Values) => void} change */
  constructor(address, change) {
    this.address = address;
    this.switches = Object.entries(SWITCHES).map(([name, { label, steps }]) => {
      const [node, input] = tickBox(label, (isOn) =>
        change({
          without: isOn ? "nothing" : name,
          ...(name === "randomness" && { turn: "0" }),
        }),
      );
      input.setAttribute("role", "switch");
      Object.assign(node, { className: "rh-switch", title: "Switch it off to see what it is for" });
      return { name, steps, input, node };
    });
    this.turn = controls(address, "turn")[0];
    this.assumptions = menu(
      "Break an assumption",
      element("p", {}, ASSUMPTIONS),
      ...controls(address, "Assumptions"),
    );
    this.node = element(
      "div",
      { class: "rh-tools" },
      ...this.switches.map(({ node }) => node),
      this.turn,
      followThePlan(address),
      this.assumptions,
    );
  }

  /** @param {{stage?: string, stepId?: string}} place of the player */
  show({ stage = "", stepId = "" }) {
    const { without, turn, noise, drift } = this.address.values;
    for (const { name, steps, input, node } of this.switches) {
      input.checked = without !== name;
      node.hidden = input.checked && !steps.includes(stepId);
    }
    this.turn.hidden = without !== "randomness" && !Number(turn);
    const isInUse = this.assumptions.open || Number(noise) || Number(drift);
    this.assumptions.hidden = !isInUse && !["verdict", "map"].includes(stage);
  }
}
