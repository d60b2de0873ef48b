// The runs that were made when the page was built. See computing/ready_runs.py.

import { DISTRIBUTIONS } from "../maths/sample.js";
import { aboutRun } from "./parts.js";
import { soon } from "./worker_source.js";

/**
 * @import { Address, Values } from "../../../../ui/js/address.js"
 * @import { Source } from "../../../../ui/js/follow.js"
 * @import { SceneRecord } from "../../../walkthrough/js/record.js"
 *
 * @typedef {object} ReadyRun
 * @property {Values[]} spellings its settings as they were asked for, and with the plan filled in
 * @property {Record<string, number>} measured the values that cannot be changed, on real data
 * @property {string[]} notices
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
  if (!isSameRuns || !isOnMap || +(values.pair ?? pair) !== pair) return;
  const isOwn = batches === record.batches && value === rounding.value;
  return isOwn ? record : { ...record, batches, rounding: { ...rounding, value }, own: null };
}

/**
 * @param {ReadyRun[]} runs
 * @param {Source} live where other runs come from
 * @param {Address} address
 * @returns {Source}
 */
export function readySource(runs, live, address) {
  let lastData = address.values.data;
  return {
    follow(query, hear) {
      const values = Object.fromEntries(new URLSearchParams(query));
      const onThisData = runs.filter(({ spellings }) => spellings[0].data === values.data);
      const [isReal, isNewData] = [!(values.data in DISTRIBUTIONS), values.data !== lastData];
      lastData = values.data;
      document.body.classList.toggle("only-ready", isReal);
      for (const ready of onThisData) {
        const { measured, notices, method, spellings } = ready;
        const { d, tau } = isReal ? spellings[0] : values; // Real data has its own.
        const record = recordAt({ ...values, d, tau }, ready);
        // Most of the map is counted only roughly, and a browser can do better on made-up data.
        if (!record || (!isReal && record.batches !== ready.record.batches)) continue;
        const run = { ...aboutRun(values, record, notices), measured };
        const { counts, wholeCounts } = record;
        const count = { counts, wholeCounts, method, counting: false };
        return soon(() => hear({ parts: { run, record, count } }));
      }
      if (!isReal || !onThisData.length) return live.follow(query, hear);
      // Picking real data opens its first run. Any other change that was not made is refused.
      const used = { ...onThisData[0].spellings[0], pair: "" };
      if (isNewData) return soon(() => address.change(used, { asNewEntry: false }));
      return soon(() => hear({ parts: {}, refusal: { problems: [ONLY_READY], used } }));
    },
  };
}
