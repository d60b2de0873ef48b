// Rewrites the current history entry as the server says, and marks Back. See ui/address.py.

const here = () => location.pathname + location.search;

export default function () {
  // This outlives the component, which every page mounts anew: Back can come between two pages.
  const page = /** @type {Window & {replhalfAddress?: number}} */ (window);
  if (page.replhalfAddress) return;
  let [version, address] = ["", here()];

  page.replhalfAddress = setInterval(() => {
    const wanted = document.getElementById("rh-address")?.dataset;
    if (wanted?.version && wanted.version !== version) {
      version = wanted.version;
      const [url, query] = [new URL(location.href), new URLSearchParams(wanted.query)];
      const names = wanted.names?.split(" ") ?? [];
      url.searchParams.forEach((text, name) => names.includes(name) || query.append(name, text));
      url.search = `${query}`;
      history.replaceState(history.state, "", url);
    }
    address = here();
  }, 50);

  addEventListener("popstate", (event) => {
    const jumpsToHeading = here() === address && location.hash;
    if (!event.isTrusted || jumpsToHeading) return;
    const url = new URL(location.href);
    url.searchParams.set("returned", `${Date.now()}`);
    history.replaceState(history.state, "", url);
    dispatchEvent(new PopStateEvent("popstate")); // Streamlit heard it first, without the mark.
  });
}
