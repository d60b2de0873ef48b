// What every page does in the browser: leaving presenter mode, and following the theme.

const page = /** @type {Window & {replhalfActions?: AbortController, replhalfTheme?: string}} */ (window);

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

  document.addEventListener("keydown", leaveOnEscape, { signal, capture: true });
  return () => listening.abort();
}
