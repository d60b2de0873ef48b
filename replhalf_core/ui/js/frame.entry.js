// The tabs that lead to the app's pages. See `show_frame` in ui/frame.py.
import { element } from "../../player/js/dom.js";
import { component, pageTheme } from "./component.js";
import { followTable } from "./table.js";
import "./shared.css";
import "./streamlit.css";

const CONNECTION = "data-test-connection-state";
const root = document.documentElement;

/** Streamlit runs the page that the address names, as it does after Back. */
const followAddress = () => dispatchEvent(new PopStateEvent("popstate"));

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
    // Loading the address anew would start another visit, without the upload.
    event.preventDefault();
    history.pushState({}, "", link.href);
    followAddress();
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
  // The server may have lost the visit, and Streamlit leaves an idle page as it was.
  const app = document.querySelector(".stApp") ?? root;
  const connection = new MutationObserver(
    () => app.getAttribute(CONNECTION) === "CONNECTED" && followAddress(),
  );
  connection.observe(app, { attributeFilter: [CONNECTION] });

  return {
    update(data) {
      root.dataset.theme = pageTheme();
      for (const tab of tabs)
        tab.setAttribute("aria-current", tab.dataset.page === data.path ? "page" : "false");
      followTable(data.table, settings);
    },
    destroy: () => (lifetime.abort(), connection.disconnect(), node.remove()),
  };
});
