// What stands around the controls on every page: menus, notices, Copy link and Present.
import { button, element, setWords } from "../../player/js/dom.js";
/** @import {Address, Values} from "./address.js" */

const COPIED_MILLISECONDS = 2500;

/** @param {EventTarget | null} [spared] a menu that holds this stays open */
export function closeMenus(spared = null) {
  for (const open of document.querySelectorAll(".rh-menu[open]"))
    if (!(spared instanceof Node && open.contains(spared))) open.removeAttribute("open");
}

// These listen on the window, because a slider in a menu gives the focus away when it is let go.
addEventListener("pointerdown", ({ target }) => closeMenus(target));
addEventListener(
  "keydown",
  (event) => {
    const open = document.querySelector(".rh-menu[open]");
    if (event.key !== "Escape" || !open) return;
    event.stopImmediatePropagation();
    if (open.contains(document.activeElement)) open.querySelector("summary")?.focus();
    closeMenus();
  },
  { capture: true },
);

/** A button that opens a panel. @type {(name: string, ...content: Node[]) => HTMLDetailsElement} */
export function menu(name, ...content) {
  const panel = element("div", { role: "group", "aria-label": name, tabindex: 0 }, ...content);
  const summary = element("summary", {}, name);
  summary.addEventListener("click", () => {
    closeMenus(summary);
    // It opens towards the middle of the window.
    const { left, top } = summary.getBoundingClientRect();
    panel.classList.toggle("rh-leftwards", left > innerWidth / 2);
    panel.classList.toggle("rh-upwards", top > innerHeight / 2);
  });
  return element("details", { class: "rh-menu" }, summary, panel);
}

/** A sentence, and perhaps a button that changes the address. */
/** @typedef {string | {words: string, button?: string, changes?: Values}} Notice */

/** The address's own notices, and then those that `show` was last given. */
export function noticeBoard(/** @type {Address} */ address) {
  const node = element("div", { class: "rh-notices" });
  /** @type {Notice[]} */
  let given = [];
  let listed = "";
  function show(notices = given) {
    given = notices;
    const all = [...address.notices, ...notices];
    if (listed === JSON.stringify(all)) return;
    listed = JSON.stringify(all);
    node.replaceChildren(
      ...all.map((notice) => {
        const {
          words,
          button: label,
          changes = {},
        } = typeof notice === "string" ? { words: notice } : notice;
        const remedy = label ? [" ", button(label, () => address.change(changes))] : [];
        return element("p", { role: "note" }, words, ...remedy);
      }),
    );
  }
  address.listen(() => show());
  return { node, show };
}

/**
 * @param {() => {query: string, missing?: string}} describe the link's query, and words for
 *   anything on screen that no link can hold
 */
export function copyLink(describe) {
  const node = button("Copy link", async () => {
    const { query, missing } = describe();
    const link = new URL(`?${query}`, location.href).href;
    const copied = missing ? `, without ${missing}` : "";
    try {
      await navigator.clipboard.writeText(link);
      setWords(node, `Copied${copied || " ✓"}`);
      setTimeout(() => setWords(node, "Copy link"), COPIED_MILLISECONDS * (missing ? 2 : 1));
    } catch {
      // Browsers keep the clipboard from pages served over plain HTTP, as a classroom's is.
      prompt(`Copy this link${copied}:`, link);
    }
  });
  return node;
}

/** Present and its way out. While it is on, the root element has `data-present`. */
export function presentButton(/** @type {Address} */ address) {
  const isOn = () => address.values.present === "on";
  const toggle = () => address.change({ present: isOn() ? "off" : "on" });
  const node = Object.assign(button("", toggle), { title: address.rows.get("present")?.help });
  address.listen(() => {
    document.documentElement.toggleAttribute("data-present", isOn());
    setWords(node, isOn() ? "Leave (Esc)" : "Present");
  });
  addEventListener(
    "keydown",
    ({ key, defaultPrevented }) =>
      key === "Escape" &&
      !defaultPrevented &&
      !document.querySelector("dialog[open]") &&
      isOn() &&
      toggle(),
    address.lifetime,
  );
  return node;
}

/** A part of a menu, under a heading. @type {(name: string, ...content: Node[]) => HTMLElement} */
export const menuPart = (name, ...content) =>
  element("fieldset", {}, element("legend", {}, name), ...content);
