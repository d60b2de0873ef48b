// Buttons in plain markup, which a page may redraw many times while it counts.

const page = /** @type {Window & {replhalfActions?: AbortController, replhalfPressedByMouse?: boolean,
  replhalfTile?: string, replhalfTheme?: string}} */ (window);

/** @param {string} address @param {string} name */
function download(address, name) {
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
}

/** @param {HTMLElement} button */
async function saveChart(button) {
  const { save: format, name, content } = button.dataset;
  if (format === "csv") return download(`data:text/csv;base64,${content}`, `${name}.csv`);
  const chart = button.closest('[data-testid="stVerticalBlock"]')?.querySelector(".js-plotly-plot");
  if (!chart) return;
  const size = { width: Math.max(chart.clientWidth, 640), height: Math.max(chart.clientHeight, 360) };
  const options = { format, ...size, scale: format === "png" ? 3 : 1 };
  download(await /** @type {any} */ (window).Plotly.toImage(chart, options), `${name}.${format}`);
}

/** @param {HTMLElement} button */
async function copyLink(button) {
  const query = new URLSearchParams(button.dataset.link);
  for (const [name, text] of new URLSearchParams(location.search)) {
    if (name === "stage" || name === "step") query.set(name, text);
  }
  const link = `${location.origin}${location.pathname}?${query}`;
  try {
    await navigator.clipboard.writeText(link);
    button.textContent = "Copied ✓";
    setTimeout(() => (button.textContent = "Copy link"), 1500);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP, as a classroom's is.
    window.prompt("Copy this link:", link);
  }
}

/** @param {KeyboardEvent} event */
function leaveOnEscape({ key }) {
  // An open drawer or list takes the key for itself.
  if (key !== "Escape" || document.querySelector('[data-testid="stPopoverBody"], [role=listbox]')?.checkVisibility()) return;
  /** @type {HTMLElement | null} */ (document.querySelector(".st-key-leave-presenter button"))?.click();
}

/** A redraw replaces the tile that had the focus. @param {AbortSignal} signal */
function keepTileFocused(signal) {
  /** @param {Event} event */
  const note = ({ target }) => (page.replhalfTile = target instanceof HTMLElement ? target.dataset.pair : undefined);
  for (const type of ["focusin", "pointerdown"]) document.addEventListener(type, note, { signal });
  const observer = new MutationObserver(() => {
    if (!page.replhalfTile || document.activeElement !== document.body) return;
    /** @type {HTMLElement | null} */ (document.querySelector(`[data-pair="${page.replhalfTile}"]`))?.focus();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * @typedef {(name: string, value: number | string) => void} Report
 * @param {{data: ArrayBuffer, setTriggerValue: Report}} component
 */
export default function ({ data, setTriggerValue }) {
  // Streamlit calls this again on a rerun, without cleaning up first.
  page.replhalfActions?.abort();
  const listening = (page.replhalfActions = new AbortController());
  const { signal } = listening;
  keepTileFocused(signal);

  // Charts are coloured on the server, and Streamlit does not rerun for a new theme. It calls this.
  const theme = getComputedStyle(document.querySelector(".stApp") ?? document.body).colorScheme;
  if (theme !== new TextDecoder().decode(data) && theme !== page.replhalfTheme) setTriggerValue("theme", theme);
  page.replhalfTheme = theme;

  /** @param {MouseEvent} event */
  function act(event) {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (button?.dataset.pair) setTriggerValue("pair", Number(button.dataset.pair));
    else if (button?.dataset.save) saveChart(button);
    else if (button?.dataset.link) copyLink(button);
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
