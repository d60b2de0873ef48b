import { writeAddress } from "../../player/js/address.js";
import { ADDRESS_CHANGED } from "./address.js";

/** The address says "own" from when a table arrives until it goes. @param {number} table */
export function followTable(table, /** @type {string[]} */ settings) {
  const root = document.documentElement;
  if (`${table}` === (root.dataset.table ?? "0")) return;
  if (table) root.dataset.table = `${table}`;
  else delete root.dataset.table;
  const query = new URLSearchParams(location.search);
  if (!table && query.get("data") !== "own") return;
  // The plan, the classes and the pair belonged to the last data.
  const kept = ["eps", "rho", "seed", "data-seed"];
  const dropped = [...settings, "preset", "pair", "full"].filter((name) => !kept.includes(name));
  writeAddress({
    ...Object.fromEntries(dropped.map((name) => [name, null])),
    data: table ? "own" : null,
  });
  dispatchEvent(new Event(ADDRESS_CHANGED));
}
