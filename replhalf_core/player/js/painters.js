/** @import {Ink, Painter, Rect, Type} from "./types.js" */

// A saved file is opened without the page's fonts, so it is laid out in ones that everybody has.
export const PORTABLE_FAMILY = 'Helvetica, Arial, "Liberation Sans", sans-serif';
// From the middle of a line of text down to its baseline, in ems.
const BASELINE_DROP = 0.35;
const HALO_WIDTH = 0.28;

/** @implements {Painter} */
export class CanvasPainter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {string} family
   */
  constructor(canvas, family) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.family = family;
  }

  /**
   * Clears the canvas and gives it a size in CSS pixels.
   * @param {number} width
   * @param {number} height
   * @param {number} density
   */
  begin(width, height, density) {
    const { context } = this;
    const [across, down] = [Math.round(width * density), Math.round(height * density)];
    if (context.canvas.width !== across) context.canvas.width = across;
    if (context.canvas.height !== down) context.canvas.height = down;
    context.setTransform(density, 0, 0, density, 0, 0);
    context.clearRect(0, 0, width + 1, height + 1);
    context.lineJoin = "round";
  }

  /** @type {Painter["path"]} */
  path(points, closed, ink) {
    const { context } = this;
    context.beginPath();
    for (let i = 0; i < points.length; i += 2) context.lineTo(points[i], points[i + 1]);
    if (closed) context.closePath();
    this.apply(ink);
  }

  /** @type {Painter["cell"]} */
  cell(left, top, right, bottom, fill, opacity) {
    Object.assign(this.context, { fillStyle: fill, globalAlpha: opacity }).fillRect(
      left,
      top,
      right - left,
      bottom - top,
    );
  }

  /** @type {Painter["circle"]} */
  circle(x, y, radius, ink) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.apply(ink);
  }

  /** @type {Painter["bitmap"]} */
  bitmap(image, { left, top, width, height }, opacity) {
    Object.assign(this.context, { globalAlpha: opacity, imageSmoothingEnabled: false }).drawImage(
      image,
      left,
      top,
      width,
      height,
    );
  }

  /** @param {Ink} ink */
  apply(ink) {
    const { context } = this;
    context.globalAlpha = ink.opacity;
    if (ink.fill) {
      context.fillStyle = ink.fill;
      context.fill();
    }
    if (ink.stroke) {
      context.strokeStyle = ink.stroke;
      context.lineWidth = ink.width ?? 1;
      if (ink.dash) context.setLineDash([ink.dash, ink.dash * 0.7]);
      context.stroke();
      if (ink.dash) context.setLineDash([]);
    }
  }

  /** @param {Type} type */
  setFont(type) {
    this.context.font = `${type.bold ? 700 : 400} ${type.size.toFixed(1)}px ${this.family}`;
  }

  /** @type {Painter["text"]} */
  text(words, x, y, type) {
    const { context } = this;
    context.save();
    this.setFont(type);
    context.translate(x, y);
    if (type.upright) context.rotate(-Math.PI / 2);
    context.textAlign = type.align ?? "left";
    context.globalAlpha = type.opacity ?? 1;
    if (type.halo) {
      context.strokeStyle = type.halo;
      context.lineWidth = type.size * HALO_WIDTH;
      context.strokeText(words, 0, type.size * BASELINE_DROP);
    }
    context.fillStyle = type.colour ?? "";
    context.fillText(words, 0, type.size * BASELINE_DROP);
    context.restore();
  }

  /** @type {Painter["measure"]} */
  measure(words, type) {
    this.setFont(type);
    return this.context.measureText(words).width;
  }

  /** @type {Painter["clipped"]} */
  clipped(rect, draw) {
    const { context } = this;
    context.save();
    context.beginPath();
    // Whole pixels: a clip with soft edges slows everything that is drawn inside it.
    const [left, top] = [Math.floor(rect.left), Math.floor(rect.top)];
    context.rect(left, top, Math.ceil(rect.width) + 1, Math.ceil(rect.height) + 1);
    context.clip();
    draw();
    context.restore();
  }
}

/** @param {number} value */
const brief = (value) => Math.round(value * 100) / 100;

