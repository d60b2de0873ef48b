// The home page's Talk menu: add what is on screen to the draft, or download a ready talk of it.
import { button, download, element } from "../../../player/js/dom.js";
import { tickBox } from "../../../ui/js/controls.js";
import { menu, menuPart } from "../../../ui/js/menu.js";
import { appendSlide } from "./draft.js";
/** @import {Source} from "../../../ui/js/follow.js" */
/** @import {Home} from "../../walkthrough/js/home/home.js" */

const KINDS = {
  step: "The step on screen",
  walkthrough: "All the steps",
  count: "How often it works",
  failure: "A pair that failed",
};
const OWN_ROWS = "It will hold pictures of your rows, and their names.";

/** @param {string} text */
const quoted = (text) => (/^\w[\w.,=+-]*$/.test(text) ? text : JSON.stringify(text));

/** A preset may have picked it. @param {Home} home */
const pairOf = ({ address, node, shown }) =>
  shown && !node.dataset.stale ? `${shown.run.pair}` : address.values.pair;

/** @type {(kind: string, home: Home) => string} */
function blockOf(kind, home) {
  const { values, rows, table, preset = "default" } = home.address;
  const { stage, stepId: steps } = home.player?.root.dataset ?? {};
  const place = stage === "labs" ? { show: stage, steps } : { show: "walkthrough", stage, steps };
  /** @type {Record<string, string | undefined>} */
  const block = kind === "step" ? place : { show: kind };
  if (preset !== "default") block.preset = preset;
  for (const [name, usual] of Object.entries(home.address.checked(table.presets[preset].values)))
    if (rows.get(name)?.isSetting && values[name] !== usual) block[name] = values[name];
  if (values.data === "own") delete block.classes;
  if (kind === "step" || kind === "walkthrough") block.pair = pairOf(home);
  const lines = Object.entries(block).map(([name, text]) => text && `${name}: ${quoted(text)}\n`);
  return "```replhalf\n" + lines.join("") + "```\n";
}

/** @param {Home} home */
function adding(home) {
  const kinds = Object.entries(KINDS).map(([value, name]) => element("option", { value }, name));
  const kind = element("select", { "aria-label": "The slide to add" }, ...kinds);
  const status = element("p", { role: "status" });
  const add = button("Add to my talk", () => {
    try {
      const isNew = appendSlide(blockOf(kind.value, home));
      const outcome = isNew ? "Added at the end" : "It is already the last slide";
      status.textContent = `${outcome}. Edit and download it on the Talk page.`;
    } catch {
      status.textContent = "It was not added: this browser’s storage is blocked or full.";
    }
  });
  return [element("p", { class: "rh-toolbar" }, kind, add), status];
}

/**
 * A build goes on if the menu closes or the settings change.
 * @type {(home: Home, source: Source) => Node}
 */
function exporting(home, source) {
  const { address } = home;
  const [choice, withLesson] = tickBox("With the lesson", () => {});
  withLesson.checked = true;
  const status = element("p", { role: "status" });
  const start = button("Download talk.html", () => {
    const query = new URLSearchParams(address.query);
    if (pairOf(home)) query.set("pair", pairOf(home));
    if (!withLesson.checked) query.set("lesson", "off");
    start.disabled = true;
    status.textContent = "Building the talk";
    const stop = source.follow(`${query}`, ({ state, parts, label, cause, refusal }) => {
      const problem = cause ?? refusal?.problems.join(" ");
      start.disabled = !problem && state !== "done";
      status.textContent = problem ?? (start.disabled ? label || "Building the talk" : "");
      if (state === "done") download("talk.html", parts.page, "text/html");
    });
    address.signal.addEventListener("abort", stop);
  });
  const words = element("p");
  address.listen(() => {
    const warning = address.values.data === "own" ? OWN_ROWS : "";
    words.textContent = `One file that plays this run in any browser, offline. ${warning}`;
  });
  const row = element("p", { class: "rh-toolbar" }, start, choice);
  return menuPart("A ready talk", words, row, status);
}

/** `source` builds ready talks. @type {(home: Home, source: Source) => Node} */
export const talkMenu = (home, source) => menu("Talk", ...adding(home), exporting(home, source));
