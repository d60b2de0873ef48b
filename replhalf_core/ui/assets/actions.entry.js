// What every page does in the browser: leaving presenter mode, and following the theme and the connection.

const CONNECTION = "data-test-connection-state";
const page = /** @type {Window & {replhalfActions?: AbortController, replhalfTheme?: string}} */ (
  window
);

/** @param {KeyboardEvent} event */
function leaveOnEscape({ key }) {
  // An open drawer or list takes the key for itself.
  if (
    key !== "Escape" ||
    document.querySelector('[data-testid="stPopoverBody"], [role=listbox]')?.checkVisibility()
  )
    return;
  /** @type {HTMLElement | null} */ (
    document.querySelector(".st-key-leave-presenter button")
  )?.click();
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
  const app = document.querySelector(".stApp") ?? document.body;

  // Charts are coloured on the server, and Streamlit does not rerun for a new theme. It calls this.
  const theme = getComputedStyle(app).colorScheme;
  if (theme !== new TextDecoder().decode(data) && theme !== page.replhalfTheme)
    setTriggerValue("theme", theme);
  page.replhalfTheme = theme;

  // The server may have lost the visit and its jobs, and Streamlit does not rerun an idle page on reconnecting.
  const connection = new MutationObserver(
    () => app.getAttribute(CONNECTION) === "CONNECTED" && setTriggerValue("connection", "back"),
  );
  connection.observe(app, { attributeFilter: [CONNECTION] });
  signal.addEventListener("abort", () => connection.disconnect());

  document.addEventListener("keydown", leaveOnEscape, { signal, capture: true });
  return () => listening.abort();
}
