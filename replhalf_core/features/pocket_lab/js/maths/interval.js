// The 95% interval of measurement/interval.py, for a rate that was counted in clusters.

const NORMAL_975 = 1.959963984540054;

/**
 * Clopper–Pearson on an effective number of trials, which follows from how much the pairs differ.
 * @param {number[]} successes for each pair
 * @param {number} trialsEach
 * @returns {[number, number]}
 */
export function rateInterval(successes, trialsEach) {
  const pairs = successes.length;
  const rate = successes.reduce((sum, count) => sum + count) / (pairs * trialsEach);
  let effective = pairs;
  if (pairs > 1 && rate > 0 && rate < 1) {
    const most = rate * (1 - rate);
    const squares = successes.reduce((sum, count) => sum + (count / trialsEach - rate) ** 2, 0);
    const variance = (squares + most) / (pairs * (pairs - 1));
    // Student's t² with n degrees of freedom is n·(1 − x)/x, where x is Beta(n/2, ½).
    const x = betaQuantile((pairs - 1) / 2, 0.5, 0.05);
    const widening = NORMAL_975 ** 2 / (((pairs - 1) * (1 - x)) / x);
    effective = Math.min(Math.max((widening * most) / variance, pairs), pairs * trialsEach);
  }
  const [hits, misses] = [rate * effective, (1 - rate) * effective];
  return [
    rate > 0 ? betaQuantile(hits, misses + 1, 0.025) : 0,
    rate < 1 ? betaQuantile(hits + 1, misses, 0.975) : 1,
  ];
}

/** @type {(a: number, b: number, share: number) => number} */
function betaQuantile(a, b, share) {
  let [low, high] = [0, 1];
  while (high - low > 1e-11) {
    const middle = (low + high) / 2;
    if (betaBelow(a, b, middle) < share) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

/**
 * The chance that Beta(a, b) is below x, by the hypergeometric series of its integral.
 * @type {(a: number, b: number, x: number) => number}
 */
function betaBelow(a, b, x) {
  // By symmetry, the series is summed on the side where its terms shrink.
  if (x > (a + 1) / (a + b + 2)) return 1 - betaSeries(b, a, 1 - x);
  return betaSeries(a, b, x);
}

/** @type {(a: number, b: number, x: number) => number} */
function betaSeries(a, b, x) {
  let sum = 0;
  for (let n = 0, term = 1; term > 1e-14 * sum; n++) {
    sum += term;
    term *= (x * (a + b + n)) / (a + 1 + n);
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return (sum / a) * Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta);
}

/**
 * Stirling's series, after stepping up to where it is accurate.
 * @type {(x: number) => number}
 */
function logGamma(x) {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const correction = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + correction;
}
