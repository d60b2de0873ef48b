// The picture between two pictures. The result can itself be blended.
/** @import {LegendEntry, Mark, Picture, PlacedPanel, Rect} from "./types.js" */

/**
 * @param {number} from
 * @param {number} to
 * @param {number} t
 */
const mix = (from, to, t) => from + (to - from) * t;

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} t
 */
const mixAll = (from, to, t) => (from === to ? to : to.map((value, i) => mix(from[i], value, t)));

/** @param {number} t */
export const ease = (t) => t * t * (3 - 2 * t);

// What leaves is nearly gone before what comes appears, so that words do not pile up.
/** @param {number} t */
const arriving = (t) => Math.max(0, (t - 0.35) / 0.65);
/** @param {number} t */
const leaving = (t) => Math.max(0, 1 - t / 0.45);

/**
 * Pairs up the items with the same key; the others leave or arrive.
 * @template T
 * @param {T[]} before
 * @param {T[]} after
 * @param {(item: T) => string} keyOf
 * @param {{move: (from: T, to: T) => T, leave: (item: T) => T, arrive: (item: T) => T}} change
 */
function match(before, after, keyOf, change) {
  const unmatched = new Map(before.map((item) => [keyOf(item), item]));
  const kept = after.map((item) => {
    const key = keyOf(item);
    const earlier = unmatched.get(key);
    unmatched.delete(key);
    return earlier ? change.move(earlier, item) : change.arrive(item);
  });
  return [...[...unmatched.values()].map(change.leave), ...kept];
}

/**
 * @template {{opacity?: number}} T
 * @param {T} item
 * @param {number} share
 * @returns {T}
 */
const faded = (item, share) => ({ ...item, opacity: (item.opacity ?? 1) * share });

/**
 * @param {Mark[]} before
 * @param {Mark[]} after
 * @param {number} t
 */
function blendMarks(before, after, t) {
  /** @param {Mark} mark */
  const keyOf = (mark) => `${mark.id} ${mark.kind} ${mark.at.length}`;
  return match(before, after, keyOf, {
    leave: (mark) => faded(mark, leaving(t)),
    arrive: (mark) => faded(mark, arriving(t)),
    move: (from, to) =>
      from === to
        ? to
        : {
            ...(t < 0.5 ? from : to),
            at: mixAll(from.at, to.at, t),
            size: mix(from.size ?? 1, to.size ?? 1, t),
            opacity: mix(from.opacity ?? 1, to.opacity ?? 1, t),
            fill: mix(from.fill ?? 0, to.fill ?? 0, t),
          },
  });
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
  return mixAll(from, to, steady ? (ratio ** t - 1) / (ratio - 1) : t);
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
  /** @param {PlacedPanel} placed */
  const panelKey = (placed) => `${placed.panel.id} ${placed.view.length}`;
  const panels = match(before.panels, after.panels, panelKey, {
    leave: (placed) => faded(placed, leaving(t)),
    arrive: (placed) => faded(placed, arriving(t)),
    move: (from, to) => ({
      ...(t < 0.5 ? from : to),
      marks: blendMarks(from.marks, to.marks, t),
      outer: mixRects(from.outer, to.outer, t),
      plot: mixRects(from.plot, to.plot, t),
      view: to.view.map((span, axis) => zoom(from.view[axis], span, t)),
      opacity: mix(from.opacity, to.opacity, t),
    }),
  });
  /** @param {LegendEntry} entry */
  const legendKey = (entry) => `${entry.mark.legend} ${entry.x} ${entry.y}`;
  const legend = match(before.legend, after.legend, legendKey, {
    leave: (entry) => faded(entry, leaving(t)),
    arrive: (entry) => faded(entry, arriving(t)),
    move: (_, to) => to,
  });
  return { panels, legend };
}
