// The player as a Streamlit component.
import "../../features/widgets.js";
import { mountPlayer } from "../../player/js/player.js";

/** @typedef {(name: string, value: unknown) => void} Setter */

/**
 * Streamlit calls this again for new data or a new theme, and the clean-up only on leaving.
 * @param {{parentElement: HTMLElement, data: Uint8Array, setTriggerValue: Setter}} component
 */
export default function ({ parentElement, data, setTriggerValue }) {
  const { deck, options, edges } = JSON.parse(new TextDecoder().decode(data));
  const onEdge = (/** @type {string} */ edge) =>
    edges.includes(edge) && (setTriggerValue(edge, true), true);
  const player = mountPlayer(parentElement, deck, { ...options, onEdge });
  return () => player.destroy();
}
