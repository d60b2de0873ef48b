// A pad for drawing two classes of points, by mouse, touch or keyboard.
import { ARROWS } from "../../../player/js/dom.js";
import { component } from "../../../ui/js/component.js";
import "./drawing.css";

/** @typedef {[x: number, y: number, pen: number]} Point x and y lie in [−1, 1], with y upwards */

const SPACING = 0.035;
const SPRAY = 0.09;

/** @param {number} value */
const inside = (value) => Math.round(Math.max(-0.98, Math.min(0.98, value)) * 1000) / 1000;

class Pad {
  /**
   * @param {HTMLElement} parent
   * @param {{html: string, points: Point[], most: number}} sent
   * @param {(points: Point[]) => void} onChange
   */
  constructor(parent, { html, points, most }, onChange) {
    parent.insertAdjacentHTML("beforeend", html);
    this.root = /** @type {HTMLElement} */ (parent.lastElementChild);
    // The pad keeps its own points, so that a slow answer from the server cannot undo a stroke.
    this.points = points;
    this.most = most;
    this.send = () => onChange(this.points);
    /** @type {Point[][]} */
    this.history = [];
    this.pen = 0;
    this.cursor = { x: 0, y: 0 };
    /** @type {{x: number, y: number} | null} Where the stroke in progress last left a point. */
    this.last = null;
    this.svg = /** @type {SVGSVGElement} */ (this.part("svg"));

    this.svg.onpointerdown = (event) => this.press(event);
    this.svg.onpointermove = (event) => this.drag(event);
    this.svg.onlostpointercapture = () => {
      this.last = null;
      this.send();
    };
    this.svg.onkeydown = (event) => this.key(event);
    for (const button of this.root.querySelectorAll("button"))
      button.onclick = () => this.act(button.dataset);
    this.draw();
  }

  /** @param {string} selector */
  part(selector) {
    return /** @type {Element} */ (this.root.querySelector(selector));
  }

  /** @param {PointerEvent} event */
  place(event) {
    const box = this.svg.getBoundingClientRect();
    return {
      x: (2 * (event.clientX - box.left)) / box.width - 1,
      y: 1 - (2 * (event.clientY - box.top)) / box.height,
    };
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    this.svg.setPointerCapture(event.pointerId);
    this.history.push(this.points);
    this.last = this.place(event);
    this.add(this.last.x, this.last.y);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const here = this.place(event);
    if (!this.last || Math.hypot(here.x - this.last.x, here.y - this.last.y) < SPACING) return;
    this.last = here;
    const scatter = () => SPRAY * (2 * Math.random() - 1);
    this.add(here.x + scatter(), here.y + scatter());
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = ARROWS[event.key];
    const pen = ["a", "b"].indexOf(event.key.toLowerCase());
    if (step) {
      const size = event.shiftKey ? 0.02 : 0.1;
      const { x, y } = this.cursor;
      this.cursor = { x: inside(x + size * step[0]), y: inside(y - size * step[1]) };
    } else if (pen >= 0) {
      this.pen = pen;
    } else if (event.key === "Enter" || event.key === " ") {
      this.history.push(this.points);
      this.add(this.cursor.x, this.cursor.y);
      this.send();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    this.draw();
  }

  /** @param {DOMStringMap} button */
  act({ pen, action }) {
    if (pen) {
      this.pen = Number(pen);
    } else {
      if (action === "clear") this.history.push(this.points);
      this.points = action === "clear" ? [] : (this.history.pop() ?? this.points.slice(0, -1));
      this.send();
    }
    this.draw();
  }

  /** @param {number} x @param {number} y */
  add(x, y) {
    if (this.points.length >= this.most) return;
    /** @type {Point} */
    const point = [inside(x), inside(y), this.pen];
    this.points = [...this.points, point];
    this.draw();
  }

  draw() {
    this.part(".points").innerHTML = this.points
      .map(([x, y, pen]) =>
        pen
          ? `<rect class="pen1" x="${100 * x - 2}" y="${-100 * y - 2}" width="4" height="4"/>`
          : `<circle class="pen0" cx="${100 * x}" cy="${-100 * y}" r="2.3"/>`,
      )
      .join("");
    const { x, y } = this.cursor;
    this.part(".cursor").setAttribute("transform", `translate(${100 * x} ${-100 * y})`);
    this.part(".invitation").setAttribute("display", this.points.length ? "none" : "inline");
    this.root.querySelectorAll("[data-pen]").forEach((button, pen) => {
      button.setAttribute("aria-pressed", String(pen === this.pen));
    });
    const second = this.points.filter((point) => point[2]).length;
    const full = this.points.length >= this.most ? " The pad is full." : "";
    this.part(".count").textContent =
      `${this.points.length - second} of class A, ${second} of class B.${full}`;
  }

  destroy() {
    this.root.remove();
  }
}

export default component(
  (parent, sent, call) => new Pad(parent, sent, (points) => call.setStateValue("points", points)),
);
