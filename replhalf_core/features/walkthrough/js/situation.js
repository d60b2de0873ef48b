// Everything that follows from a record and the viewer's choices, whatever the moment.
import { axis, dot, frameOf, radiansBetween, turnBetween } from "./geometry.js";
import { countDifferent, partsThatDiffer } from "./labs.js";
/** @import {Frame, Vector} from "./geometry.js" */
/** @import {Labs, Shared} from "./labs.js" */

/**
 * @typedef {object} Choices
 * @property {number} batches
 * @property {number} value of the rounding's parameter
 * @property {number[]} parts which coordinates, or which block, the right panel shows
 * @property {number[] | null} shift how far the grid was moved by hand, in the k coordinates
 */

export class Situation {
  /**
   * @param {Labs} labs
   * @param {Choices} choices
   */
  constructor(labs, choices) {
    const { record } = labs;
    this.labs = labs;
    this.choices = choices;
    this.shift = choices.shift && Float64Array.from(choices.shift);
    this.outcomes = labs.outcomes(choices.batches, choices.value, this.shift);
    this.samples = choices.batches * record.batchSize;
    /** Without batches, a lab's one fit is all that it has. */
    const isWhole = record.without === "batches";
    if (isWhole) for (const outcome of this.outcomes) outcome.path = outcome.path.slice(-1);
    this.batches = isWhole ? 1 : choices.batches;
    this.batchSize = this.samples / this.batches;
    this.solutions = isWhole
      ? (this.outcomes[0]?.path ?? [])
      : labs.solutions.slice(0, this.batches);
    this.different = countDifferent(this.outcomes.map(({ model }) => model));
  }

  /**
   * The matrix lengthens what it keeps by √(d/k). A view takes that on as its turn shortens things.
   * @param {number} turn from 0 to 1
   */
  stretchAt(turn) {
    const [{ d, k }, kept] = [this.labs.record, Math.cos((turn * Math.PI) / 2)];
    return 1 / (kept + (1 - kept) * Math.sqrt(k / d));
  }

  /** False while the labs are still training, when only the opening can be shown. */
  get isReady() {
    return this.outcomes.length >= 2;
  }

  /** @type {ReturnType<Situation["findViews"]> | undefined} */
  #views;
  get views() {
    return (this.#views ??= this.findViews());
  }

  findViews() {
    const { labs, outcomes, choices } = this;
    const [{ shared, model }] = outcomes;
    const parted = partsThatDiffer(outcomes);
    const plane = shared.rounding.plane(
      choices.parts,
      outcomes.map(({ z }) => z),
      choices.value,
    );
    /** @type {(its: Shared) => Frame} */
    const rowsOfMatrix = ({ matrix }) =>
      frameOf(matrix.lift(plane.axes[0]), matrix.lift(plane.axes[1]), labs.frame[1]);
    const turns = new Map(
      [...new Set(outcomes.map((each) => each.shared))].map((its) => [
        its,
        turnBetween(labs.frame, rowsOfMatrix(its)),
      ]),
    );
    /** @type {(vector: Vector) => Vector} what the projection keeps of a vector */
    const kept = (vector) => shared.matrix.lift(shared.matrix.project(vector));
    // With two coordinates left there is one view. With more, the data is seen where its classes stay apart.
    const projected =
      labs.record.k <= 2
        ? rowsOfMatrix(shared)
        : frameOf(kept(labs.frame[0]), kept(labs.frame[1]), kept(axis(labs.record.d, 2)));
    const dataTurn = turnBetween(labs.frame, projected);
    const lastTurn = turnBetween(dataTurn.at(1), frameOf(labs.truth, model.weights, labs.frame[1]));
    const wrong = labs.points.map(
      (point, i) =>
        dot(model.weights, point) *
          (labs.record.noise ? dot(labs.truth, point) : labs.record.labels[i]) <=
        0,
    );
    const [along, sideways] = lastTurn
      .at(1)
      .map((way) => Math.hypot(...labs.points.map((point) => dot(point, way))));
    return {
      isFlat: sideways < along / 2,
      parted,
      plane,
      turns,
      dataTurn,
      lastTurn,
      wrong,
      degrees: (radiansBetween(labs.truth, model.weights) * 180) / Math.PI,
    };
  }
}
