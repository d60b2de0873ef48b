// The browser's address is the only state of the settings. This reads it, changes it, and tells
// whoever listens. The rules come from the table of settings: see measurement/controls.py.
import { writeAddress } from "../../player/js/address.js";

/** @typedef {Record<string, string>} Values by name, spelled as in a link */

/**
 * @typedef {object} Row
 * @property {string} name
 * @property {"int" | "float" | "bool" | "str" | "several"} kind
 * @property {string} label
 * @property {string} help
 * @property {string} group
 * @property {number} low
 * @property {number} high
 * @property {[string, string][] | null} choices each name with its words
 * @property {string[] | null} offered the choices that its control lists, if not all
 * @property {string | null} blank the word that leaves it to the planner
 * @property {string} allowed its values, in words
 * @property {number[]} stops
 * @property {[string, string[]] | null} onlyWith
 * @property {string} default
 * @property {boolean} isSetting false for the pair, Present and a page's own choices
 * @property {string[]} resets what goes back to its default when this changes
 */

/**
 * @typedef {object} Table
 * @property {Row[]} rows
 * @property {Values} opening what an address without settings shows
 * @property {Record<string, {lesson: string, values: Values}>} presets
 * @property {Record<string, {names: string[], usual: string[]}>} classes of each data set
 */

/** Why a source of runs cannot use a query, and the nearest values that it can. */
/** @typedef {{problems: string[], used: Values}} Refusal */

/** Sent to the window by other code that has written the address. */
export const ADDRESS_CHANGED = "rh-address";
/** @type {Record<string, string>} */
const SWITCH = { on: "on", true: "on", 1: "on", off: "off", false: "off", 0: "off" };
const NUMBER = { int: /^[+-]?\d+$/, float: /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/ };

/**
 * The one spelling of a value, or nothing if it is not allowed.
 * @param {Row} row
 * @param {string} text
 */
function spelling({ kind, blank, low, high, choices }, text) {
  const word = text.trim().toLowerCase();
  if (word === blank) return word;
  if (kind === "bool") return Object.hasOwn(SWITCH, word) ? SWITCH[word] : undefined;
  if (kind === "int" || kind === "float")
    return NUMBER[kind].test(word) && +word >= low && +word <= high ? `${+word}` : undefined;
  if (!choices) return text.trim();
  const names = kind === "several" ? word.split(",").filter((name) => name !== "none") : [word];
  return names.every((name) => choices.some(([known]) => known === name)) ? word : undefined;
}

