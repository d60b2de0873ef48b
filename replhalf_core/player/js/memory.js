// What outlives a player: its place in the address, and its controls and theme across a reload.
import { writeAddress } from "./address.js";
import { clamp } from "./layout.js";
/** @import {Player} from "./player.js" */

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
    const [stage, step] = [query.get("stage") ?? "", query.get("step") ?? "1"];
    const first = timeline.firstOf(stage);
    const found = [
      timeline.indexOf(stage, step),
      timeline.stops.findIndex((stop) => stop.step.formerly.includes(`${stage}/${step}`)),
      first < 0 ? first : first + clamp(parseInt(step) || 1, 1, timeline.stops[first].of) - 1,
    ];
    return found.find((index) => index >= 0) ?? -1;
  }

  /**
   * After Back or Forward: the step to show, or −1. Another deck's address is left for that deck.
   */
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
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    if (!this.isKept || arrival?.type === "navigate") return {};
    return JSON.parse(withStorage((storage) => storage.getItem(this.storageKey)) ?? "{}");
  }

  store() {
    const { picked, theme } = this.player.state();
    if (this.isKept)
      withStorage((storage) => storage.setItem(this.storageKey, JSON.stringify({ picked, theme })));
  }

  writeUrl() {
    const { timeline, root } = this.player;
    if (!this.isKept || !root.isConnected || this.leftAt === timeline.index) return;
    this.leftAt = null;
    const { stage, step, place } = timeline.stop;
    const isNamed = timeline.index || new URLSearchParams(location.search).has("stage");
    // A stage's name alone opens its first step, unless stored links gave that place to another.
    const isImplied =
      !place &&
      !timeline.stops.some(
        (stop) => stop.step !== step && stop.step.formerly.includes(`${stage.id}/1`),
      );
    writeAddress({
      stage: isNamed ? stage.id : null,
      step: isImplied ? null : step.formerly.length ? step.id : `${place + 1}`,
    });
  }
}

/**
 * A browser that blocks cookies refuses storage too, and the player then simply forgets.
 * @template T
 * @param {(storage: Storage) => T} use
 */
export function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
