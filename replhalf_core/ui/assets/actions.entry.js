// What every page does in the browser: saving a chart, leaving presenter mode, following the theme.

const page = /** @type {Window & {replhalfActions?: AbortController, replhalfPressedByMouse?: boolean,
  replhalfTheme?: string}} */ (window);

const LINE_PIXELS = 20;

/** @param {string} address @param {string} name */
function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

/** @param {HTMLElement} button */
async function saveChart(button) {
  const { save: format, name, content, heading } = button.dataset;
  if (format === "csv") return download(`data:text/csv;base64,${content}`, `${name}.csv`);
  const chart = button.closest('[data-testid="stVerticalBlock"]')?.querySelector(".js-plotly-plot");
  if (!chart) return;
  const [width, height] = [Math.max(chart.clientWidth, 640), Math.max(chart.clientHeight, 360)];
  const { data, layout } = /** @type {any} */ (chart);
  const image = new Image();
  const drawn = await /** @type {any} */ (window).Plotly.toImage({ data, layout }, { format: "svg", width, height });
  const svg = withHeading(decodeURIComponent(drawn.slice(drawn.indexOf(",") + 1)), heading ?? "", layout);
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  if (format === "svg") return download(image.src, `${name}.svg`);
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  download(canvas.toDataURL(), `${name}.png`);
}

/**
 * Plotly's own title would run into the legend, so the picture is made taller by these lines.
 * @param {string} source @param {string} heading
 * @param {{paper_bgcolor: string, font: {color: string}}} layout
 */
function withHeading(source, heading, layout) {
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const [width, height] = ["width", "height"].map((side) => Number(svg.getAttribute(side)));
  const lines = heading.match(new RegExp(`\\S.{0,${Math.floor(width / 8.5)}}(?=\\s|$)`, "g")) ?? [];
  const room = LINE_PIXELS * (lines.length + 0.6);
  /** @param {string} tag @param {Record<string, string | number>} attributes */
  function add(tag, attributes) {
    const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    return element;
  }
  add("rect", { y: -room, width, height: room, fill: layout.paper_bgcolor });
  lines.forEach((line, at) => {
    const font = { "font-family": "sans-serif", "font-size": 15, "font-weight": at ? 400 : 700 };
    add("text", { x: 10, y: LINE_PIXELS * (at + 1) - room, fill: layout.font.color, ...font }).textContent = line;
  });
  svg.setAttribute("height", `${height + room}`);
  svg.setAttribute("viewBox", `0 ${-room} ${width} ${height + room}`);
  return new XMLSerializer().serializeToString(svg);
}

/** @param {KeyboardEvent} event */
function leaveOnEscape({ key }) {
  // An open drawer or list takes the key for itself.
  if (key !== "Escape" || document.querySelector('[data-testid="stPopoverBody"], [role=listbox]')?.checkVisibility()) return;
  /** @type {HTMLElement | null} */ (document.querySelector(".st-key-leave-presenter button"))?.click();
}

/**
 * @typedef {(name: string, value: string) => void} Report
 * @param {{data: ArrayBuffer, setTriggerValue: Report}} component
 */
export default function ({ data, setTriggerValue }) {
  // Streamlit calls this again on a rerun, without cleaning up first.
  page.replhalfActions?.abort();
  const listening = (page.replhalfActions = new AbortController());
  const { signal } = listening;

  // Charts are coloured on the server, and Streamlit does not rerun for a new theme. It calls this.
  const theme = getComputedStyle(document.querySelector(".stApp") ?? document.body).colorScheme;
  if (theme !== new TextDecoder().decode(data) && theme !== page.replhalfTheme) setTriggerValue("theme", theme);
  page.replhalfTheme = theme;

  /** @param {MouseEvent} event */
  function act(event) {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (button?.dataset.save) saveChart(button);
  }
  // A redraw between press and release would swallow a click, so the mouse acts on the press. Only
  // the press says what the pointer is: after a touch, iOS Safari calls the click a mouse's.
  /** @param {PointerEvent} event */
  function onPress(event) {
    page.replhalfPressedByMouse = event.pointerType === "mouse";
    if (page.replhalfPressedByMouse && event.button === 0) act(event);
  }
  /** @param {MouseEvent} event */
  function onClick(event) {
    const byKeyboard = event.detail === 0;
    if (byKeyboard || !page.replhalfPressedByMouse) act(event);
  }
  document.addEventListener("pointerdown", onPress, { signal });
  document.addEventListener("click", onClick, { signal });
  document.addEventListener("keydown", leaveOnEscape, { signal, capture: true });
  return () => listening.abort();
}