/** @implements {Painter} */
export class SvgPainter {
  /**
   * @param {number} width
   * @param {number} height
   * @param {string} title
   */
  constructor(width, height, title) {
    this.ruler = new CanvasPainter(document.createElement("canvas"), PORTABLE_FAMILY);
    /** @type {Element} */
    this.parent = document.createElement("div");
    this.root = this.add("svg", {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": PORTABLE_FAMILY,
      "stroke-linejoin": "round",
    });
    this.parent = this.root;
    this.clips = 0;
    this.add("title", {}, title);
  }

  /**
   * @param {string} tag
   * @param {Record<string, string | number | undefined>} attributes
   * @param {string} words
   */
  add(tag, attributes, words = "") {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined) continue;
      node.setAttribute(name, String(typeof value === "number" ? brief(value) : value));
    }
    // XML has no way to write a control character.
    node.textContent = words.replace(/[\u0000-\u001f\ufffe\uffff]/g, " ");
    return this.parent.appendChild(node);
  }

  /** @param {Ink} ink */
  static attributes(ink) {
    return {
      fill: ink.fill ?? "none",
      stroke: ink.stroke,
      "stroke-width": ink.stroke ? ink.width : undefined,
      "stroke-dasharray": ink.dash ? `${brief(ink.dash)} ${brief(ink.dash * 0.7)}` : undefined,
      "fill-opacity": ink.fill && ink.opacity < 1 ? ink.opacity : undefined,
      "stroke-opacity": ink.stroke && ink.opacity < 1 ? ink.opacity : undefined,
    };
  }

  /** @type {Painter["path"]} */
  path(points, closed, ink) {
    const attributes = { points: points.map(brief).join(" "), ...SvgPainter.attributes(ink) };
    this.add(closed ? "polygon" : "polyline", attributes);
  }

  /** @type {Painter["cell"]} */
  cell(left, top, right, bottom, fill, opacity) {
    this.add("rect", {
      x: left,
      y: top,
      width: right - left,
      height: bottom - top,
      fill,
      "fill-opacity": opacity,
    });
  }

  /** @type {Painter["circle"]} */
  circle(x, y, radius, ink) {
    this.add("circle", { cx: x, cy: y, r: radius, ...SvgPainter.attributes(ink) });
  }

  /** @type {Painter["bitmap"]} */
  bitmap(image, { left, top, width, height }, opacity) {
    this.add("image", {
      x: left,
      y: top,
      width,
      height,
      opacity,
      href: image.toDataURL(),
      style: "image-rendering: pixelated",
    });
  }

  /** @type {Painter["text"]} */
  text(words, x, y, type) {
    const attributes = {
      transform: `translate(${brief(x)} ${brief(y)})${type.upright ? " rotate(-90)" : ""}`,
      y: type.size * BASELINE_DROP,
      "font-size": type.size,
      "font-weight": type.bold ? 700 : undefined,
      "text-anchor": { left: "start", center: "middle", right: "end" }[type.align ?? "left"],
      opacity: type.opacity,
    };
    if (type.halo) {
      const halo = { fill: "none", stroke: type.halo, "stroke-width": type.size * HALO_WIDTH };
      this.add("text", { ...attributes, ...halo, "aria-hidden": "true" }, words);
    }
    this.add("text", { ...attributes, fill: type.colour }, words);
  }

  /** @type {Painter["measure"]} */
  measure(words, type) {
    return this.ruler.measure(words, type);
  }

  /** @type {Painter["clipped"]} */
  clipped({ left, top, width, height }, draw) {
    const id = `panel-${++this.clips}`;
    this.parent = this.add("clipPath", { id });
    this.add("rect", { x: left, y: top, width, height });
    this.parent = this.root;
    this.parent = this.add("g", { "clip-path": `url(#${id})` });
    draw();
    this.parent = this.root;
  }

  finish() {
    return new XMLSerializer().serializeToString(this.root);
  }
}

/**
 * A rectangle's corners, as a path.
 * @param {Rect} rect
 */
export function corners({ left, top, width, height }) {
  return [left, top, left + width, top, left + width, top + height, left, top + height];
}

/** @type {(middle: number[], half: number) => Rect} */
export const squareAround = ([x, y], half) => ({
  left: x - half,
  top: y - half,
  width: 2 * half,
  height: 2 * half,
});
