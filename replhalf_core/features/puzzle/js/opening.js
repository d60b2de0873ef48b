// A bare address opens on the puzzle, over the scene's own sliders. Anything else is the scene.
import { writeAddress } from "../../../player/js/address.js";
import { button, element, icon } from "../../../player/js/dom.js";
import { Player } from "../../../player/js/player.js";
import "./opening.css";
import "./puzzle.js";
/** @import {Source} from "../../../ui/js/follow.js" */
/** @import {Home} from "../../walkthrough/js/home/home.js" */

export class Opening {
  /**
   * @param {Home} home
   * @param {Source} source its part `deck` is the puzzle
   */
  constructor(home, source) {
    this.home = home;
    this.source = source;
    /** @type {unknown} */
    this.deck = null;
    /** @type {Player | null} */
    this.player = null;
    /** @type {(() => void) | null} */
    this.stop = null;
    this.holder = element("div");
    const onward = button(icon("play"), () => this.goOn(true));
    onward.append("How can different data give the identical model?");
    this.node = element("div", { class: "rh-opening" }, this.holder, onward);
    home.holder.before(this.node);
    for (const type of ["pointerdown", "keydown"])
      home.holder.addEventListener(type, () => this.isOpen && this.goOn(false), { capture: true });
    // Only Back returns here. A slider that goes back to its default does not.
    this.mayOpen = true;
    home.address.listen(() => this.follow());
  }

  get isOpen() {
    return this.home.address.isBare && !new URLSearchParams(location.search).has("stage");
  }

  follow() {
    if (this.isOpen && !this.mayOpen && !this.home.address.isReturning)
      writeAddress({ stage: "labs" });
    const { isOpen, home } = this;
    this.mayOpen = isOpen;
    const wasOpen = home.node.classList.contains("rh-at-opening");
    home.node.classList.toggle("rh-at-opening", isOpen);
    if (!isOpen) return;
    this.stop ??= this.source.follow("", ({ parts, cause }) => {
      if (cause) this.holder.textContent = cause;
      this.deck = parts.deck;
      this.mount();
    });
    this.mount();
    if (wasOpen) return;
    home.player?.seek(0, 1);
    this.player?.seek(0, 1);
    this.player?.root.focus({ preventScroll: true });
  }

  mount() {
    if (!this.deck) return;
    const onEdge = (/** @type {string} */ edge) => edge === "end" && this.goOn(true);
    const { theme, player } = this.home.options;
    const options = {
      height: "100%",
      theme,
      explore: true,
      onEdge,
      presenter: this.home.address.values.present === "on",
      ems: [46, 36],
      questions: player?.questions,
    };
    this.player?.update(this.deck, options);
    this.player ??= new Player(this.holder, this.deck, options);
  }

  /** Back undoes it. @param {boolean} plays */
  goOn(plays) {
    writeAddress({ stage: "labs" }, { asNewEntry: true });
    this.follow();
    if (plays) this.home.player?.go(0, 0, "step");
    if (plays) this.home.player?.root.focus({ preventScroll: true });
  }

  destroy() {
    this.stop?.();
    this.player?.destroy();
  }
}
