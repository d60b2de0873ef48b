// The player as a Streamlit component.
import "../../features/widgets.js";
import { mountPlayer } from "../../player/js/player.js";

/** @typedef {(name: string, value: unknown) => void} Setter */

/** @type {(event: Event) => void} */
let stageReport;

/**
 * Streamlit calls this again for new data or a new theme, and the clean-up only on leaving.
 * @param {{parentElement: HTMLElement, data: Uint8Array, setTriggerValue: Setter, setStateValue: Setter}} component
 */
export default function ({ parentElement, data, setTriggerValue, setStateValue }) {
  const { deck, options, edges, reportsStage } = JSON.parse(new TextDecoder().decode(data));
  const onEdge = (/** @type {string} */ edge) => edges.includes(edge) && (setTriggerValue(edge, true), true);
  const player = mountPlayer(parentElement, deck, { ...options, onEdge });
  // A trigger would be lost if the menu's button were pressed before the server had read it.
  const report = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).closest(".st-key-reports-stage") && setStateValue("stage", [Date.now(), player.root.dataset.stage]);
  if (reportsStage) {
    document.removeEventListener("click", stageReport);
    document.addEventListener("click", (stageReport = report));
  }
  return () => {
    document.removeEventListener("click", report);
    player.destroy();
  };
}
