// A Plotly chart, with buttons that save it. See player/blocks.py.
// This build has only lines, markers and bars, and loads in a fifth of the time of Streamlit's.
// @ts-expect-error It comes with no types.
import Plotly from "plotly.js-basic-dist-min";
import { button, download, element } from "../../player/js/dom.js";
import { SvgPainter } from "../../player/js/painters.js";
import { component } from "./component.js";

/**
 * @typedef {{figure: {data: object[], layout: any}, name: string, alt: string, heading: string,
 *   csv: string | null}} Sent
 */

const CONFIG = { displayModeBar: false, showSendToCloud: false };
const LINE_PIXELS = 20;

export default component((parent, { chart }) => {
  const drawn = chart && new Chart(parent);
  return { update: (sent) => drawn?.show(sent.chart), destroy: () => drawn?.destroy() };
});

export class Chart {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.text = "";
    this.drawn = Promise.resolve();
    this.plot = element("div", { role: "img" });
    this.buttons = Object.fromEntries(
      ["svg", "png", "csv"].map((kind) => [
        kind,
        button(kind.toUpperCase(), () => this.save(kind)),
      ]),
    );
    const saves = element(
      "div",
      { class: "rh-frame rh-saves" },
      "Save ",
      ...Object.values(this.buttons),
    );
    this.node = parent.appendChild(element("div", { class: "rh-chart" }, this.plot, saves));
    this.width = this.node.clientWidth;
    this.resizing = new ResizeObserver(
      () => this.node.clientWidth && this.node.clientWidth !== this.width && this.draw(),
    );
    this.resizing.observe(this.node);
  }

  /** A fresh copy each time, since Plotly writes into what it is given. @returns {Sent} */
  get sent() {
    return JSON.parse(this.text);
  }

  /** @param {string} text */
  show(text) {
    if (text === this.text) return;
    this.text = text;
    const { name, alt, csv } = this.sent;
    this.plot.setAttribute("aria-label", alt);
    for (const [kind, each] of Object.entries(this.buttons))
      each.setAttribute("aria-label", `Save ${name} as ${kind.toUpperCase()}`);
    this.buttons.csv.hidden = csv === null;
    this.draw();
  }

  draw() {
    const { data, layout } = this.sent.figure;
    this.width = this.node.clientWidth;
    this.drawn = Plotly.react(
      this.plot,
      data,
      { ...layout, width: this.width || undefined },
      CONFIG,
    );
  }

  /** @param {string} kind */
  async save(kind) {
    const { figure, name, heading, csv } = this.sent;
    if (kind === "csv") return download(`${name}.csv`, csv ?? "", "text/csv;charset=utf-8");
    const size = { width: Math.max(this.width, 640), height: Math.max(figure.layout.height, 360) };
    const drawn = await Plotly.toImage(figure, { format: "svg", imageDataOnly: true, ...size });
    const svg = withHeading(drawn, heading, { ...figure.layout, ...size });
    if (kind === "svg") return download(`${name}.svg`, svg, "image/svg+xml");
    const image = Object.assign(new Image(), {
      src: `data:image/svg+xml,${encodeURIComponent(svg)}`,
    });

    await image.decode();
    const canvas = Object.assign(element("canvas"), {
      width: 3 * image.width,
      height: 3 * image.height,
    });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    element("a", { href: canvas.toDataURL(), download: `${name}.png` }).click();
  }

  destroy() {
    this.resizing.disconnect();
    this.drawn.then(() => Plotly.purge(this.plot)); // Plotly throws if it is purged as it draws.
    this.node.remove();
  }
}

/**
 * Plotly's own title would run into the legend, so the picture is made taller by these lines.
 * @param {string} source @param {string} heading
 * @param {{width: number, height: number, paper_bgcolor: string, font: {color: string}}} layout
 */
function withHeading(source, heading, { width, height, paper_bgcolor, font }) {
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const lines = heading.match(new RegExp(`\\S.{0,${Math.floor(width / 8.5)}}(?=\\s|$)`, "g")) ?? [];
  const room = LINE_PIXELS * (lines.length + 0.6);
  const painter = new SvgPainter(width, height + room, heading);
  painter.cell(0, 0, width, height + room, paper_bgcolor, 1);
  lines.forEach((line, at) =>
    painter.text(line, 10, LINE_PIXELS * (at + 0.75), {
      size: 15,
      bold: !at,
      colour: font.color,
    }),
  );
  painter.add("g", { transform: `translate(0 ${room})` }).append(svg);
  return painter.finish();
}
