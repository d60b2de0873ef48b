// The scene's steps. Every picture is a function of the time alone: 3.5 is halfway through step 4.
import { ease } from "../../../player/js/blend.js";
import { clamp } from "../../../player/js/layout.js";
import STEPS from "../storyboard.json";

export { STEPS };

/** @type {(id: string) => number} */
export const placeOf = (id) => STEPS.findIndex((step) => step.id === id);

/**
 * How far a step has come, from 0 to 1, gently: the whole step, or a part of it.
 * @typedef {(id: string, from?: number, to?: number) => number} During
 */

/** @type {(time: number) => During} */
export const during =
  (time) =>
  (id, from = 0, to = 1) =>
    ease(clamp((time - placeOf(id) - from) / (to - from), 0, 1));
