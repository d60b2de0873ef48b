// What both views use.

import { element } from "../../../../player/js/dom.js";

/**
 * @import { Reading } from "./link.js"
 * @typedef {(values: Record<string, number | string | null>) => void} Change sets values of the link; null removes one
 */

/**
 * An element of lab.html.
 * @template {keyof HTMLElementTagNameMap} [Tag="div"]
 * @param {string} id
 * @param {Tag} [_tag]
 */
export const byId = (id, _tag) =>
  /** @type {HTMLElementTagNameMap[Tag]} */ (document.getElementById(id));

/** @param {number} share a setting, so with few digits */
export const asTarget = (share) => `${Number((100 * share).toPrecision(4))}%`;

export const asCount = new Intl.NumberFormat("en").format;

/** @param {(Node | string)[]} words */
export const notice = (...words) => element("p", { class: "notice" }, ...words);

/**
 * Why a setting cannot run here, and how to run it in the app.
 * @param {Reading} reading
 * @param {string | null} app
 */
export function obstacleNotice({ obstacle, forApp }, app) {
  if (app)
    return notice(
      `${obstacle} `,
      element("a", { href: `${app}?${forApp}` }, "Open it in the full app"),
      ".",
    );
  const [command, link] = ["replhalf", `?${forApp}`].map((text) => element("code", {}, text));
  return notice(
    `${obstacle} For the full app, start `,
    command,
    " on a computer, and add ",
    link,
    " to its address.",
  );
}
