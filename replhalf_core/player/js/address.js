// The one piece of code that writes the browser's address, for the app and for the player.

/**
 * Set some of the address's parameters, and leave the others as they are.
 * @param {Record<string, string | null>} values null removes a parameter
 * @param {{first?: boolean, asNewEntry?: boolean}} how `first` puts them before the others;
 *   `asNewEntry` lets Back undo the change
 */
export function writeAddress(values, { first = false, asNewEntry = false } = {}) {
  const now = new URLSearchParams(location.search);
  if (Object.entries(values).every(([name, text]) => now.get(name) === text)) return;
  const given = /** @type {[string, string][]} */ (
    Object.entries(values).filter(([, text]) => text !== null)
  );
  const others = [...now].filter(([name]) => !(name in values));
  const url = new URL(location.href);
  url.search = `${new URLSearchParams(first ? [...given, ...others] : [...others, ...given])}`;
  history[asNewEntry ? "pushState" : "replaceState"](history.state, "", url);
}
