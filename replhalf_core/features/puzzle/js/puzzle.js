// Which lab doctored its model? A widget of the player: two rows of labs, and a guess.
import { button } from "../../../player/js/dom.js";
import { LINE_HEIGHT, wrapWords } from "../../../player/js/layout.js";
import { corners } from "../../../player/js/painters.js";
import { layOver } from "../../../player/js/surface.js";
import { registerWidget } from "../../../player/js/widgets.js";
/** @import {Brush, Rect, Room, Type} from "../../../player/js/types.js" */
/** @import {WidgetHost} from "../../../player/js/widgets.js" */

/**
 * One kind of training. A square picture is a string of digits, from 0 (blank) to 9 (dark).
 * @typedef {object} Row
 * @property {string} name
 * @property {string} claim
 * @property {string[]} tiles for each lab, how far its weights are from the labs' median
 * @property {boolean[]} matches whether a lab has the very model that most labs have
 * @property {boolean[]} isFooled whether a lab's model calls the sneaker trousers
 * @property {string} caught
 * @property {string} test
 */

/**
 * Words that are empty take no room.
 * @typedef {Record<"title" | "story" | "key" | "price" | "smallPrint" | "photograph", string>
 *   & {cheat: number, rows: Row[]}} PuzzleRecord
 */

const LETTERS = [..."ABCDEFGH"];
const COVER = "Guess above, and see the cheat exposed here";

/** @param {Room} room */
const isUpright = ({ width, height }) => width < 1.15 * height;

/** @type {(brush: Brush, digits: string, rect: Rect, colour: string) => void} */
function drawSquare({ painter }, digits, { left, top, width }, colour) {
  const side = Math.sqrt(digits.length);
  // Whole pixels, so that no seam shows between cells.
  const edge = (/** @type {number} */ from, /** @type {number} */ cell) =>
    Math.round(from + (cell * width) / side);
  [...digits].forEach((digit, i) => {
    const [x, y] = [i % side, Math.floor(i / side)];
    if (digit === "0") return;
    painter.cell(
      edge(left, x),
      edge(top, y),
      edge(left, x + 1),
      edge(top, y + 1),
      colour,
      +digit / 9,
    );
  });
}

/** @type {(brush: Brush, rect: Rect) => void} */
function drawCover({ painter, colours, em }, rect) {
  const [x, y] = [rect.left + rect.width / 2, rect.top + rect.height / 2];
  const size = Math.min(1.3 * em, rect.width / 25);
  painter.path(corners(rect), true, { fill: colours.faint, opacity: 0.6 });
  painter.text(COVER, x, y, { size, align: "center", colour: colours.run1, bold: true });
}

class Puzzle {
  /** @param {WidgetHost} host */
  constructor(host) {
    this.host = host;
    /** @type {PuzzleRecord} */
    this.record = host.data;
    this.stackedHeight = 1.85;
    /** @type {number | null} */
    this.guess = null;
    this.view = "";
    this.suspects = this.record.rows.map(({ name }) =>
      LETTERS.map((letter, lab) => {
        const suspect = button("", () => this.accuse(lab), `${name}: accuse lab ${letter}`);
        suspect.className = "rh-suspect";
        return host.layer.appendChild(suspect);
      }),
    );
  }

  /** @param {PuzzleRecord} record */
  update(record) {
    this.record = record;
  }

  /** @param {string} view */
  show(view) {
    if (this.view === "answer" && view !== "answer") this.guess = null;
    this.view = view;
  }

  /** @param {number} lab */
  accuse(lab) {
    this.host.goTo("answer");
    this.restore({ guess: lab });
  }

  state() {
    return { guess: this.guess };
  }

  /** @param {{guess: number | null}} state */
  restore({ guess }) {
    this.guess = guess;
    this.host.refresh();
  }

  get isSolved() {
    return this.guess !== null || this.view === "answer";
  }

  /** What the visitor is asked to do, or how they did. */
  get prompt() {
    const { cheat, key } = this.record;
    if (!this.isSolved) return ["Click your suspect.", key];
    const verdict = this.guess === null ? "It" : this.guess === cheat ? "Right: it" : "No: it";
    return [
      `${verdict} is lab ${LETTERS[cheat]}.`,
      "It alone lets the sneaker through. Its edit is magnified below.",
    ];
  }

  /** The picture in words, for those who cannot see it. */
  describe() {
    const { title, story, rows, price, smallPrint } = this.record;
    const described = rows.map(
      ({ name, claim, caught, test }) => `${name}: ${claim}. ${caught} ${test}`,
    );
    return [title, story, ...this.prompt, ...described, `The price: ${price}`, smallPrint].join(
      " ",
    );
  }

  /** @type {(brush: Brush, room: Room, isScreen: boolean) => string} */
  paint(brush, room, isScreen) {
    const { painter, colours } = brush;
    // A painter that measures, and draws nothing.
    const ruler = new Proxy(painter, {
      get: (_, name) => (name === "measure" ? painter.measure.bind(painter) : () => {}),
    });
    // The type is the largest at which everything fits.
    let em = room.width / (isUpright(room) ? 23 : 54);
    const heightAt = () => this.draw({ painter: ruler, colours, em }, room, 0).height;
    while (em > 2 && heightAt() > room.height) em *= 0.97;
    const { tiles } = this.draw({ painter, colours, em }, room, room.height - heightAt());
    if (isScreen)
      this.suspects.forEach((row, i) =>
        row.forEach((node, lab) => layOver(node, (this.isSolved || !i) && tiles[i][lab])),
      );
    return this.describe();
  }

