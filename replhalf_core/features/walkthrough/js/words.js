// Numbers as people read them.

/** @type {(value: number) => string} */
export const whole = (value) => Math.round(value).toLocaleString("en-US");

/** @type {(value: number) => string} */
export const brief = (value) =>
  value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 2 });

/** @type {(value: number) => string} */
export const rough = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 2 });

/** @type {(share: number, decimals?: number) => string} */
export const percent = (share, decimals = 0) => `${(100 * share).toFixed(decimals)}%`;

/** @type {(share: number) => string} a target, which may need a decimal */
export const exactPercent = (share) => `${Number((100 * share).toFixed(1))}%`;

/** @type {(count: number, one: string, many?: string) => string} */
export const counted = (count, one, many = `${one}s`) =>
  `${whole(count)} ${count === 1 ? one : many}`;

/** @type {(count: number) => string} */
export const modelsInWords = (count) =>
  count === 1 ? "1 identical model" : `${count} different models`;
