// The pocket lab's page. All of its state is in its address.

import { Background } from "./page/background.js";
import { BeALab } from "./page/be_a_lab.js";
import { Explore } from "./page/explore.js";
import { readLink } from "./page/link.js";
import { byId, notice } from "./page/parts.js";

/** @typedef {"lab" | "explore"} View */

// Safari refuses an address that changes as often as a dragged slider does.
const ADDRESS_DELAY_MS = 200;

function startLab() {
  /** @type {import("./page/link.js").Carried} */
  const carried = JSON.parse(byId("carried").textContent);
  const [running, testing] = [0, 1].map(() => new Background(byId("worker").textContent));
  let query = new URLSearchParams(location.search);
  let addressTimer = 0;
  const writeAddress = () => history.replaceState(null, "", `?${query}`);
  const viewNow = () => (query.get("view") === "explore" ? "explore" : "lab");
  /** Each view keeps its own setting, so that exploring cannot part a phone from its room. */
  const left = new Map();

  /** @type {import("./page/parts.js").Change} */
  function change(values) {
    for (const [name, value] of Object.entries(values)) {
      if (value === null) query.delete(name);
      else query.set(name, String(value));
    }
    clearTimeout(addressTimer);
    addressTimer = setTimeout(writeAddress, ADDRESS_DELAY_MS);
    show();
  }

  const views = { lab: new BeALab(carried, running, change), explore: new Explore(carried, { running, testing }, change) };

  function show() {
    const reading = readLink(query, carried);
    byId("notices").replaceChildren(...reading.problems.map((problem) => notice(problem)));
    for (const name of Object.keys(views)) {
      const isShown = name === viewNow();
      byId(name).hidden = !isShown;
      byId(`to-${name}`).ariaCurrent = isShown ? "page" : null;
    }
    byId("share", "a").search = withView(query, "lab").toString();
    views[viewNow()].show(reading);
  }

  /** @param {URLSearchParams} next */
  function leaveFor(next) {
    clearTimeout(addressTimer);
    left.set(viewNow(), query);
    views[viewNow()].stop();
    query = next;
    show();
  }

  for (const view of /** @type {View[]} */ (["lab", "explore"])) {
    byId(`to-${view}`).onclick = (event) => {
      event.preventDefault();
      if (view === viewNow()) return;
      writeAddress();
      leaveFor(left.get(view) ?? withView(view === "lab" ? new URLSearchParams() : query, view));
      history.pushState(null, "", `?${query}`);
    };
  }
  addEventListener("popstate", () => leaveFor(new URLSearchParams(location.search)));
  addEventListener("unhandledrejection", ({ reason }) => {
    byId("notices").replaceChildren(notice(`This browser could not finish (${reason}). Reload the page.`));
  });
  show();
}

/**
 * @param {URLSearchParams} query
 * @param {View} view
 */
function withView(query, view) {
  const copy = new URLSearchParams(query);
  if (view === "explore") copy.set("view", view);
  else for (const name of ["view", "pair"]) copy.delete(name);
  return copy;
}

startLab();
