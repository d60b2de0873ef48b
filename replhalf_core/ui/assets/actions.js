// Buttons in plain markup, which a page may redraw many times while it counts.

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
  const player = document.querySelector(".rh-player");
  if (player instanceof HTMLElement) query.set("stage", player.dataset.stage ?? "");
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

/** @param {{setTriggerValue: (name: string, value: number) => void}} component */
export default function ({ setTriggerValue }) {
  /** @param {MouseEvent} event */
  function act(event) {
    // A redraw between press and release would swallow a click, so the mouse acts on the press.
    const byMouse = event instanceof PointerEvent && event.pointerType === "mouse";
    if (event.button !== 0 || byMouse !== (event.type === "pointerdown")) return;
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (button?.dataset.pair) setTriggerValue("pair", Number(button.dataset.pair));
    else if (button?.dataset.save) saveChart(button);
    else if (button?.dataset.link) copyLink(button);
  }
  // Streamlit calls this again on a rerun, without cleaning up first.
  const page = /** @type {Window & {replhalfActions?: AbortController}} */ (window);
  page.replhalfActions?.abort();
  const listening = (page.replhalfActions = new AbortController());
  document.addEventListener("pointerdown", act, { signal: listening.signal });
  document.addEventListener("click", act, { signal: listening.signal });
  return () => listening.abort();
}
