// The shared randomness ξ, bit for bit as in mechanisms/streams.py. A stream is a 64-bit key.

import { blake2b } from "@noble/hashes/blake2.js";

const GOLDEN = 0x9e3779b97f4a7c15n;
const LANES = 64;
const f32 = Math.fround;

/**
 * The key of the stream named by `path`, such as ("xi", seed, pair).
 * @param {(string | number)[]} path
 */
export function keyOf(...path) {
  const digest = blake2b(new TextEncoder().encode(path.join("/")), { dkLen: 8 });
  return new DataView(digest.buffer, digest.byteOffset).getBigUint64(0, true);
}

/**
 * A stream's first words, which are also the keys of its children. This is SplitMix64.
 * @param {bigint} key
 * @param {number} count
 */
export function numbered(key, count) {
  const words = new BigUint64Array(count);
  for (let index = 0; index < count; index++) {
    key = BigInt.asUintN(64, key + GOLDEN);
    let z = BigInt.asUintN(64, (key ^ (key >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    words[index] = z ^ (z >> 31n);
  }
  return words;
}

/**
 * Draws of ξ. No part of one pair's ξ is used by another pair.
 * @param {number} seed
 */
export function sharedRandomness(seed, pair = 0, draws = 1) {
  return numbered(keyOf("xi", seed, pair), draws);
}

/**
 * Gives, for a key, the child stream that is kept for one purpose.
 * @param {string} name
 */
export function named(name) {
  const nameKey = keyOf(name);
  return (/** @type {bigint} */ key) => numbered(key ^ nameKey, 1)[0];
}

/**
 * @param {bigint} key
 * @param {number} count
 */
export function uniform(key, count) {
  const [words, numbers] = [numbered(key, count), new Float64Array(count)];
  for (let index = 0; index < count; index++)
    numbers[index] = Number(words[index] >> 11n) * 2 ** -53;
  return numbers;
}

/**
 * Box–Muller on 64 generators abreast, with every step rounded to single precision as in Python.
 * @param {bigint} key
 * @param {number} count
 */
export function normal(key, count) {
  const [state, words] = [numbered(key, 4 * LANES), new BigUint64Array(LANES)];
  const halves = new Int32Array(words.buffer);
  const numbers = new Float32Array(2 * LANES * Math.ceil(count / (2 * LANES)));
  for (let start = 0; start < count; start += 2 * LANES) {
    advanceLanes(state, words);
    for (let lane = 0; lane < LANES; lane++) {
      const radius = f32(Math.sqrt(squaredRadius(halves[lane])));
      const [cosine, sine] = uniformDirection(halves[LANES + lane]);
      numbers[start + lane] = radius * cosine;
      numbers[start + LANES + lane] = radius * sine;
    }
  }
  return numbers.subarray(0, count);
}

/**
 * One step of xoshiro256++ in each lane.
 * @param {BigUint64Array} state
 * @param {BigUint64Array} words
 */
function advanceLanes(state, words) {
  for (let lane = 0; lane < LANES; lane++) {
    const a = state[lane];
    const b = state[LANES + lane];
    const c = state[2 * LANES + lane] ^ a;
    const total = BigInt.asUintN(64, a + state[3 * LANES + lane]);
    const d = state[3 * LANES + lane] ^ b;
    words[lane] = ((total << 23n) | (total >> 41n)) + a;
    state[lane] = a ^ d;
    state[LANES + lane] = b ^ c;
    state[2 * LANES + lane] = c ^ (b << 17n);
    state[3 * LANES + lane] = (d << 45n) | (d >> 19n);
  }
}

const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);

/**
 * c₀ + x·(c₁ + x·(c₂ + x·c₃)), in single precision.
 * @type {(x: number, c0: number, c1: number, c2: number, c3: number) => number}
 */
const cubic = (x, c0, c1, c2, c3) =>
  f32(f32(c0) + f32(x * f32(f32(c1) + f32(x * f32(f32(c2) + f32(x * f32(c3)))))));

/**
 * −2 ln u for a uniform u.
 * @param {number} bits
 */
function squaredRadius(bits) {
  asFloat[0] = f32(f32(bits & 0x7fffffff) + 0.5) * 2 ** -31;
  const shifted = asBits[0] - 0x3f3504f3;
  asBits[0] = (shifted & 0x007fffff) + 0x3f3504f3;
  const s = f32(f32(asFloat[0] - 1) / f32(asFloat[0] + 1));
  const series = f32(s * cubic(f32(s * s), 4, 4 / 3, 4 / 5, 4 / 7));
  return Math.abs(f32(series + f32((shifted >> 23) * f32(1.38629436112))));
}

/**
 * The cosine and sine of a uniform angle.
 * @param {number} bits
 */
function uniformDirection(bits) {
  const half = f32(f32(bits) * f32((Math.PI / 4) * 2 ** -31));
  const squared = f32(half * half);
  const sine = f32(half * cubic(squared, 1, -1 / 6, 1 / 120, -1 / 5040));
  const cosine = cubic(squared, 1, -0.4999988, 0.04165579, -0.00135919);
  const across = f32(1 - f32(2 * sine * sine));
  return [bits & 1 ? -across : across, f32(2 * sine * cosine)];
}
