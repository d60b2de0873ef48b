// What the lab and the sources of runs share.
import { whole } from "../../../walkthrough/js/words.js";

/**
 * @import { Values } from "../../../../ui/js/address.js"
 * @import { SceneRecord } from "../../../walkthrough/js/record.js"
 */

/**
 * An element of the page.
 * @template {keyof HTMLElementTagNameMap} [Tag="div"]
 * @param {string} id
 * @param {Tag} [_tag]
 */
export const byId = (id, _tag) =>
  /** @type {HTMLElementTagNameMap[Tag]} */ (document.getElementById(id));

/**
 * What the page says around the scene. The link holds the whole plan.
 * @param {Values} values
 * @param {SceneRecord} record
 * @param {string[]} notices
 */
export function aboutRun(values, { pair, d, k, batches, batchSize, rounding }, notices) {
  const link = new URLSearchParams({
    ...values,
    ...(k < d || values.without === "nothing" ? { k: `${k}` } : {}),
    ...(rounding.setting && { [rounding.setting]: `${rounding.value}` }),
    batches: `${batches}`,
    "batch-size": `${batchSize}`,
    samples: "auto",
    pair: `${pair}`,
  });
  const details = [
    `Each lab uses ${whole(batches * batchSize)} points, in batches of ${whole(batchSize)}, ` +
      `and keeps k = ${k} of a model’s ${d} numbers.`,
    "A pair is two labs, each with its own data. Agreement is counted over pairs and seeds.",
  ];
  return { pair, link: `${link}`, notices, details };
}
