// Many points share one flat array, and a point is known by where it starts. They are doubles,
// because converting from single precision would take as long as the arithmetic.

/**
 * ⟨w, x⟩ for the point x that starts at `start`.
 * @param {Float64Array} w
 * @param {Float64Array} points
 * @param {number} start
 */
export function dot(w, points, start) {
  let sum = 0;
  for (let j = 0; j < w.length; j++) sum += w[j] * points[start + j];
  return sum;
}

/**
 * Scale to length 1, in place. A zero vector stays zero.
 * @param {Float64Array} vector
 */
export function unit(vector) {
  let squares = 0;
  for (let j = 0; j < vector.length; j++) squares += vector[j] * vector[j];
  const length = Math.sqrt(squares) || 1;
  for (let j = 0; j < vector.length; j++) vector[j] /= length;
  return vector;
}