export class Address {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.rows = new Map(table.rows.map((row) => [row.name, row]));
    this.defaults = this.checked(Object.fromEntries(table.rows.map((r) => [r.name, r.default])));
    this.opening = this.checked(table.opening);
    /** @type {Values} every row's value. The pair is "" until one is picked. */
    this.values = {};
    /** @type {string[]} what was refused, until the next change */
    this.notices = [];
    /** Whether the address names no setting. */
    this.isBare = true;
    /** Whether `values` are those of a drag, which the address gets when it ends. */
    this.isPreview = false;
    /** What the run on screen adds: values that its data fixes, and better stops for a slider. */
    this.hints = { measured: /** @type {Record<string, number>} */ ({}), stops: {} };
    /** @type {Values | null} what to go back to, if the last change is refused */
    this.before = null;
    /** @type {(() => void)[]} */
    this.listeners = [];
    this.path = location.pathname;
    this.lifetime = new AbortController();
    this.signal = this.lifetime.signal;
    /** True while listeners are told of Back or Forward. */
    this.isReturning = false;
    const hear = (/** @type {Event} */ { type }) => {
      this.isReturning = type === "popstate";
      if (location.pathname === this.path) this.read();
      this.isReturning = false;
    };
    for (const type of ["popstate", ADDRESS_CHANGED]) addEventListener(type, hear, this.lifetime);
    this.read();
  }

  /** All that a run depends on. */
  get query() {
    const { preset, present, ...rest } = this.values;
    return `${new URLSearchParams(Object.entries(rest).filter(([, text]) => text))}`;
  }

  /** The preset that is showing, whatever the seeds. */
  get preset() {
    const names = this.table.rows.filter((row) => row.isSetting && row.group !== "Seeds");
    return Object.keys(this.table.presets).find((preset) => {
      const values = this.checked(this.table.presets[preset].values);
      return names.every(({ name }) => values[name] === this.values[name]);
    });
  }

  /**
   * Whether a control lists this choice. A visitor's own table is listed only once it is loaded.
   * @type {(name: string, choice: string) => boolean}
   */
  offers(name, choice) {
    const isThere = choice !== "own" || "table" in document.documentElement.dataset;
    const isOffered = this.rows.get(name)?.offered?.includes(choice) ?? isThere;
    return isOffered || choice === this.values[name];
  }

  /** Calls `listener` now, and after every change. @param {() => void} listener */
  listen(listener) {
    this.listeners.push(listener);
    listener();
  }

  /**
   * Changes some values, as a control does. "" stands for a default. Back undoes it.
   * @param {Values} changes
   * @param {{asNewEntry?: boolean}} how
   */
  change(changes, { asNewEntry = true } = {}) {
    if (this.isPreview) this.values = this.linked().values;
    const [before, problems] = [this.values, /** @type {string[]} */ ([])];
    const asked = this.checked(changes, problems);
    const changed = Object.keys(asked).filter((name) => asked[name] !== before[name]);
    const resets = changed.flatMap((name) => this.rows.get(name)?.resets ?? []);
    if (problems.length || !changed.length) return this.read(problems);
    const released = Object.fromEntries(resets.map((name) => [name, this.defaults[name]]));
    this.write({ ...before, ...released, ...asked }, [], asNewEntry);
    this.before = before;
  }

  /** Shows values in the middle of a drag. @param {Values} changes */
  preview(changes) {
    this.values = { ...this.values, ...changes };
    this.isPreview = true;
    this.tell();
  }

  /** Replaces all the settings. @param {string} preset */
  startFrom(preset) {
    const gone = this.table.rows.filter((row) => row.isSetting).map(({ name }) => name);
    const cleared = [...gone, "pair", "pairs", "full"].map((name) => [name, null]);
    writeAddress({ ...Object.fromEntries(cleared), preset }, { first: true, asNewEntry: true });
    this.read();
  }

  /** A refused change is undone. A link keeps what can be used of it. @param {Refusal} refusal */
  refuse({ problems, used }) {
    this.write(this.before ?? { ...this.values, ...this.checked(used) }, [
      ...this.notices,
      ...problems,
    ]);
  }

  /** @param {Partial<Address["hints"]>} hints */
  inform(hints) {
    const before = JSON.stringify(this.hints);
    this.hints = { ...this.hints, ...hints };
    if (JSON.stringify(this.hints) !== before) this.tell();
  }

  close() {
    this.lifetime.abort();
  }

  /** @param {string[]} notices */
  read(notices = []) {
    const { values, isBare, problems, unused } = this.linked();
    writeAddress(Object.fromEntries(unused.map((name) => [name, null])));
    Object.assign(this, { values, isBare, isPreview: false, before: null });
    this.notices = [
      ...notices,
      ...problems.map((problem) => `A value in this link was not used: ${problem}`),
    ];
    this.tell();
  }

  /** What the browser's address says. */
  linked() {
    const given = Object.fromEntries(
      [...new URLSearchParams(location.search)].filter(([name]) => this.rows.has(name)),
    );
    const problems = /** @type {string[]} */ ([]);
    const good = this.checked(given, problems);
    const isBare = !Object.keys(given).some(
      (name) => this.rows.get(name)?.isSetting || name === "preset" || name === "pair",
    );
    const base = isBare ? this.opening : this.checked(this.table.presets[good.preset]?.values);
    const unused = Object.keys(given).filter((name) => !(name in good));
    return { values: { ...this.defaults, ...base, ...good }, isBare, problems, unused };
  }

  /**
   * Only what differs from the defaults is spelled out. Copy link gives the rest.
   * @param {Values} values
   * @param {string[]} notices
   */
  write(values, notices, asNewEntry = false) {
    const { defaults, opening } = this;
    /** @type {(name: string, other: Values) => boolean} */
    const differs = (name, other) => values[name] !== (other[name] ?? defaults[name]);
    const isOpening = !values.pair && !Object.keys(opening).some((name) => differs(name, opening));
    const spelled = [...this.rows.values()].map(({ name, isSetting }) => {
      const isSaid = differs(name, defaults) || differs(name, opening);
      return [name, isSaid && name !== "preset" && !(isSetting && isOpening) ? values[name] : null];
    });
    writeAddress(Object.fromEntries(spelled), { first: true, asNewEntry });
    this.read(notices);
  }

  /**
   * The values that are allowed, each in its one spelling. A sentence on each other one joins
   * `problems`.
   * @param {Values} values
   * @param {string[]} problems
   */
  checked(values = {}, problems = []) {
    /** @type {Values} */
    const good = {};
    for (const [name, text] of Object.entries(values)) {
      const row = this.rows.get(name);
      if (!row) continue;
      const spelled = spelling(row, text || row.default) ?? (text ? undefined : "");
      const shown = text.length > 38 ? `${text.slice(0, 36)}...` : text;
      if (spelled === undefined) problems.push(`${name} is '${shown}'. Use ${row.allowed}.`);
      else good[name] = spelled;
    }
    return good;
  }

  tell() {
    for (const listener of this.listeners) listener();
  }
}
