// A symmetric matrix M = R·Rᵀ that gains and loses one row and column at a time. R is lower
// triangular.

export class Cholesky {
  /** @param {number} capacity */
  constructor(capacity) {
    this.stride = capacity;
    this.rows = new Float64Array(capacity * capacity);
    this.size = 0;
  }

  /**
   * @param {Float64Array} entries M's new row, which ends on the diagonal
   * @returns {boolean} false, with nothing changed, if M would be singular
   */
  append(entries) {
    const { rows, stride, size } = this;
    if (size === stride) return false;
    const last = size * stride;
    let rest = entries[size];
    for (let i = 0; i < size; i++) {
      let value = entries[i];
      for (let j = 0; j < i; j++) value -= rows[i * stride + j] * rows[last + j];
      value /= rows[i * stride + i];
      rows[last + i] = value;
      rest -= value * value;
    }
    if (rest < 1e-14) return false;
    rows[last + size] = Math.sqrt(rest);
    this.size++;
    return true;
  }

  /**
   * Later rows move up, and rotations of neighbouring columns make R triangular again.
   * @param {number} index
   */
  remove(index) {
    const { rows, stride } = this;
    rows.copyWithin(index * stride, (index + 1) * stride, this.size * stride);
    const size = --this.size;
    for (let column = index; column < size; column++) {
      const diagonal = column * stride + column;
      const length = Math.sqrt(rows[diagonal] ** 2 + rows[diagonal + 1] ** 2);
      const cosine = rows[diagonal] / length;
      const sine = rows[diagonal + 1] / length;
      for (let at = diagonal; at < size * stride; at += stride) {
        const left = rows[at];
        rows[at] = cosine * left + sine * rows[at + 1];
        rows[at + 1] = cosine * rows[at + 1] - sine * left;
      }
    }
  }

  /**
   * Write into `x` the solution of M·x = (1, …, 1), scaled to sum to 1.
   * @param {Float64Array} x
   */
  solveForOnes(x) {
    const { rows, stride, size } = this;
    for (let i = 0; i < size; i++) {
      let value = 1;
      for (let j = 0; j < i; j++) value -= rows[i * stride + j] * x[j];
      x[i] = value / rows[i * stride + i];
    }
    let sum = 0;
    for (let i = size - 1; i >= 0; i--) {
      const value = (x[i] /= rows[i * stride + i]);
      for (let j = 0; j < i; j++) x[j] -= rows[i * stride + j] * value;
      sum += value;
    }
    for (let i = 0; i < size; i++) x[i] /= sum;
  }
}
