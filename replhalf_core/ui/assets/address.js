// Rewrites the current history entry as the server says, and marks Back. See ui/address.py.

const SEEN = { replhalf: true };

export default function () {
  // This outlives the component, which every page mounts anew: Back can come between two pages.
  const page = /** @type {Window & {replhalfAddress?: number}} */ (window);
  if (page.replhalfAddress) return;
  let [version, before] = ["", new URL(location.href)];

  page.replhalfAddress = setInterval(() => {
    const wanted = document.getElementById("rh-address")?.dataset;
    const url = new URL(location.href);
    const isNewEntry = !history.state?.replhalf;
    if (wanted?.version && (wanted.version !== version || isNewEntry)) {
      const query = new URLSearchParams(wanted.version === version ? url.search : wanted.query);
      const isServers = (/** @type {string} */ name) => wanted.names?.split(" ").includes(name);
      for (const name of [...query.keys()]) if (!isServers(name)) query.delete(name);
      // The server has not seen the player move, so an entry that it adds has an old step.
      const rest = isNewEntry && url.pathname === before.pathname ? before : url;
      rest.searchParams.forEach((text, name) => isServers(name) || query.append(name, text));
      [version, url.search] = [wanted.version, `${query}`];
      history.replaceState(SEEN, "", url);
    }
    before = url;
  }, 50);

  addEventListener("popstate", (event) => {
    const url = new URL(location.href);
    const jumpsToHeading = url.pathname + url.search === before.pathname + before.search && url.hash;
    if (!event.isTrusted || jumpsToHeading) return;
    url.searchParams.set("returned", `${Date.now()}`);
    history.replaceState(SEEN, "", url);
    dispatchEvent(new PopStateEvent("popstate")); // Streamlit heard it first, without the mark.
  });
}
