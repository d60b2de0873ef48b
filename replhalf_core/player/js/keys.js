// The keyboard and the clicker. Of several players on a page, the last one touched listens.
import { rest } from "./presenting/rest.js";
/** @import {Player} from "./player.js" */

const TYPED_IN =
  "textarea, [contenteditable=true], [role=dialog], [role=listbox], [role=menu], [role=grid]";
const DRAGGED = "input[type=range], .rh-surface";
const USES_ARROWS = `${TYPED_IN}, ${DRAGGED}, input:not([type=checkbox]), select, [role=tab]`;
const USES_UP_AND_DOWN = `${TYPED_IN}, input:not([type=range], [type=checkbox]), select, .rh-surface, .rh-notes`;
const USES_SPACE = `${TYPED_IN}, input:not([type=range]), select, button, summary, [role=button]`;

/**
 * @param {Player} player
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionFor(player, { key, target, shiftKey }) {
  /** @param {string} selector */
  const focusIn = (selector) => target instanceof Element && target.closest(selector);
  if (key === "PageDown") return () => player.forward();
  if (key === "PageUp") return () => player.back();
  if (key === " ") return focusIn(USES_SPACE) ? undefined : () => player.toggle();
  // Some clickers send the up and down arrows. Where nothing scrolls, they pass over a slider too.
  const { presenter, standalone } = player.options;
  if ((presenter || standalone) && !shiftKey && !focusIn(USES_UP_AND_DOWN)) {
    if (key === "ArrowDown") return () => player.forward();
    if (key === "ArrowUp") return () => player.back();
  }
  if (focusIn(USES_ARROWS) && !focusIn(".rh-scrubber")) return undefined;
  if (key === "ArrowRight") return () => player.forward();
  if (key === "ArrowLeft") return () => player.back();
  return undefined;
}

/**
 * @param {Player} player
 * @param {AbortSignal} signal
 */
export function listenToKeys(player, signal) {
  const { root } = player;
  root.classList.add("rh-listening");
  const claim = () => {
    for (const other of document.querySelectorAll(".rh-listening"))
      other.toggleAttribute("data-keys", other === root);
  };
  root.addEventListener("pointerdown", claim);
  root.addEventListener("focusin", claim);
  const isListening = () => {
    const visible = [...document.querySelectorAll(".rh-listening")].filter(
      (other) => other.clientWidth,
    );
    return root === (visible.find((other) => other.hasAttribute("data-keys")) ?? visible[0]);
  };
  // Some clickers send arrow keys, which must not move what the mouse has just let go of.
  const takeFocusBack = () => {
    if (document.activeElement?.matches(DRAGGED) && isListening())
      root.focus({ preventScroll: true });
  };
  window.addEventListener("pointerup", takeFocusBack, { signal });
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (!isListening() || event.altKey || event.ctrlKey || event.metaKey) return;
    const action = actionFor(player, event);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    rest();
    action();
  };
  // In the capture phase, so that a clicker's PageDown never reaches a focused slider.
  window.addEventListener("keydown", onKey, { capture: true, signal });
}
