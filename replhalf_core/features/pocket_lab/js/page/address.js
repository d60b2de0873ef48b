// The page's address is all of its state, and the only place where the round is kept.
//
// `seed` is the round. `room` holds the room's setting while the phone shows another. A phone that is
// a lab and has no `room` is at its room's setting; in Explore, no `room` means the file's own.

/** @typedef {"lab" | "explore"} View */

// Safari refuses an address that changes as often as a dragged slider does.
const SLIDER_DELAY_MS = 200;
const NO_SETTING = ["view", "seed", "room", "pair", "stage", "step"];

/** @param {URLSearchParams} query */
const settingOf = (query) =>
  new URLSearchParams([...query].filter(([name]) => !NO_SETTING.includes(name)));

export class Address {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.query = new URLSearchParams(location.search);
    /** @type {URLSearchParams | undefined} Explore as it was left */
    this.explored = undefined;
    this.timer = 0;
    // Back and Forward change the view. They never call an earlier round.
    addEventListener("popstate", () =>
      this.leaveFor(this.inThisRound(new URLSearchParams(location.search)), "replaceState"),
    );
  }

  /** @returns {View} */
  get view() {
    return this.query.get("view") === "explore" ? "explore" : "lab";
  }

  get roomSetting() {
    return new URLSearchParams(
      this.query.get("room") ?? (this.view === "lab" ? settingOf(this.query) : ""),
    );
  }

  /** Be a lab, with the room. */
  get inRoom() {
    return this.inThisRound(this.roomSetting);
  }

  /** Be a lab, at the setting on screen. */
  get asOwnLab() {
    const query = this.inThisRound(settingOf(this.query));
    query.set("room", String(this.roomSetting));
    return query;
  }

  get exploring() {
    const query = this.inThisRound(this.explored ?? settingOf(this.query));
    query.set("view", "explore");
    if (String(this.roomSetting)) query.set("room", String(this.roomSetting));
    return query;
  }

  /** @param {URLSearchParams} query */
  inThisRound(query) {
    const [copy, round] = [new URLSearchParams(query), this.query.get("seed")];
    if (round === null) copy.delete("seed");
    else copy.set("seed", round);
    return copy;
  }

  /** @type {import("./parts.js").Change} */
  change(values) {
    this.note(values);
    this.changed();
  }

  /** For what the page already shows. @type {import("./parts.js").Change} */
  note(values) {
    for (const [name, value] of Object.entries(values)) {
      if (value === null) this.query.delete(name);
      else this.query.set(name, String(value));
    }
    if ("seed" in values) this.write("replaceState");
    else {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.write("replaceState"), SLIDER_DELAY_MS);
    }
  }

  /** @param {URLSearchParams} query */
  follow(query) {
    this.write("replaceState");
    this.leaveFor(query, "pushState");
  }

  /**
   * @param {URLSearchParams} query
   * @param {"pushState" | "replaceState"} how
   */
  leaveFor(query, how) {
    if (this.view === "explore") this.explored = this.query;
    this.query = query;
    this.write(how);
    this.changed();
  }

  /** @param {"pushState" | "replaceState"} how */
  write(how) {
    clearTimeout(this.timer);
    history[how](how === "pushState" ? null : history.state, "", `?${this.query}`);
  }
}
