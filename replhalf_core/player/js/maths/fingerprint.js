// A short name for a model, equal exactly when the models are, as in mechanisms/fingerprint.py.

import { sha256 } from "@noble/hashes/sha2.js";

/** @typedef {{d: number, tau: number, batchSize: number, k: number, L: number}} Recipe */

/**
 * Python writes the float 2 as 2.0. It agrees with JavaScript on the others from 0.0001 up.
 * @param {number} value
 */
const pythonFloat = (value) => (Number.isInteger(value) ? value.toFixed(1) : String(value));

/**
 * @param {ArrayLike<number>} identity whole numbers
 * @param {(string | number | bigint)[]} spelled what gives them a meaning, each part as JSON
 */
export function hashOf(identity, spelled) {
  const text = new TextEncoder().encode(`[${spelled.join(", ")}]`);
  const message = new Uint8Array(text.length + 8 * identity.length);
  message.set(text);
  const numbers = new DataView(message.buffer, text.length);
  for (let i = 0; i < identity.length; i++) numbers.setBigInt64(8 * i, BigInt(identity[i]), true);
  return Array.from(sha256(message).subarray(0, 8), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}

/**
 * What a fingerprint hashes after ξ.
 * @param {Recipe} recipe
 */
export const recipeTerms = ({ d, tau, batchSize, k, L }) => [
  '"svm"',
  '"alon-klartag"',
  d,
  pythonFloat(tau),
  batchSize,
  k,
  pythonFloat(L),
];

/**
 * @param {Recipe} recipe
 * @param {ArrayLike<number>} vertex
 * @param {bigint} xi
 */
export const replicableFingerprint = (recipe, vertex, xi) =>
  hashOf(vertex, [xi, ...recipeTerms(recipe)]);

/**
 * Of every bit of the weights: in few dimensions, different ordinary SVMs lie very close together.
 * @param {Float64Array} weights
 */
export function ordinaryFingerprint(weights) {
  return hashOf(new Int32Array(weights.slice().buffer), ['"plain-svm"']);
}
