// Everything that follows from a record and the viewer's choices, whatever the moment.
import { axis, degreesBetween, dot, frameOf, turnBetween } from "./geometry.js";
import { countDifferent, partsThatDiffer } from "./labs.js";
/** @import {Vector} from "./geometry.js" */
/** @import {Labs} from "./labs.js" */
/** @import {SceneRecord} from "./record.js" */

/** Models within this angle of each other are called close. */
export const CLOSE_DEGREES = 15;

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
    this.isShared = this.outcomes.every(({ shared }) => shared === this.outcomes[0].shared);
    const averages = this.outcomes.map(({ average }) => average.weights);
    /** The widest angle between two labs' averages. */
    this.degreesApart = Math.max(
      ...averages.flatMap((a, i) => averages.slice(0, i).map((b) => degreesBetween(a, b))),
    );
  }

  /**
   * What the record says of its own ending, where that is the ending on screen.
   * @param {SceneRecord} record the latest, which may be newer than the labs' own
   */
  counted({ own, batches, rounding, without }) {
    const { choices, shift, outcomes } = this;
    if (!own || shift || choices.batches !== batches || choices.value !== rounding.value) return {};
    const hasRate = own.labs === outcomes.length && own.seeds > 1 && without !== "randomness";
    return { error: own.error, rate: hasRate ? own : undefined };
  }

  /**
   * For each drawn point, whether these weights get its true label wrong, in all d dimensions.
   * @param {Vector} weights
   */
  mistakesOf(weights) {
    return this.labs.points.map((point, i) => dot(weights, point) * this.labs.trueLabels[i] <= 0);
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
    const [{ shared, average }] = outcomes;
    const parted = partsThatDiffer(outcomes);
    const plane = shared.rounding.plane(
      choices.parts,
      outcomes.map(({ z }) => z),
      choices.value,
    );
    /** @type {(vector: Vector) => Vector} what the projection keeps of a vector */
    const kept = (vector) => shared.matrix.lift(shared.matrix.project(vector));
    // With two coordinates left there is one view. With more, the data is seen where its classes
    // stay apart.
    const projected =
      labs.record.k <= 2
        ? frameOf(
            shared.matrix.lift(plane.axes[0]),
            shared.matrix.lift(plane.axes[1]),
            labs.frame[1],
          )
        : frameOf(kept(labs.frame[0]), kept(labs.frame[1]), kept(axis(labs.record.d, 2)));
    const [before, after] = [average.weights, kept(average.weights)].map((each) =>
      this.mistakesOf(each),
    );
    return {
      parted,
      plane,
      dataTurn: turnBetween(labs.frame, projected),
      /** How many drawn points the projection puts on the other side of lab A's boundary. */
      crossed: before.filter((isWrong, i) => isWrong !== after[i]).length,
    };
  }
}
