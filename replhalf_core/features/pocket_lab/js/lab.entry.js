// The pocket lab's page, with two views. While a phone explores, or is a lab at a setting of its
// own, `room` in its address holds the link that it will go back to.

import { writeAddress } from "../../../player/js/address.js";
import { withStorage } from "../../../player/js/memory.js";
import { Address } from "../../../ui/js/address.js";
import { noticeBoard } from "../../../ui/js/menu.js";
import { BeALab } from "./page/be_a_lab.js";
import { carried, explore, live } from "./page/explore.js";
import { readLink } from "./page/link.js";
import { byId } from "./page/parts.js";

const ROUND_KEY = `replhalf ${location.pathname} round`;
const linked = () => new URLSearchParams(location.search);
const isExploring = () => linked().get("view") === "explore";
/** A worksheet's link brings a whole plan and a round of its own, which are not the room's. */
const isExercise = () => linked().has("batch-size") && !linked().has("room");

/** The room's round outlasts the page, so that no way back leads to an earlier one. */
let round = withStorage((storage) => storage.getItem(ROUND_KEY));
/** @type {{address: Address, home?: {destroy: () => void}} | undefined} */
let view;
let explored = "";
const lab = new BeALab((seed) => view?.address.change({ seed: `${seed}` }, { asNewEntry: false }));

/** @type {(query: string, values: Record<string, string | null>) => string} */
function changed(query, values) {
  const parts = Object.entries({ ...Object.fromEntries(new URLSearchParams(query)), ...values });
  return `?${new URLSearchParams(/** @type {string[][]} */ (parts.filter(([, text]) => text)))}`;
}

const room = () => linked().get("room") ?? (isExploring() ? "?" : changed(location.search, {}));
const toRoom = () => changed(room(), round ? { seed: round } : {});
/** Where each of the page's links leads just now. */
const LINKS = {
  "to-lab": toRoom,
  "to-room": toRoom,
  "to-explore": () => changed(explored || location.search, { view: "explore", room: room() }),
  "to-own-lab": () =>
    changed(location.search, { view: null, stage: null, step: null, seed: round, room: room() }),
};

/** @param {boolean} isReturning by Back or Forward */
function open(isReturning) {
  if (view?.home && isExploring()) return;
  view?.address.close();
  view?.home?.destroy();
  if (isExploring()) lab.stop();
  if (!isExploring() && !isExercise() && round && (isReturning || !linked().has("seed")))
    writeAddress({ seed: round });
  const address = new Address(carried.table);
  byId("lab").hidden = isExploring();
  byId("explore").hidden = !isExploring();
  byId("to-lab").ariaCurrent = `${!isExploring()}`;
  byId("to-explore").ariaCurrent = `${isExploring()}`;
  const home = isExploring() ? explore(address, live) : undefined;
  view = { address, home };
  const notices = noticeBoard(address);
  byId("notices").replaceChildren(...(home ? [] : [notices.node]));
  address.listen(() => {
    const reading = readLink(address.values, carried);
    const obstacles = lab.obstacles(reading);
    byId("to-own-lab").hidden = !home || obstacles.length > 0;
    if (home) return;
    notices.show(obstacles);
    const [own, rooms] = [location.search, room()].map((it) => changed(it, { seed: "", room: "" }));
    byId("away").hidden = own === rooms;
    lab.show(reading);
    if (isExercise()) return;
    round = address.values.seed;
    withStorage((storage) => storage.setItem(ROUND_KEY, `${round}`));
  });
}

for (const [id, target] of Object.entries(LINKS)) {
  byId(id).onclick = (event) => {
    event.preventDefault();
    if (isExploring()) explored = location.search;
    history.pushState(null, "", target());
    open(false);
    scrollTo(0, 0);
  };
}
addEventListener("popstate", () => open(true));
addEventListener("pageshow", ({ persisted }) => {
  round = withStorage((storage) => storage.getItem(ROUND_KEY)) ?? round;
  if (persisted) open(true);
});
const [arrival] = performance.getEntriesByType("navigation");
open(/** @type {PerformanceNavigationTiming} */ (arrival)?.type === "back_forward");
