// Still copies of steps, for the overview of slides and for paper. The live player never moves.
import { element } from "../dom.js";
/** @import {Player} from "../player.js" */

// Long enough for any widget to finish what it does unasked.
const WIDGET_SECONDS = 60;

export class Copier {
  /**
   * @param {Player} player
   * @param {number} width
   * @param {number} height
   */
  constructor(player, width, height) {
    const style = `position: fixed; left: 0; top: 0; width: ${width}px; visibility: hidden`;
    this.node = element("div", { class: "rh-copy", style });
    player.root.after(this.node);
    this.width = width;
    this.player = player.preview(this.node, { height: `${height}px` });
    this.player.restore({ ...player.state(), motion: "still", theme: player.theme() });
  }

  /** @param {number} index */
  copy(index) {
    const { player } = this;
    player.seek(index, 1);
    for (let i = 0; i < WIDGET_SECONDS && player.live?.widget.tick?.(1); i++);
    player.resize();
    const copy = /** @type {HTMLElement} */ (player.root.cloneNode(true));
    return element("div", { class: "rh-copy", style: `width: ${this.width}px` }, copy);
  }

  /**
   * @param {number} index
   * @param {number} density
   */
  bitmap(index, density) {
    const copy = this.copy(index);
    const [original, [canvas]] = [this.player.screen.canvas, copy.getElementsByTagName("canvas")];
    canvas.width = original.clientWidth * density;
    canvas.height = original.clientHeight * density;
    const context = canvas.width && canvas.height && canvas.getContext("2d");
    if (context) {
      context.imageSmoothingQuality = "high";
      context.drawImage(original, 0, 0, canvas.width, canvas.height);
    }
    return copy;
  }

  /** @param {number} index */
  vector(index) {
    const copy = this.copy(index);
    const { width, height, em } = this.player.screen.room;
    const picture = copy.querySelector(".rh-picture");
    // Every picture numbers its clips from 1, and here they share one document.
    const drawn = () =>
      this.player.svg({ width, height, em }).replace(/(id="|url\(#)panel-/g, `$1page-${index}-`);
    if (picture && width && height) picture.innerHTML = drawn();
    return copy;
  }

  remove() {
    this.player.destroy();
    this.node.remove();
  }
}
