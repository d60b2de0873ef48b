// What only the speaker sees, round a live copy of the slide: the notes, the next step and a timer.
import { button, changed, element, setWords } from "../dom.js";
import { Timer } from "./timer.js";
/** @import {Player} from "../player.js" */
/** @import {PresentingTools} from "./tools.js" */

export class PresenterView {
  /**
   * @param {Player} player
   * @param {PresentingTools} tools
   * @param {number | null} minutes
   */
  constructor(player, tools, minutes) {
    this.player = player;
    this.tools = tools;
    this.timer = new Timer(minutes);
    this.status = element("p", { class: "rh-status", role: "status" });
    this.notes = element("div", {
      class: "rh-notes",
      tabindex: 0,
      role: "region",
      "aria-label": "Notes",
    });
    this.nextLabel = element("b");
    this.isAlone = false;
    this.shownIndex = player.timeline.index;
    let size = 1;
    /** @param {number} factor */
    const scale = (factor) => (this.notes.style.fontSize = `${(size *= factor)}em`);
    const sizes = [
      button("A−", () => scale(1 / 1.15), "Smaller notes"),
      button("A+", () => scale(1.15), "Larger notes"),
    ];
    const next = element("div", { class: "rh-copy rh-screen", inert: "" });
    player.root.parentElement?.classList.add("rh-screen");
    document.body.classList.add("rh-presenter-view");
    document.body.append(
      element(
        "aside",
        { class: "rh-next", "aria-label": "Next step" },
        next,
        element("div", {}, this.nextLabel, this.status),
      ),
      element(
        "aside",
        { class: "rh-speaker", "aria-label": "For the speaker" },
        this.timer.node,
        this.notes,
        element("div", {}, ...sizes),
      ),
    );
    this.next = player.preview(next, { height: "100%" });
    player.root.addEventListener("rh-change", () => this.show());
    player.root.addEventListener("rh-tools", () => this.showStatus());
    this.show();
  }

  /** @param {number | null} shape the projector's width over its height, or null without one */
  showProjector(shape) {
    if (shape) document.body.style.setProperty("--shape", `${Math.min(Math.max(shape, 1.2), 2.2)}`);
    this.isAlone = !shape;
    this.showStatus();
  }

  showStatus() {
    const { isBlank } = this.tools;
    document.body.classList.toggle("rh-blanked", isBlank);
    const alone = this.isAlone ? "Not joined to a projector. Press N in the talk’s window." : "";
    setWords(this.status, isBlank ? "The projector is blank. B brings it back." : alone);
  }

  show() {
    const { player, next } = this;
    const { index, stops, stop, atEnd } = player.timeline;
    if (index === this.shownIndex + 1) this.timer.startIfNew();
    if (index !== this.shownIndex) this.notes.scrollTop = 0;
    this.shownIndex = index;
    if (changed(this.notes, stop.step.notes)) this.notes.innerHTML = stop.step.notes;
    // What was dragged on this slide carries over only to another step of the same run.
    const { widget, ...state } = player.state();
    const isSameRun = stops[index + 1]?.step.widget?.data === stop.step.widget?.data;
    next.restore({
      ...state,
      widget: isSameRun ? widget : undefined,
      index: index + 1,
      progress: 1,
      motion: "still",
    });
    next.seek(index + 1, 1);
    next.root.style.visibility = atEnd ? "hidden" : "";
    setWords(
      this.nextLabel,
      atEnd ? "This is the last slide." : `Next: slide ${index + 2} of ${stops.length}`,
    );
    for (const [role, colour] of Object.entries(player.colours))
      document.body.style.setProperty(`--rh-${role}`, colour);
  }
}
