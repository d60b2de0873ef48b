// The tabs that lead to the app's pages. See `show_frame` in ui/frame.py.
import { element } from "../../player/js/dom.js";
import { component, pageTheme } from "./component.js";
import { followTable } from "./table.js";
import "./shared.css";
import "./streamlit.css";

const root = document.documentElement;

/**
 * Another page's address, with the settings that the visitor has chosen. The values that this
 * page opened with are its own, and stay behind.
 * @param {string} path
 * @param {string[]} settings
 */
function addressOf(path, settings) {
  const opening = new URLSearchParams(
    document.querySelector("[data-opening]")?.getAttribute("data-opening") ?? "",
  );
  const carried = [...settings, "preset", "pair", "full", "embed", "embed_options"];
  const kept = [...new URLSearchParams(location.search)].filter(
    ([name, text]) => carried.includes(name) && opening.get(name) !== text,
  );
  return new URL(`./${path}${kept.length ? "?" : ""}${new URLSearchParams(kept)}`, location.href)
    .href;
}

export default component((parent, { titles, settings }) => {
  let closing = "";
  const lifetime = new AbortController();
  /** @type {HTMLAnchorElement[]} */
  const tabs = titles.map((/** @type {string[]} */ [path, title]) =>
    element("a", { href: `./${path}`, "data-page": path }, title),
  );
  const node = parent.appendChild(element("nav", { class: "rh-tabs rh-pages" }, ...tabs));

  /** Any link with data-page leads to that page. @param {MouseEvent} event */
  function follow(event) {
    const link = event.target instanceof Element && event.target.closest("a[data-page]");
    if (!(link instanceof HTMLAnchorElement)) return;
    link.href = addressOf(link.dataset.page ?? "", settings);
    if (event.type !== "click" || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // Streamlit turns the page as it does for Back. Loading the address anew would lose an upload.
    event.preventDefault();
    history.pushState({}, "", link.href);
    root.removeAttribute("data-present");
    dispatchEvent(new PopStateEvent("popstate"));
  }
  for (const type of /** @type {const} */ (["click", "pointerdown"]))
    document.addEventListener(type, follow, lifetime);
  addEventListener(
    "popstate",
    () =>
      root.hasAttribute("data-present") &&
      !location.search.includes("present=") &&
      root.removeAttribute("data-present"),
    lifetime,
  );
  addEventListener(
    "pagehide",
    ({ persisted }) => persisted || navigator.sendBeacon(closing),
    lifetime,
  );

  return {
    update(data) {
      closing = data.closing;
      root.dataset.theme = pageTheme();
      for (const tab of tabs)
        tab.setAttribute("aria-current", tab.dataset.page === data.path ? "page" : "false");
      followTable(data.table, settings);
    },
    destroy: () => (lifetime.abort(), node.remove()),
  };
});
