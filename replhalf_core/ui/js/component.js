// Streamlit calls a component again for new data or a new theme, and its clean-up only on leaving.

/**
 * @typedef {object} Call
 * @property {HTMLElement} parentElement
 * @property {Uint8Array} data JSON
 * @property {(name: string, value: unknown) => void} setStateValue
 */
/** @typedef {{update?: (data: any) => void, destroy: () => void}} Mounted */

/**
 * The default export of an entry. `start` runs once for each place on a page, and `update` for
 * every call, the first included.
 * @param {(parent: HTMLElement, data: any, call: Call) => Mounted} start
 */
export function component(start) {
  /** @type {WeakMap<HTMLElement, Mounted>} */
  const mounted = new WeakMap();
  return (/** @type {Call} */ call) => {
    const [parent, data] = [call.parentElement, JSON.parse(new TextDecoder().decode(call.data))];
    const view = mounted.get(parent) ?? start(parent, data, call);
    mounted.set(parent, view);
    view.update?.(data);
    return () => mounted.delete(parent) && view.destroy();
  };
}

/** The theme that Streamlit is showing, which need not be the system's. */
export const pageTheme = () =>
  getComputedStyle(document.querySelector(".stApp") ?? document.body).colorScheme === "dark"
    ? "dark"
    : "light";
