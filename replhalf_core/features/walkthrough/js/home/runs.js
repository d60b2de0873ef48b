// Keeps the picture whole while one job gives way to the next.
/** @import {Count, SceneRecord} from "../record.js" */

/**
 * The record to draw, from a job's parts and the record that is on screen.
 * @param {SceneRecord & {isPartial?: boolean}} record
 * @param {Partial<SceneRecord> | undefined} count
 * @param {SceneRecord | undefined} before
 * @param {boolean} isOffered whether the scene on screen can already show the new setting
 * @returns {SceneRecord}
 */
export function merged(record, count, before, isOffered) {
  const known = before?.runs === record.runs ? before : undefined;
  // The labs on screen are these same labs, and more of them, until the new job catches up.
  const isCovered =
    known?.pair === record.pair &&
    record.isPartial &&
    isOffered &&
    known.labs.length >= record.labs.length &&
    `${known.sizes} ${known.rounding.values}` === `${record.sizes} ${record.rounding.values}`;
  return {
    ...record,
    ...(isCovered && {
      labs: known.labs,
      rounding: { ...record.rounding, blocks: known.rounding.blocks },
    }),
    counts: mostCounted(known?.counts, count?.counts, count?.counting),
    wholeCounts: mostCounted(known?.wholeCounts, count?.wholeCounts, count?.counting),
    counting: count?.counting ?? true,
  };
}

/**
 * A new job counts the same pairs again from the first, so each cell keeps its furthest count,
 * until the job ends with a verdict on its own.
 * @param {Record<string, Count>} known
 * @param {Record<string, Count>} fresh
 */
function mostCounted(known = {}, fresh = {}, isCounting = true) {
  const newer = Object.entries(fresh).filter(
    ([cell, { pairs, verdicts }]) =>
      pairs >= (known[cell]?.pairs ?? 0) || (verdicts && !isCounting),
  );
  return { ...known, ...Object.fromEntries(newer) };
}
