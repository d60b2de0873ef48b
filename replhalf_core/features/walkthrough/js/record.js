// What the scene is drawn from: the labs' runs up to their averages, and the counts. The browser
// repeats steps 3 to 5 from it, so that a drag asks nothing of a server. `computing/record.py`
// writes one, and the pocket lab makes its own.

/**
 * Rows of numbers, one after another. "i2" holds numbers from −1 to 1, as multiples of 1/32767.
 * @typedef {ArrayLike<number> | {type: "f8" | "f4" | "i2" | "u1", base64: string}} Numbers
 */

/**
 * @typedef {object} LabRecord
 * @property {string} xi its draw of the shared randomness, in decimal digits
 * @property {Numbers} ordinary the weights of the solver alone, on `ordinarySamples` points
 * @property {Numbers} means a row for each of the first so many `sizes`: none while it trains
 * @property {Numbers} [points] the first few of its sample
 * @property {number[]} [labels]
 * @property {Numbers} [photos] those points as images, from 0 (blank) to 255
 */

/**
 * @typedef {object} RoundingRecord
 * @property {string} name a key of ROUNDINGS
 * @property {string} setting the name of its parameter in a link, or "" if it has none
 * @property {string} label of the parameter, such as "Grid length L"
 * @property {number[]} values of the parameter, in rising order
 * @property {number} value the one that was run
 * @property {number} planned
 * @property {string[]} recipes for each value, what a fingerprint hashes after ξ, as JSON without
 *   brackets
 * @property {{start: number, stop: number, indices: number[], directions: Numbers}[]} [blocks] for
 *   a codebook
 */

/**
 * @typedef {object} SceneRecord
 * @property {string} runs equal for records of the same samples, whose counts can be pooled
 * @property {number} pair
 * @property {number} d
 * @property {number} k
 * @property {boolean} projects false where the matrix is left out
 * @property {string} without the step that is left out, or ""
 * @property {number} noise
 * @property {number} drift
 * @property {string} solver "SVM" or "SGD"
 * @property {number} batchSize
 * @property {number[]} sizes numbers of batches, in rising order
 * @property {number} batches the one that was run
 * @property {number} plannedBatches
 * @property {number} ordinarySamples
 * @property {number} [ordinaryError] the mean over the labs, on new points
 * @property {number | null} [averagedGap] without batches: the gap that averaging would leave
 * @property {{error: number, labs: number, seeds: number, together: number} | null} [own] at the
 *   setting that was run: the error of lab A's model on new points, and under how many of so many
 *   shared seeds so many labs all get one model
 * @property {RoundingRecord} rounding
 * @property {string[]} classNames of −1 and +1
 * @property {boolean} hasMargin
 * @property {Numbers} truth the best weights for lab A's population
 * @property {Numbers} [otherTruth] the same for lab B's, where it is another
 * @property {Numbers} points the first of lab A's sample, in order
 * @property {number[]} labels
 * @property {Numbers} solutions the weights of lab A's first batches
 * @property {boolean} [isTable] false for made-up data
 * @property {number[] | null} [image] the height and width that a point folds into
 * @property {LabRecord[]} labs
 * @property {number} target for the agreement: 1 − ρ
 * @property {number} errorTarget
 * @property {Record<string, Count>} counts by `cellName`
 * @property {Record<string, Count>} [wholeCounts] the whole algorithm's, if this run is a variant
 * @property {boolean} [counting]
 * @property {boolean} [onlyMap] the map is drawn without the two panels
 * @property {boolean} [isDealt] whether pairs are deals of one table, and so not independent
 */

/**
 * What was counted at one number of batches and one value of the rounding's parameter.
 * @typedef {object} Count
 * @property {number} pairs
 * @property {number} agreement
 * @property {number} low of the 95% interval
 * @property {number} high
 * @property {number} error the mean
 * @property {number} within the share of models within `errorTarget`
 * @property {("kept" | "missed" | "undecided")[]} [verdicts] on agreement and on error, where the
 *   promise applies
 */

/** The share of models that must be within the error allowed. */
export const WITHIN_TARGET = 0.95;

/** @type {(batches: number, value: number) => string} */
export const cellName = (batches, value) => `${batches}/${value}`;

const ARRAYS = { f8: Float64Array, f4: Float32Array, i2: Int16Array, u1: Uint8Array };

/**
 * @param {Numbers} numbers
 * @param {number} width
 * @returns {Float64Array[]}
 */
export function rowsOf(numbers, width) {
  const flat = "base64" in numbers ? decoded(numbers) : Float64Array.from(numbers);
  return Array.from({ length: flat.length / width }, (_, row) =>
    flat.subarray(row * width, (row + 1) * width),
  );
}

/** @param {Extract<Numbers, {base64: string}>} numbers */
function decoded({ type, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const values = Float64Array.from(new ARRAYS[type](bytes.buffer));
  return type === "i2" ? values.map((value) => value / 32767) : values;
}
