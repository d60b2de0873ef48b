// Pictures that are computed in the browser, such as points that the reader drags.
import { ARROWS, element } from "./dom.js";
import { fromPixels, toPixels } from "./project.js";
/** @import {Brush, Panel, Picture, Readout, Room} from "./types.js" */

/**
 * @typedef {object} WidgetHost
 * @property {any} data what Python sent
 * @property {HTMLElement} layer lies over the picture
 * @property {(view: string) => void} goTo asks for the step that shows this view
 * @property {() => void} refresh draws at once
 * @property {() => void} redraw call after any change of the widget's own making
 * @property {() => boolean} reducedMotion
 */

/** @typedef {{id: string, panel: string, label: string, x: number, y: number}} Handle */

/**
 * @typedef {object} Widget
 * @property {() => Panel[]} [panels] the picture as it is now
 * @property {(brush: Brush, room: Room, isScreen: boolean) => string | void} [paint] draws it, in
 *   place of panels, and returns what it shows in words, for screen readers
 * @property {number} [stackedHeight] of what it paints on a phone, in widths
 * @property {(view: string, progress: number, arrival: number) => void} [show] called before each
 *   drawing
 * @property {(view: string) => string} [caption]
 * @property {HTMLElement[]} [parts] its own figures and sliders, which go under the picture
 * @property {(data: any) => void} [update] takes new data for the same step, and keeps its state
 * @property {() => unknown} [state]
 * @property {(state: any) => void} [restore]
 * @property {() => Handle[]} [handles] points to move by mouse, touch or arrow keys
 * @property {(id: string, x: number, y: number) => void} [move] a handle is asked to go here
 * @property {() => Readout[]} [figures] shown instead of the step's own
 * @property {(seconds: number) => boolean} [tick] called before each drawing; true asks for another
 */

/** @type {Map<string, (host: WidgetHost) => Widget>} */
const WIDGET_MAKERS = new Map();

/**
 * @param {string} name
 * @param {(host: WidgetHost) => Widget} make
 */
export function registerWidget(name, make) {
  WIDGET_MAKERS.set(name, make);
}

/** A widget on screen, with a focusable element over each of its handles. */
export class LiveWidget {
  /**
   * @param {string} name
   * @param {WidgetHost} host
   */
  constructor(name, host) {
    const make = WIDGET_MAKERS.get(name);
    if (!make) throw new Error(`No script has registered the widget "${name}".`);
    this.host = host;
    this.name = name;
    this.layer = host.layer;
    this.widget = make(host);
    /**
     * @type {Map<string, {node: HTMLElement, pixel: number[],
     *   goTo: (x: number, y: number) => void}>}
     */
    this.grips = new Map();
  }

  /** @param {Picture} picture */
  placeHandles(picture) {
    for (const handle of this.widget.handles?.() ?? []) {
      const placed = picture.panels.find(({ panel }) => panel.id === handle.panel);
      if (!placed) continue;
      const node = this.grips.get(handle.id)?.node ?? this.addGrip(handle.id);
      const pixel = toPixels(placed, [handle.x, handle.y]);
      node.setAttribute("aria-label", `${handle.label}. Drag, or use the arrow keys.`);
      Object.assign(node.style, { left: `${pixel[0]}px`, top: `${pixel[1]}px` });
      /** @type {(x: number, y: number) => void} */
      const goTo = (x, y) => {
        const [across, up] = fromPixels(placed, x, y);
        this.widget.move?.(handle.id, across, up);
        this.host.redraw();
      };
      this.grips.set(handle.id, { node, pixel, goTo });
    }
  }

  /** @param {string} id */
  addGrip(id) {
    const node = element("button", { type: "button", class: "rh-handle", "data-handle": id });
    node.addEventListener("pointerdown", (event) => node.setPointerCapture(event.pointerId));
    node.addEventListener("pointermove", (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      const { left, top } = this.layer.getBoundingClientRect();
      this.grips.get(id)?.goTo(event.clientX - left, event.clientY - top);
    });
    node.addEventListener("keydown", (event) => {
      const [nudge, grip] = [ARROWS[event.key], this.grips.get(id)];
      if (!nudge || !grip) return;
      event.preventDefault();
      grip.pixel = grip.pixel.map((at, axis) => at + nudge[axis] * (event.shiftKey ? 24 : 6));
      grip.goTo(grip.pixel[0], grip.pixel[1]);
    });
    return this.layer.appendChild(node);
  }

  remove() {
    this.layer.replaceChildren();
    for (const part of this.widget.parts ?? []) part.remove();
  }
}
