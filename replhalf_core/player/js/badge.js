// A fingerprint as something to recognise across a room: a colour, a symbol and two words.
// Each comes from its own digits, so the symbol and the words work without the colour.
import { SvgPainter } from "./painters.js";
/** @import {Painter, Rect} from "./types.js" */

/** Each colour with the ink that can be read on it. They differ in lightness as well as in hue. */
const BADGE_COLOURS = [
  ["#d7191c", "#ffffff"],
  ["#ff9d1e", "#14161c"],
  ["#ffe14d", "#14161c"],
  ["#a5e04a", "#14161c"],
  ["#157a35", "#ffffff"],
  ["#3fdcc6", "#14161c"],
  ["#00707f", "#ffffff"],
  ["#8fcbff", "#14161c"],
  ["#1d4fe0", "#ffffff"],
  ["#7a2fc2", "#ffffff"],
  ["#c2187a", "#ffffff"],
  ["#ffb0d0", "#14161c"],
  ["#7a4a21", "#ffffff"],
];

// Enough for a quarter of the tile to look round on a whole screen.
const QUARTER_POINTS = 36;

const BADGE_ADJECTIVES =
  `agile airy bold brave breezy bright brisk busy calm cheery clever cosy crisp curly daring
  dapper dreamy eager early fair fancy fluffy frosty fuzzy gentle giant glad grand happy hardy honest humble jolly
  keen kind lively lofty loyal lucky mellow merry mighty misty modest neat nimble noble plucky polite proud quick
  quiet rapid royal shy sleepy snowy steady sunny swift tidy tiny wise witty`.split(/\s+/);

const BADGE_ANIMALS =
  `ant badger bat bear beaver bee bison camel cat cobra crab crane crow deer dingo dolphin dove
  duck eagle eel elk falcon ferret finch fox frog gecko goat goose hare hawk heron hippo horse ibis koala lark lemur
  lion llama lynx mole moose moth mouse newt otter owl panda parrot puffin raven robin seal shark sloth swan tiger
  toad trout walrus whale wolf zebra`.split(/\s+/);

/**
 * @param {number} count
 * @param {(turn: number, i: number) => number} radiusAt clockwise from the top
 */
export function polarOutline(count, radiusAt) {
  return Array.from({ length: count }, (_, i) => {
    const turn = (2 * Math.PI * i) / count;
    return [radiusAt(turn, i) * Math.sin(turn), -radiusAt(turn, i) * Math.cos(turn)];
  }).flat();
}

/**
 * @param {number} count
 * @param {(t: number) => number[]} pointAt for t from 0 to 2π
 */
const tracedOutline = (count, pointAt) =>
  Array.from({ length: count }, (_, i) => pointAt((2 * Math.PI * i) / count)).flat();

/** Outlines within ±1, as x, y, x, y with y downward. Polygons, so that no font is needed. */
const BADGE_SYMBOLS = Object.entries({
  circle: polarOutline(120, () => 0.88),
  square: [-0.75, -0.75, 0.75, -0.75, 0.75, 0.75, -0.75, 0.75],
  triangle: [0, -0.9, 0.95, 0.75, -0.95, 0.75],
  diamond: [0, -1, 0.65, 0, 0, 1, -0.65, 0],
  star: polarOutline(10, (_, i) => (i % 2 ? 0.44 : 1.05)),
  sun: polarOutline(20, (_, i) => (i % 2 ? 0.6 : 1.02)),
  flower: polarOutline(160, (turn) => 0.45 + 0.55 * Math.abs(Math.cos(2.5 * turn)) ** 0.7),
  plus: [
    -0.3, -0.9, 0.3, -0.9, 0.3, -0.3, 0.9, -0.3, 0.9, 0.3, 0.3, 0.3, 0.3, 0.9, -0.3, 0.9, -0.3, 0.3,
    -0.9, 0.3, -0.9, -0.3, -0.3, -0.3,
  ],
  heart: tracedOutline(120, (t) => [
    0.95 * Math.sin(t) ** 3,
    -(13 * Math.cos(t) - 5 * Math.cos(2 * t) - 2 * Math.cos(3 * t) - Math.cos(4 * t) + 2.5) / 16.5,
  ]),
  moon: tracedOutline(120, (t) => [
    0.45 - Math.abs(Math.sin(t)) * (t < Math.PI ? 1.15 : 0.45),
    -0.92 * Math.cos(t),
  ]),
  drop: tracedOutline(120, (t) => [0.9 * Math.sin(t) * Math.sin(t / 2), -0.97 * Math.cos(t)]),
  bolt: [0.35, -1, -0.7, 0.2, -0.1, 0.2, -0.35, 1, 0.7, -0.25, 0.1, -0.25],
  arrow: [0, -0.95, 0.85, 0, 0.32, 0, 0.32, 0.9, -0.32, 0.9, -0.32, 0, -0.85, 0],
  hourglass: [-0.72, -0.88, 0.72, -0.88, 0.14, 0, 0.72, 0.88, -0.72, 0.88, -0.14, 0],
  crown: [-0.92, -0.65, -0.42, -0.05, 0, -0.8, 0.42, -0.05, 0.92, -0.65, 0.72, 0.7, -0.72, 0.7],
  house: [
    0, -0.92, 0.8, -0.15, 0.8, 0.82, 0.22, 0.82, 0.22, 0.22, -0.22, 0.22, -0.22, 0.82, -0.8, 0.82,
    -0.8, -0.15,
  ],
  fish: [
    1, 0, 0.65, -0.42, 0.15, -0.52, -0.45, -0.12, -0.95, -0.55, -0.95, 0.55, -0.45, 0.12, 0.15,
    0.52, 0.65, 0.42,
  ],
  chevron: [-0.7, -0.85, 0.05, -0.85, 0.8, 0, 0.05, 0.85, -0.7, 0.85, 0.05, 0],
  stairs: [
    -0.85, 0.8, -0.85, 0.27, -0.28, 0.27, -0.28, -0.27, 0.28, -0.27, 0.28, -0.8, 0.85, -0.8, 0.85,
    0.8,
  ],
  dome: tracedOutline(60, (t) => [Math.cos(t * 0.52), 0.45 - Math.sin(t * 0.52)]),
  cup: [
    -0.75, -0.85, 0.75, -0.85, 0.55, -0.05, 0.14, 0.2, 0.14, 0.62, 0.55, 0.9, -0.55, 0.9, -0.14,
    0.62, -0.14, 0.2, -0.55, -0.05,
  ],
  flag: [-0.7, -0.92, 0.9, -0.38, -0.42, 0.16, -0.42, 0.95, -0.7, 0.95],
});

