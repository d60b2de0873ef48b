// The pocket lab's page.

import { Address } from "./page/address.js";
import { Background } from "./page/background.js";
import { BeALab } from "./page/be_a_lab.js";
import { Explore } from "./page/explore.js";
import { readLink, sameModels } from "./page/link.js";
import { byId, notice } from "./page/parts.js";

/** @type {import("./page/link.js").Carried} */
const carried = JSON.parse(byId("carried").textContent);
const background = new Background(byId("worker").textContent, (cause) => {
  byId("notices").replaceChildren(
    notice(`This browser could not finish (${cause}). Reload the page.`),
  );
});
const address = new Address(show);
const views = {
  lab: new BeALab(carried, background, (values) => address.change(values)),
  explore: new Explore(carried, background, address),
};
let shown = address.view;

/** Where each of the page's links leads just now. */
const LINKS = {
  "to-lab": () => (address.view === "lab" ? address.query : address.inRoom),
  "to-explore": () => (address.view === "explore" ? address.query : address.exploring),
  "to-own-lab": () => address.asOwnLab,
  "to-room": () => address.inRoom,
};

function show() {
  if (shown !== address.view) views[shown].stop();
  shown = address.view;
  const reading = readLink(address.query, carried);
  byId("notices").replaceChildren(...reading.problems.map((problem) => notice(problem)));
  for (const name of Object.keys(views)) {
    byId(name).hidden = name !== shown;
    byId(`to-${name}`).setAttribute("aria-current", name === shown ? "page" : "false");
  }
  for (const [id, target] of Object.entries(LINKS)) byId(id, "a").search = String(target());
  byId("to-own-lab").hidden = !readLink(address.asOwnLab, carried).experiment;
  byId("away").hidden =
    !address.query.has("room") || sameModels(reading, readLink(address.inRoom, carried));
  views[shown].show(reading);
}

for (const [id, target] of Object.entries(LINKS)) {
  byId(id).onclick = (event) => {
    event.preventDefault();
    if (target() === address.query) return;
    address.follow(target());
    scrollTo(0, 0);
  };
}
show();
