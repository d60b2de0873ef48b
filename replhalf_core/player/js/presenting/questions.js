// The hard questions that Q lists. A speaker opens one, and then goes back to where they were.
/** @import {Player} from "../player.js" */
/** @import {PlayerState} from "../types.js" */

/**
 * @typedef {object} Questions
 * @property {string[]} titles
 * @property {Promise<unknown>} [ready] their pictures
 * @property {(place: number) => void} open
 * @property {unknown} left where the speaker was, while a question is open
 * @property {() => void} back
 */

/** Those among a deck's own steps. @implements {Questions} */
export class OwnQuestions {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    const { stops } = player.timeline;
    this.indices = [...stops.keys()].filter((at) => /^questions(-\d+)?$/.test(stops[at].stage.id));
    this.titles = this.indices.map((at) => stops[at].step.title || stops[at].step.caption);
    /** @type {PlayerState | null} */
    this.left = null;
    player.root.addEventListener("rh-change", () => {
      if (!this.indices.includes(player.timeline.index)) this.left = null;
    });
  }

  /** @param {number} place */
  open(place) {
    const left = this.left ?? this.player.state();
    this.player.go(this.indices[place], 1, "still");
    this.left = left;
  }

  back() {
    const { left } = this;
    this.left = null;
    if (left) this.player.restore(left);
  }
}
