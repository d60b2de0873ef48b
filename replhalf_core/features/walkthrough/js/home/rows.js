// On a visitor's own table, the code under Details reads this file.
import { button, download, element } from "../../../../player/js/dom.js";
/** @import {Address} from "../../../../ui/js/address.js" */
/** @import {Source} from "../../../../ui/js/follow.js" */

/** @type {(address: Address, source: Source) => HTMLElement} */
export function rowsOffer(address, source) {
  const save = button("Download rows.csv", () =>
    source.follow("data=own", ({ parts, state, refusal }) => {
      if (refusal) address.refuse(refusal);
      if (state === "done") download("rows.csv", parts.csv, "text/csv");
    }),
  );
  const node = element("p", {}, "The code reads rows.csv, which holds your rows, renamed. ", save);
  address.listen(() => (node.hidden = address.values.data !== "own"));
  return node;
}
