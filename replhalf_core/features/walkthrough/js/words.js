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

/** @param {{fingerprint: string}[]} models */
export function endingInWords(models) {
  const prints = models.map(({ fingerprint }) => fingerprint);
  const most = Math.max(...prints.map((one) => prints.filter((other) => other === one).length));
  if (most === prints.length) return `${most} labs, 1 identical model`;
  return most > prints.length / 2
    ? `${most} of ${prints.length} labs have the identical model`
    : `${prints.length} labs, ${new Set(prints).size} different models`;
}

/** @type {(rate?: {labs: number, seeds: number, together: number}) => string} */
export const rateInWords = (rate) =>
  rate
    ? `all ${rate.labs} at once agree in ${whole(rate.together)} of ${whole(rate.seeds)} reruns`
    : "";
