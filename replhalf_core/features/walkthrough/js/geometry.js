// Views of a space of many dimensions. A frame is two perpendicular unit vectors: across, and up.
import { dot as dotFrom, unit } from "../../../player/js/maths/vectors.js";

export { between, mix } from "../../../player/js/blend.js";

/** @typedef {Float64Array} Vector */
/** @typedef {Vector[]} Frame */

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => dotFrom(a, b, 0);

/** @type {(a: Vector, b: Vector, times: number) => Vector} */
export const plus = (a, b, times) => a.map((value, i) => value + times * b[i]);

/** @type {(a: Vector) => Vector} */
export const direction = (a) => unit(a.slice());

/** @type {(length: number, index: number) => Vector} */
export const axis = (length, index) => Float64Array.from({ length }, (_, i) => Number(i === index));

/** @type {(frame: Frame, vector: Vector, scale?: number) => number[]} */
export const seenIn = ([across, up], vector, scale = 1) => [
  scale * dot(across, vector),
  scale * dot(up, vector),
];

/** @type {(a: Vector, b: Vector) => number} between unit vectors, and accurate for tiny angles */
const radiansBetween = (a, b) => 2 * Math.atan2(length(plus(a, b, -1)), length(plus(a, b, 1)));

/** @type {(a: Vector, b: Vector) => number} */
export const degreesBetween = (a, b) =>
  (radiansBetween(direction(a), direction(b)) * 180) / Math.PI;

/** @type {(a: Vector) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/**
 * The frame of `across` and the first of `candidates` that does not lie along it.
 * @param {Vector} across
 * @param {Vector[]} candidates
 * @returns {Frame}
 */
export function frameOf(across, ...candidates) {
  const first = length(across) ? direction(across) : axis(across.length, 0);
  const rests = [...candidates, axis(first.length, 0), axis(first.length, 1)].map((each) =>
    plus(each, first, -dot(each, first)),
  );
  return [first, direction(rests.find((rest) => length(rest) > 1e-6) ?? rests[0])];
}

/**
 * The direction, at right angles to `across`, in which the points reach furthest.
 * @param {Vector[]} points
 * @param {Vector} across
 */
export function widestDirection(points, across) {
  let found = frameOf(across, points[0])[1];
  for (let round = 0; round < 12; round++) {
    const pulled = new Float64Array(across.length);
    for (const point of points) {
      const along = dot(point, found);
      for (let j = 0; j < pulled.length; j++) pulled[j] += along * point[j];
    }
    found = frameOf(across, pulled, found)[1];
  }
  return found;
}

/**
 * The rotation that takes one unit vector to another, and moves nothing at right angles to both.
 * @param {Vector} from
 * @param {Vector} to
 * @param {Vector} by the way round, if they are opposite
 * @returns {(vector: Vector, t: number) => Vector}
 */
function rotation(from, to, by) {
  const [toward, radians] = [frameOf(from, to, by)[1], radiansBetween(from, to)];
  return (vector, t) => {
    const [x, y, cos, sin] = [
      dot(vector, from),
      dot(vector, toward),
      Math.cos(t * radians),
      Math.sin(t * radians),
    ];
    return plus(plus(vector, from, x * cos - y * sin - x), toward, x * sin + y * cos - y);
  };
}

/**
 * A smooth turn between two frames, every moment of which is a frame, and so a true view.
 * No turn makes a mirror image, so `flip` is −1 where the last frame's "up" points down.
 * @param {Frame} from
 * @param {Frame} to
 * @returns {{at: (t: number) => Frame, flip: number}}
 */
export function turnBetween(from, to) {
  const first = rotation(from[0], to[0], from[1]);
  const carried = first(from[1], 1);
  const flip = dot(carried, to[1]) < 0 ? -1 : 1;
  const second = rotation(
    carried,
    to[1].map((value) => flip * value),
    carried,
  );
  return { at: (t) => from.map((each) => second(first(each, t), t)), flip };
}

/**
 * The middle of some points in a plane, and how far from it a share of them lie.
 * @param {number[][]} points
 */
export function extentOf(points, share = 1) {
  const [x, y] = [0, 1].map(
    (side) => points.reduce((sum, point) => sum + point[side], 0) / points.length,
  );
  const distances = points
    .map((point) => Math.hypot(point[0] - x, point[1] - y))
    .sort((a, b) => a - b);
  return { x, y, radius: distances[Math.ceil(share * points.length) - 1] };
}
