// The app's home page, on a page that has no server.

import { Home } from "../../../walkthrough/js/home/home.js";
import "../../../../ui/js/shared.css";
import { Background } from "./background.js";
import { byId } from "./parts.js";
import { workerSource } from "./worker_source.js";

/**
 * @import { Address } from "../../../../ui/js/address.js"
 * @import { Source } from "../../../../ui/js/follow.js"
 */

/** @type {import("./link.js").Carried} */
export const carried = JSON.parse(byId("carried").textContent);
export const background = new Background(JSON.parse(byId("worker").textContent), (cause) => {
  byId("failure").textContent = `This browser could not finish (${cause}). Reload the page.`;
});
export const live = workerSource(carried, background);

/** @type {(address: Address, source: Source, player?: Home["options"]["player"]) => Home} */
export function explore(address, source, player) {
  const more = ["preset", "without", "k", "batch-size", "Seeds"];
  const { deck } = carried;
  return new Home(byId("explore"), { address, source, deck, theme: "system", more, player });
}