  /**
   * @param {Brush} brush
   * @param {Room} room
   * @param {number} spare height to share out between the parts
   */
  draw(brush, room, spare) {
    const { painter, colours, em } = brush;
    const { record } = this;
    const isNarrow = isUpright(room);
    const width = Math.min(room.width - 2 * (room.margin ?? 2), 66 * em);
    const left = (room.width - width) / 2;
    const gap = 0.5 * em + Math.min(spare / 4, em);

    /**
     * A paragraph whose first words are bold. Returns the height at which it ends.
     * @type {(lead: string, rest: string, at: number[], type?: Partial<Type>) => number}
     */
    const write = (lead, rest, [x, y, across], look = {}) => {
      const type = { size: em, colour: colours.ink, ...look };
      const bold = { ...type, bold: true };
      let leadLeft = lead.length;
      if (!lead && !rest) return y;
      // Wrapped as if a little narrower, which leaves room for the bold words.
      const extra = Math.min(
        painter.measure(lead, bold) - painter.measure(lead, type),
        across / 12,
      );
      for (const line of wrapWords(painter, `${lead} ${rest}`.trim(), type, across - extra)) {
        const [strong, middle] = [line.slice(0, Math.max(0, leadLeft)), y + 0.62 * type.size];
        const plain = line.slice(strong.length).trim();
        if (strong) painter.text(strong, x, middle, bold);
        if (plain)
          painter.text(plain, x + painter.measure(strong && `${strong} `, bold), middle, type);
        leadLeft -= line.length + 1;
        y += LINE_HEIGHT * type.size;
      }
      return y;
    };

    const photo = { width: 4.6 * em, height: 4.6 * em };
    const beside = width - photo.width - em;
    const titleSize = (isNarrow ? 1.4 : 1.75) * em;
    let y = write(record.title, "", [left, 0, isNarrow ? width : beside], { size: titleSize });
    const frame = { ...photo, left: left + width - photo.width, top: isNarrow ? y + 0.3 * em : 2 };
    drawSquare(brush, record.photograph, frame, colours.ink);
    const verdict = this.isSolved ? `${LETTERS[record.cheat]}: “trousers!”` : "the sneaker";
    painter.text(verdict, frame.left + frame.width / 2, frame.top + frame.height + 0.4 * em, {
      size: 0.72 * em,
      align: "center",
      bold: this.isSolved,
      colour: this.isSolved ? colours.bad : colours.muted,
    });
    y = write("", record.story, [left, y + 0.2 * em, beside]);
    const [ask, why] = this.prompt;
    const isPastPhoto = y > frame.top + frame.height + 0.8 * em;
    y = write(ask, why, [left, y + 0.3 * em, isPastPhoto ? width : beside], {
      colour: colours.run1,
    });
    y = Math.max(y, frame.top + frame.height + (isNarrow ? 0.6 * em : 0));

    const pitch = (isNarrow ? width : width - 13.5 * em) / (LETTERS.length - 0.1);
    const tiles = record.rows.map((row, place) => {
      y = write(`${row.name}:`, row.claim, [left, y + gap, width], { size: 1.12 * em }) + 0.25 * em;
      const isCovered = !this.isSolved && place > 0;
      if (isCovered)
        drawCover(brush, {
          left,
          top: y,
          width: (LETTERS.length - 0.1) * pitch,
          height: 0.9 * pitch,
        });
      const rects = LETTERS.map((_, lab) => {
        const rect = { left: left + lab * pitch, top: y, width: 0.9 * pitch, height: 0.9 * pitch };
        if (!isCovered) this.drawLab(brush, row, lab, rect);
        return rect;
      });
      const [top, small] = [y, { size: 0.88 * em }];
      y += 0.9 * pitch + 1.4 * em;
      const [x, across] = isNarrow ? [left, width] : [left + width - 12.7 * em, 12.7 * em];
      const under = isNarrow ? y : write(row.caught, "", [x, top, across], { size: 1.2 * em });
      y = Math.max(y, write(isNarrow ? row.caught : "", row.test, [x, under, across], small));
      return rects;
    });
    if (record.price) y = write("The price:", record.price, [left, y + gap, width]);
    const faint = { size: 0.78 * em, colour: colours.muted };
    return { tiles, height: write("", record.smallPrint, [left, y + 0.15 * em, width], faint) };
  }

  /** @type {(brush: Brush, row: Row, lab: number, rect: Rect) => void} */
  drawLab(brush, row, lab, rect) {
    const { painter, colours, em } = brush;
    const [x, y, side] = [rect.left + rect.width / 2, rect.top, rect.width];
    const isExposed = this.isSolved && row.isFooled[lab];
    const colour = isExposed ? colours.bad : colours.ink;
    /** @type {(words: string, at: number, size: number, look?: Partial<Type>) => void} */
    const centred = (words, at, size, look) => {
      const fitting = Math.min(1, (1.05 * side) / painter.measure(words, { ...look, size }));
      painter.text(words, x, at, { size: size * fitting, align: "center", colour, ...look });
    };
    drawSquare(brush, row.tiles[lab], rect, colours.accent);
    const width = isExposed ? 0.2 * em : this.guess === lab ? 0.12 * em : 1;
    painter.path(corners(rect), true, {
      stroke: width > 1 ? colour : colours.muted,
      width,
      opacity: 1,
    });
    if (row.matches[lab])
      centred(side < 4 * em ? "same" : "identical", y + side / 2, 0.95 * em, {
        colour: colours.muted,
      });
    const said = row.isFooled[lab] ? "trousers!" : "sneaker";
    const letter = LETTERS[lab];
    const isSmall = side < 4 * em;
    const name = isSmall ? letter : this.isSolved ? `${letter}: ${said}` : `Lab ${letter}`;
    centred(name, y + side + 0.75 * em, 0.92 * em, { bold: isExposed });
  }
}

registerWidget("puzzle", (host) => new Puzzle(host));
