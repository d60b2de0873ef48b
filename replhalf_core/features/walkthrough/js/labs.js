// The labs of a record, and their models at any number of batches and any rounding: steps 3 to 5
// of algorithm.py, repeated from the recorded averages.
import { hashOf, ordinaryFingerprint } from "../../../player/js/maths/fingerprint.js";
import { NO_MATRIX, Projection } from "../../../player/js/maths/projection.js";
import { direction, dot, frameOf, plus, widestDirection } from "./geometry.js";
import { rowsOf } from "./record.js";
import { ROUNDINGS } from "./roundings/index.js";
/** @import {Vector} from "./geometry.js" */
/** @import {SceneRecord} from "./record.js" */
/** @import {Rounding} from "./roundings/index.js" */

/**
 * @typedef {{xi: string, matrix: typeof NO_MATRIX, rounding: Rounding}} Shared
 */
/** @typedef {{weights: Vector, fingerprint: string}} Model */

/**
 * One lab at one setting. `z` is its projected average, and `point` what that is rounded to.
 * @typedef {object} Outcome
 * @property {string} name
 * @property {Shared} shared
 * @property {Vector[]} path its running means, up to the average
 * @property {Model} average
 * @property {Vector} z
 * @property {number[] | null} vertex
 * @property {Vector} point
 * @property {Model} model
 */

/**
 * A model that was never rounded. Its fingerprint is of its very bits, so only equal ones match.
 * @param {Vector} vector
 * @returns {Model}
 */
function unrounded(vector) {
  return { weights: direction(vector), fingerprint: ordinaryFingerprint(vector) };
}

/** @type {(models: Model[]) => number} */
export const countDifferent = (models) =>
  new Set(models.map(({ fingerprint }) => fingerprint)).size;

export class Labs {
  /** @param {SceneRecord} record */
  constructor(record) {
    const { d, k, rounding, image } = record;
    this.record = record;
    this.points = rowsOf(record.points, d);
    this.solutions = rowsOf(record.solutions, d);
    this.truth = rowsOf(record.truth, d)[0];
    /** Without the noise that flipped some. */
    this.trueLabels = record.noise
      ? this.points.map((point) => Math.sign(dot(this.truth, point)))
      : record.labels;
    /** Both panels' view until the projection: the best weights, and the data's widest way. */
    this.frame = frameOf(
      this.truth,
      ...rowsOf(record.otherTruth ?? [], d),
      widestDirection(this.points, this.truth),
    );
    /** @type {Map<string, Shared>} */
    const draws = new Map();
    this.labs = record.labs.map(
      ({ xi, ordinary, means, points = [], labels = [], photos = [] }, i) => {
        const shared = draws.get(xi) ?? {
          xi,
          matrix: record.projects ? new Projection(BigInt(xi), d, k) : NO_MATRIX,
          rounding: ROUNDINGS[rounding.name](BigInt(xi), k, rounding),
        };
        draws.set(xi, shared);
        /** @type {{z: Vector, average: Model}[]} by size, as they are first needed */
        const projected = [];
        return {
          name: String.fromCharCode(65 + i),
          shared,
          ordinary: unrounded(rowsOf(ordinary, d)[0]),
          means: rowsOf(means, d),
          points: rowsOf(points, d),
          labels,
          photos: image ? rowsOf(photos, image[0] * image[1]) : [],
          projected,
        };
      },
    );
    /** How many of the sizes the first two labs have reached. */
    this.reached = Math.min(...this.labs.slice(0, 2).map(({ means }) => means.length));
  }

  /**
   * The labs that have reached this size.
   * @param {number} batches one of the record's sizes
   * @param {number} value one of the rounding's values
   * @param {Vector | null} shift how far the grid was moved by hand
   * @returns {Outcome[]}
   */
  outcomes(batches, value, shift) {
    const { sizes, rounding } = this.record;
    const [size, recipe] = [
      sizes.indexOf(batches),
      rounding.recipes[rounding.values.indexOf(value)],
    ];
    /** @type {Map<string, Model>} */
    const models = new Map();
    return this.labs
      .filter(({ means }) => size < means.length)
      .map(({ name, shared, means, projected }) => {
        const { z, average } = (projected[size] ??= {
          z: shared.matrix.project(means[size]),
          average: unrounded(means[size]),
        });
        const rounded = shared.rounding.round(shift ? plus(z, shift, -1) : z, value);
        const [vertex, point] = [
          rounded.vertex,
          shift ? plus(rounded.point, shift, 1) : rounded.point,
        ];
        const identity = `${shared.xi} ${vertex ?? z}`;
        let model = models.get(identity);
        if (!model) {
          const weights = direction(shared.matrix.lift(point));
          const recipes = [shared.xi, recipe, ...(shift ?? [])];
          models.set(
            identity,
            (model = vertex
              ? { weights, fingerprint: hashOf(vertex, recipes) }
              : unrounded(weights)),
          );
        }
        return { name, shared, path: means.slice(0, size + 1), average, z, vertex, point, model };
      });
  }
}

/**
 * The parts of the vertex in which some lab differs from lab A, with lab B's first.
 * @param {Outcome[]} outcomes
 */
export function partsThatDiffer([first, ...others]) {
  const rivals = others.filter(({ shared }) => shared === first.shared);
  return [
    ...new Set(
      rivals.flatMap(
        ({ vertex }) =>
          vertex?.flatMap((value, part) => (value === first.vertex?.[part] ? [] : [part])) ?? [],
      ),
    ),
  ];
}
