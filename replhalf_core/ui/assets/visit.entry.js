// Puts the visit in the address, and tells the server of Back and of a closed tab. See ui/address.py.
import { writeAddress } from "../../player/js/address.js";

/** Streamlit reruns the page on this event, and sends the address as it then stands. */
function haveServerFollowAddress() {
  writeAddress({ returned: `${Date.now()}` });
  dispatchEvent(new PopStateEvent("popstate"));
  writeAddress({ returned: null });
}

export default function () {
  // This outlives the component, which every page mounts anew: Back can come between two pages.
  const page = /** @type {Window & {replhalfVisit?: number}} */ (window);
  if (page.replhalfVisit) return;
  /** @type {Record<string, string | undefined>} */
  let written = {};
  let before = location.pathname + location.search;

  page.replhalfVisit = setInterval(() => {
    const wanted = { ...document.getElementById("rh-address")?.dataset };
    if (wanted.version && wanted.version !== written.version) {
      if (written.closing && wanted.closing !== written.closing) {
        // The server has lost the visit, and Streamlit gave it the address at which the tab opened.
        haveServerFollowAddress();
      } else {
        const values = Object.fromEntries(new URLSearchParams(wanted.query));
        const unused = (wanted.names ?? "").split(" ").filter((name) => !(name in values));
        const asNewEntry = Number(wanted.changes) > Number(written.changes);
        writeAddress(
          { ...values, ...Object.fromEntries(unused.map((name) => [name, null])) },
          { first: true, asNewEntry },
        );
      }
      written = wanted;
    }
    before = location.pathname + location.search;
  }, 50);

  addEventListener("popstate", ({ isTrusted }) => {
    const jumpsToHeading = location.pathname + location.search === before && location.hash;
    if (isTrusted && !jumpsToHeading) haveServerFollowAddress();
  });
  addEventListener("pagehide", ({ persisted }) => {
    if (!persisted && written.closing) navigator.sendBeacon(written.closing);
  });
}