/**
 * @param {string} fingerprint 16 hexadecimal digits
 * @returns {{colour: string, ink: string, symbol: string, hollow: boolean, outline: number[],
 *   words: string, corner: number, cornerColour: string}}
 */
export function badgeOf(fingerprint) {
  /** @type {<T>(choices: T[], from: number, to: number) => T} */
  const chosen = (choices, from, to) =>
    choices[parseInt(fingerprint.slice(from, to), 16) % choices.length];
  const [colour, ink] = chosen(BADGE_COLOURS, 0, 4);
  const [symbol, outline] = chosen(BADGE_SYMBOLS, 4, 7);
  const words = `${chosen(BADGE_ADJECTIVES, 8, 10)} ${chosen(BADGE_ANIMALS, 10, 12)}`;
  // With a corner in a second colour, two of twenty badges seldom look alike.
  const [corner, [cornerColour]] = [chosen([0, 1, 2, 3], 12, 13), chosen(BADGE_COLOURS, 13, 16)];
  return {
    colour,
    ink,
    symbol,
    hollow: chosen([false, true], 7, 8),
    outline,
    words,
    corner,
    cornerColour,
  };
}

/**
 * For the models of one picture: what to pass to `drawBadge` in place of each fingerprint, so that
 * different models differ in both colour and symbol for as long as those last. The first keeps its
 * own badge, and a later one gives up only what is taken.
 * @param {string[]} fingerprints
 * @returns {(fingerprint: string) => string}
 */
export function distinctBadges(fingerprints) {
  const [colours, symbols] = [BADGE_COLOURS, BADGE_SYMBOLS].map((all) => all.map(() => 0));
  /** @type {(uses: number[], digits: string) => string} */
  function leastUsed(uses, digits) {
    let choice = parseInt(digits, 16) % uses.length;
    while (uses[choice] > Math.min(...uses)) choice = (choice + 1) % uses.length;
    uses[choice]++;
    return choice.toString(16).padStart(digits.length, "0");
  }
  const drawn = new Map(
    [...new Set(fingerprints)].map((own) => [
      own,
      leastUsed(colours, own.slice(0, 4)) + leastUsed(symbols, own.slice(4, 7)) + own.slice(7),
    ]),
  );
  return (fingerprint) => drawn.get(fingerprint) ?? fingerprint;
}

/**
 * The symbol on its colour, in the largest square that fits the middle of `rect`.
 * @param {Painter} painter
 * @param {string} fingerprint
 * @param {Rect} rect
 */
export function drawBadge(painter, fingerprint, { left, top, width, height }, opacity = 1) {
  const { colour, ink, hollow, outline, corner, cornerColour } = badgeOf(fingerprint);
  const half = Math.min(width, height) / 2;
  /** @type {(points: number[], scale: number) => number[]} */
  const placed = (points, scale) =>
    points.map((v, i) => (i % 2 ? top + height / 2 : left + width / 2) + v * scale);
  const tile = polarOutline(
    4 * QUARTER_POINTS,
    (turn) => (Math.sin(turn) ** 6 + Math.cos(turn) ** 6) ** (-1 / 6),
  );
  painter.path(placed(tile, half), true, { fill: colour, opacity });
  const wedge = [...tile, ...tile].slice(
    2 * QUARTER_POINTS * corner + 4,
    2 * QUARTER_POINTS * (corner + 1) - 2,
  );
  painter.path(placed(wedge, half), true, { fill: cornerColour, opacity });
  const look = hollow ? { stroke: ink, width: 0.14 * half } : { fill: ink };
  painter.path(placed(outline, 0.62 * half), true, { ...look, opacity });
}

/** CSS may scale it. @param {string} fingerprint */
export function badgeSvg(fingerprint) {
  const { symbol, words } = badgeOf(fingerprint);
  const painter = new SvgPainter(100, 100, `${words}, with the ${symbol}`);
  drawBadge(painter, fingerprint, { left: 0, top: 0, width: 100, height: 100 });
  painter.root.setAttribute("role", "img");
  return painter.root;
}
