// The picture between two pictures. The result can itself be blended.
/** @import {LegendEntry, Mark, Picture, Rect} from "./types.js" */

/** @type {(from: number, to: number, t: number) => number} */
export const mix = (from, to, t) => from + (to - from) * t;

/** @type {<V extends number[] | Float64Array>(from: V, to: ArrayLike<number>, t: number) => V} */
export const between = (from, to, t) => /** @type {any} */ (from.map((a, i) => mix(a, to[i], t)));

/** @param {number} t */
export const ease = (t) => t * t * (3 - 2 * t);

/**
 * Pairs up the items with the same key. The others fade out or in.
 * @template {{opacity?: number}} T
 * @param {T[]} before
 * @param {T[]} after
 * @param {number} t
 * @param {(item: T) => string} keyOf
 * @param {(from: T, to: T) => T} move
 */
function match(before, after, t, keyOf, move) {
  // What leaves is nearly gone before what comes appears, so that words do not pile up.
  const [leaving, arriving] = [1 - t / 0.45, (t - 0.35) / 0.65];
  /** @type {(item: T, share: number) => T} */
  const faded = (item, share) => ({ ...item, opacity: (item.opacity ?? 1) * Math.max(0, share) });
  const unmatched = new Map(before.map((item) => [keyOf(item), item]));
  const kept = after.map((item) => {
    const key = keyOf(item);
    const earlier = unmatched.get(key);
    unmatched.delete(key);
    return earlier ? move(earlier, item) : faded(item, arriving);
  });
  return [...[...unmatched.values()].map((item) => faded(item, leaving)), ...kept];
}

/**
 * @param {Mark[]} before
 * @param {Mark[]} after
 * @param {number} t
 */
function blendMarks(before, after, t) {
  /** @param {Mark} mark */
  const keyOf = (mark) => `${mark.id} ${mark.kind} ${mark.at.length}`;
  return match(before, after, t, keyOf, (from, to) =>
    from === to
      ? to
      : {
          ...(t < 0.5 ? from : to),
          at: between(from.at, to.at, t),
          size: mix(from.size ?? 1, to.size ?? 1, t),
          opacity: mix(from.opacity ?? 1, to.opacity ?? 1, t),
          fill: mix(from.fill ?? 0, to.fill ?? 0, t),
        },
  );
}

/**
 * Zooms by the same factor each moment, about the one point that stays still.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} t
 */
function zoom(from, to, t) {
  const ratio = (to[1] - to[0]) / (from[1] - from[0]);
  const steady = ratio > 0 && Math.abs(ratio - 1) > 1e-6;
  return between(from, to, steady ? (ratio ** t - 1) / (ratio - 1) : t);
}

/**
 * @param {Rect} from
 * @param {Rect} to
 * @param {number} t
 */
function mixRects(from, to, t) {
  return {
    left: mix(from.left, to.left, t),
    top: mix(from.top, to.top, t),
    width: mix(from.width, to.width, t),
    height: mix(from.height, to.height, t),
  };
}

/**
 * @param {Picture} before
 * @param {Picture} after
 * @param {number} t from 0 to 1
 * @returns {Picture}
 */
export function blend(before, after, t) {
  if (t >= 1) return after;
  const panels = match(
    before.panels,
    after.panels,
    t,
    ({ panel }) => panel.id,
    (from, to) => ({
      ...(t < 0.5 ? from : to),
      marks: blendMarks(from.marks, to.marks, t),
      outer: mixRects(from.outer, to.outer, t),
      plot: mixRects(from.plot, to.plot, t),
      view: to.view.map((span, axis) => zoom(from.view[axis], span, t)),
      opacity: mix(from.opacity, to.opacity, t),
    }),
  );
  /** @param {LegendEntry} entry */
  const legendKey = (entry) => `${entry.mark.legend} ${entry.x} ${entry.y}`;
  const legend = match(before.legend, after.legend, t, legendKey, (_, to) => to);
  return { panels, legend };
}
