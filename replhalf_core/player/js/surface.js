// A part of the picture that takes a mouse, a finger or the arrow keys.
import { ARROWS, element } from "./dom.js";
/** @import {Rect} from "./types.js" */

/**
 * Lays an element over a rectangle of the picture, or hides it.
 * @param {HTMLElement} node
 * @param {Rect | undefined | false} rect
 */
export function layOver(node, rect) {
  node.hidden = !rect;
  if (rect)
    for (const [side, pixels] of Object.entries(rect)) node.style.setProperty(side, `${pixels}px`);
}

/** @type {(node: Element, name: string) => void} */
export const nameSurface = (node, name) =>
  node.setAttribute("aria-label", `${name}. Drag, or use the arrow keys.`);

/**
 * @param {HTMLElement} layer lies over the picture, and gets the surface
 * @param {string} name
 * @param {object} how
 * @param {(at: number[], moved: number[]) => void} how.point pixels from the picture's corner, and
 *   since the last call
 * @param {(across: number, down: number, isFar: boolean) => void} how.nudge
 * @param {() => void} [how.release]
 */
export function surface(layer, name, { point, nudge, release }) {
  const node = element("div", {
    class: "rh-surface",
    role: "application",
    tabindex: 0,
    hidden: "",
  });
  nameSurface(node, name);
  let last = [0, 0];
  /** @type {(event: PointerEvent, isPress: boolean) => void} */
  function follow({ clientX, clientY }, isPress) {
    const box = layer.getBoundingClientRect();
    // A talk's preview is scaled as a whole.
    const scale = layer.offsetWidth / box.width;
    const at = [scale * (clientX - box.left), scale * (clientY - box.top)];
    point(at, isPress ? [0, 0] : [at[0] - last[0], at[1] - last[1]]);
    last = at;
  }
  node.addEventListener("pointerdown", (event) => {
    node.setPointerCapture(event.pointerId);
    follow(event, true);
  });
  node.addEventListener(
    "pointermove",
    (event) => node.hasPointerCapture(event.pointerId) && follow(event, false),
  );
  node.addEventListener("lostpointercapture", () => release?.());
  node.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    nudge(arrow[0], arrow[1], event.shiftKey);
    release?.();
  });
  return layer.appendChild(node);
}
