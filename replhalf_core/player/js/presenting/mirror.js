// Keeps the projector's window and the presenter's in step. Two windows on one file from disk share
// no origin, so neither storage nor a channel joins them: only messages to each other do.
/** @import {Player} from "../player.js" */
/** @import {PresentingTools} from "./tools.js" */

const GREETING_MILLISECONDS = 700;

export class Mirror {
  /**
   * @param {Player} player
   * @param {PresentingTools} tools
   * @param {(shape: number | null) => void} [onProjector] for the presenter's window: told the
   *   projector's width over its height, or null if it is gone
   */
  constructor(player, tools, onProjector) {
    this.player = player;
    this.tools = tools;
    this.onProjector = onProjector;
    /** @type {Window | null} */
    this.peer = onProjector ? window.opener : null;
    // The projector knows where the talk stands, so a new presenter's window listens first.
    this.isJoined = !onProjector;
    this.isFollowing = false;

    const { root } = player;
    window.addEventListener("message", (event) => this.receive(event));
    root.addEventListener("rh-change", () => this.send({ state: player.state() }));
    root.addEventListener("rh-tools", () => this.send({ tools: tools.state() }));
    if (onProjector) {
      this.greet();
      setInterval(() => this.greet(), GREETING_MILLISECONDS);
    }
  }

  /** Again and again, since a projector that is reloaded forgets the window that it opened. */
  greet() {
    if (!this.peer || this.peer.closed) this.onProjector?.(null);
    else this.peer.postMessage({ replhalf: { greeting: this.isJoined ? "again" : "first" } }, "*");
  }

  /** @param {object} news */
  send(news) {
    if (this.isJoined && !this.isFollowing) this.peer?.postMessage({ replhalf: news }, "*");
  }

  /** @param {MessageEvent} event */
  receive({ data, source }) {
    const { player, tools } = this;
    const [news, sender] = [data?.replhalf, /** @type {Window | null} */ (source)];
    const isTrusted = this.onProjector ? sender === this.peer : sender?.opener === window;
    if (!news || !sender || !isTrusted) return;
    if (news.greeting) {
      const isNew = news.greeting === "first" || sender !== this.peer;
      this.peer = sender;
      const everything = { state: player.state(), tools: tools.state() };
      return this.send({ shape: innerWidth / innerHeight, ...(isNew && everything) });
    }
    this.isFollowing = true;
    try {
      if (news.state) player.restore(news.state);
      if (news.tools) tools.restore(news.tools);
    } finally {
      this.isFollowing = false;
    }
    if (news.state) this.isJoined = true;
    if (news.shape) this.onProjector?.(news.shape);
  }
}
