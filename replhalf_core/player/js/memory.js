// What outlives a player: its place in the address, its controls and theme across a reload, and
// the presses that were made while it was loading.
/** @import {Player} from "./player.js" */

// Presses older than this were meant for something else.
const PRESS_MILLISECONDS = 60_000;

/** @typedef {{since: number, presses: ("forward" | "back")[]}} Waiting */
const PAGE_WINDOW = /** @type {Window & {replhalfWaiting?: Waiting}} */ (window);

/** From now until a deck arrives, presses are kept for it. */
export function awaitDeck() {
  PAGE_WINDOW.replhalfWaiting = { since: Date.now(), presses: [] };
}

function currentWait() {
  const waiting = PAGE_WINDOW.replhalfWaiting;
  return waiting && Date.now() - waiting.since < PRESS_MILLISECONDS ? waiting : undefined;
}

/**
 * Whether the press was kept for later.
 * @param {"forward" | "back"} press
 */
export function keepPress(press) {
  return Boolean(currentWait()?.presses.push(press));
}

/** @param {Player} player */
export function replayPresses(player) {
  const presses = currentWait()?.presses ?? [];
  delete PAGE_WINDOW.replhalfWaiting;
  for (const press of presses) player[press]();
}

export class Bookmark {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    // The page that the player belongs to: it may outlive a move to another by a moment.
    this.path = location.pathname;
    /** @type {number | null} the step at which Back or Forward left for another deck's address */
    this.leftAt = null;
  }

  get isKept() {
    const { stageInUrl, keys } = this.player.options;
    const isOwnPage = location.pathname === this.path && /^(https?|file):$/.test(location.protocol);
    return Boolean(stageInUrl) && keys !== false && isOwnPage;
  }

  get storageKey() {
    return `replhalf ${this.path} ${this.player.timeline.deck.title}`;
  }

  /** The step that the address names, or −1. */
  linkedIndex() {
    const { timeline } = this.player;
    const query = new URLSearchParams(this.isKept ? location.search : "");
    const first = timeline.firstOf(query.get("stage"));
    const place = parseInt(query.get("step") ?? "") || 1;
    return first < 0 ? first : first + Math.max(0, Math.min(place, timeline.stops[first].of) - 1);
  }

  /** After Back or Forward: the step to show, or −1. Another deck's address is left for that deck. */
  follow() {
    const linked = this.linkedIndex();
    const isForeign = linked < 0 && new URLSearchParams(location.search).has("stage");
    this.leftAt = isForeign ? this.player.timeline.index : null;
    return linked;
  }

  /**
   * The controls and the theme from before a reload. A link that is followed starts afresh.
   * @returns {{picked?: Record<string, number>, theme?: import("./types.js").Theme | null}}
   */
  recalled() {
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (!this.isKept || arrival?.type === "navigate") return {};
    return JSON.parse(withStorage((storage) => storage.getItem(this.storageKey)) ?? "{}");
  }

  store() {
    const { picked, theme } = this.player.state();
    if (this.isKept) withStorage((storage) => storage.setItem(this.storageKey, JSON.stringify({ picked, theme })));
  }

  writeUrl() {
    const { timeline, root } = this.player;
    if (!this.isKept || !root.isConnected || this.leftAt === timeline.index) return;
    this.leftAt = null;
    const url = new URL(location.href);
    const { stage, place } = timeline.stop;
    if (timeline.index || url.searchParams.has("stage")) url.searchParams.set("stage", stage.id);
    if (place) url.searchParams.set("step", `${place + 1}`);
    else url.searchParams.delete("step");
    if (`${url.searchParams}` !== `${new URLSearchParams(location.search)}`) history.replaceState(history.state, "", url);
  }
}

/**
 * A browser that blocks cookies refuses storage too, and the player then simply forgets.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
