// Pictures that are computed in the browser, such as points that the reader drags.
import { fromPixels, toPixels } from "./project.js";
import { nameSurface, surface } from "./surface.js";
/** @import {Brush, Panel, Picture, PlacedPanel, Readout, Room} from "./types.js" */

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
    this.widget = make(host);
    /** @type {Map<string, {node: HTMLElement, placed: PlacedPanel, pixel: number[]}>} */
    this.grips = new Map();
  }

  /** @param {Picture} picture */
  placeHandles(picture) {
    for (const handle of this.widget.handles?.() ?? []) {
      const placed = picture.panels.find(({ panel }) => panel.id === handle.panel);
      if (!placed) continue;
      const node = this.grips.get(handle.id)?.node ?? this.addGrip(handle.id);
      const pixel = toPixels(placed, [handle.x, handle.y]);
      nameSurface(node, handle.label);
      Object.assign(node.style, { left: `${pixel[0]}px`, top: `${pixel[1]}px` });
      this.grips.set(handle.id, { node, placed, pixel });
    }
  }

  /** @param {string} id */
  addGrip(id) {
    /** @param {(pixel: number[]) => number[]} next */
    const move = (next) => {
      const grip = this.grips.get(id);
      if (!grip) return;
      const [x, y] = (grip.pixel = next(grip.pixel));
      const [across, up] = fromPixels(grip.placed, x, y);
      this.widget.move?.(id, across, up);
      this.host.redraw();
    };
    const node = surface(this.host.layer, "", {
      point: (at, moved) => moved.some(Boolean) && move(() => at),
      nudge(across, down, isFar) {
        const stride = isFar ? 24 : 6;
        move(([x, y]) => [x + stride * across, y + stride * down]);
      },
    });
    node.dataset.handle = id;
    return Object.assign(node, { hidden: false, className: "rh-surface rh-handle" });
  }

  remove() {
    this.host.layer.replaceChildren();
    for (const part of this.widget.parts ?? []) part.remove();
  }
}
