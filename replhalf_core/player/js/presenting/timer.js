// The time that the talk has taken. It is kept in the history's entry, to outlast a reload.
import { button, element, setWords } from "../dom.js";

/** @param {number} seconds */
const asClock = (seconds) =>
  `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;

export class Timer {
  /** @param {number | null} minutes the length of the slot */
  constructor(minutes) {
    this.minutes = minutes;
    /**
     * Milliseconds up to the last pause, and since when it runs.
     * @type {{before: number, since: number | null}}
     */
    this.time = history.state?.timer ?? { before: 0, since: null };
    this.taken = element("b", { class: "rh-taken", role: "timer" });
    this.left = element("span", { class: "rh-left" });
    this.clock = element("span", { class: "rh-clock" });
    this.toggle = button("", () => this.set(this.elapsed(), this.time.since ? null : Date.now()));
    const reset = button("Reset", () => this.set(0, null));
    this.node = element(
      "div",
      { class: "rh-timer" },
      this.taken,
      this.left,
      this.toggle,
      reset,
      this.clock,
    );
    this.show();
    setInterval(() => this.show(), 250);
  }

  elapsed() {
    const { before, since } = this.time;
    return before + (since ? Date.now() - since : 0);
  }

  /** A timer that was paused stays paused. */
  startIfNew() {
    if (!this.time.since && !this.time.before) this.set(0, Date.now());
  }

  /**
   * @param {number} before
   * @param {number | null} since
   */
  set(before, since) {
    this.time = { before, since };
    history.replaceState({ timer: this.time }, "");
    this.show();
  }

  show() {
    const seconds = Math.floor(this.elapsed() / 1000);
    const left = (this.minutes ?? Infinity) * 60 - seconds;
    setWords(this.taken, asClock(seconds));
    setWords(
      this.left,
      this.minutes ? `${asClock(Math.abs(left))} ${left < 0 ? "over" : "left"}` : "",
    );
    setWords(this.toggle, this.time.since ? "Pause" : "Start");
    setWords(this.clock, new Date().toLocaleTimeString([], { hour: "numeric", minute: "2-digit" }));
    this.node.classList.toggle("rh-late", left < 0);
  }
}
