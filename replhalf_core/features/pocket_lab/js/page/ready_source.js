// The runs that were made when the page was built. See computing/ready_runs.py.

import { aboutRun } from "./parts.js";
import { once } from "./worker_source.js";

/**
 * @import { Values } from "../../../../ui/js/address.js"
 * @import { Source } from "../../../../ui/js/follow.js"
 * @import { Notice } from "../../../../ui/js/menu.js"
 * @import { SceneRecord } from "../../../walkthrough/js/record.js"
 *
 * @typedef {object} ReadyRun
 * @property {Values[]} spellings its settings as they were asked for, and with the plan filled in
 * @property {Record<string, number>} measured the values that cannot be changed, on real data
 * @property {Notice[]} notices
 * @property {string[]} method
 * @property {SceneRecord} record with its counts
 */

const ONLY_READY =
  "A browser cannot train on this data, so this page holds a few runs that were made " +
  "beforehand, and that is not one of them. The app can run it.";

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => one === other || +one === +other;

/** The run's record at these settings, if it is on its map. */
function recordAt(/** @type {Values} */ values, /** @type {ReadyRun} */ { spellings, record }) {
  const { rounding, sizes, pair } = record;
  const batches = +values.batches || record.batches;
  const value = +values[rounding.setting] || rounding.value;
  const isSameRuns = Object.keys(spellings[0]).every(
    (name) =>
      ["batches", rounding.setting].includes(name) ||
      spellings.some((each) => isSame(each[name], values[name])),
  );
  const isOnMap = sizes.includes(batches) && rounding.values.includes(value);
  if (!isSameRuns || !isOnMap || +(values.pair ?? pair) !== pair || +values.pairs) return;
  const isOwn = batches === record.batches && value === rounding.value;
  return isOwn ? record : { ...record, batches, rounding: { ...rounding, value }, own: null };
}

/** Other runs come from `live`. @type {(runs: ReadyRun[], live: Source) => Source} */
export const readySource = (runs, live) => ({
  follow(query, hear) {
    const values = Object.fromEntries(new URLSearchParams(query));
    for (const ready of runs) {
      const { measured, notices, method, spellings } = ready;
      const isReal = "d" in measured;
      const { d, tau } = isReal ? spellings[0] : values; // Real data has its own.
      const record = recordAt({ ...values, d, tau }, ready);
      // Most of the map is counted only roughly, and a browser can do better on made-up data.
      if (!record || (!isReal && record.batches !== ready.record.batches)) continue;
      const run = { ...aboutRun(values, record, notices), measured };
      const { counts, wholeCounts } = record;
      const count = { counts, wholeCounts, method, counting: false };
      return once(hear, { parts: { run, record, count } });
    }
    const nearest = runs.find(
      ({ spellings, measured }) => "d" in measured && spellings[0].data === values.data,
    );
    if (!nearest) return live.follow(query, hear);
    const used = { ...nearest.spellings[0], pair: "", pairs: "" };
    return once(hear, { parts: {}, refusal: { problems: [ONLY_READY], used } });
  },
});
