// One sentence for each step: what happens, and why. Every claim in it is read from the run.
import { length, plus } from "./geometry.js";
import { countDifferent } from "./labs.js";
import { counted, exactPercent, rough, whole } from "./words.js";
/** @import {SceneRecord} from "./record.js" */
/** @import {Situation} from "./situation.js" */

/** @param {Float64Array[]} vectors */
function meanGap(vectors) {
  const gaps = vectors.flatMap((a, i) => vectors.slice(0, i).map((b) => length(plus(a, b, -1))));
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}

/** @type {Record<string, (situation: Situation, record: SceneRecord) => string>} */
const CAPTIONS = {
  surprise({ labs, outcomes, different, isReady, samples }, { solver, ordinarySamples }) {
    const ordinary = countDifferent(labs.labs.map((lab) => lab.ordinary));
    const fewer =
      ordinarySamples < samples
        ? ` (on ${whole(ordinarySamples)} samples, since one fit on more is too slow to wait for)`
        : "";
    const start = `${labs.labs.length} labs each train a classifier on their own data: an ordinary ${solver}${fewer} gives them ${counted(ordinary, "model")}`;
    if (!isReady) return `${start}, and this method is still training.`;
    const who = outcomes.length < labs.labs.length ? `the first ${outcomes.length}` : "them";
    return `${start}, and this method gives ${who} ${different === 1 ? "exactly one, from nothing shared but a random seed" : different}.`;
  },

  first: ({ batches }, { batchSize, solver }) =>
    batches > 1
      ? `Lab A cuts its sample into small batches and fits an ${solver} to the first ${whole(batchSize)} points: the boundary's direction is an arrow, so the whole model is one dot.`
      : `Lab A fits one ${solver} to its whole sample: the boundary's direction is an arrow, so the whole model is one dot.`,

  many: ({ batches }) =>
    batches > 1
      ? `Each of the ${whole(batches)} batches gives its own rough model; they are independent, so their random errors can cancel in an average.`
      : "With only one batch there is only one model, and nothing to cancel its random error.",

  gather: ({ batches }) =>
    batches > 1
      ? `Lab A averages its ${whole(batches)} models into one, which depends far less on the points that it happened to draw.`
      : "There is nothing to average: the one fit is lab A's model so far.",

  close({ batches, outcomes, choices }, { drift, averagedGap, batches: own }) {
    const gaps = [0, outcomes[0].path.length - 1].map((size) =>
      meanGap(outcomes.map(({ path }) => path[size])),
    );
    if (!gaps[1])
      return "Every lab does the same with its own data, and here they already reach equal averages.";
    const cause = drift
      ? `Lab B's population is turned by ${drift}°`
      : `All ${outcomes.length} labs do the same with their own data`;
    const compared =
      averagedGap && choices.batches === own
        ? ` (averages of batches land ${rough(averagedGap)} apart)`
        : "";
    if (batches === 1)
      return `${cause}, and their models land ${rough(gaps[1])} apart${compared}, where a model's own length is 1.`;
    const closer =
      gaps[0] > 1.5 * gaps[1]
        ? `brings them ${rough(gaps[0] / gaps[1])} times closer`
        : "hardly brings them closer";
    return `${cause}: averaging ${closer}, but never to exactly the same numbers.`;
  },

  turn({ views }, { d, k, projects }) {
    if (!projects)
      return `There is no projection, so all ${whole(d)} coordinates must be rounded, and each is a chance for two labs to part.`;
    if (views.turns.size > 1)
      return "Each lab draws its own random turn, so models that were close now have quite different coordinates.";
    if (k === d)
      return `Every lab turns its model by the same random rotation; ${d > 2 ? `all ${d}` : "both"} coordinates are kept here, though with many more most would be dropped.`;
    return `Every lab turns its model the same random way and keeps ${k} of the ${whole(d)} coordinates: close models stay close, with fewer chances to round apart.`;
  },

  grid({ outcomes: [{ vertex, shared }], views }) {
    const { falls, target, border } = shared.rounding.words;
    if (!vertex) return "Rounding is left out, so no grid comes down.";
    if (views.turns.size > 1)
      return "Each lab also draws its own grid (lab A's in blue, lab B's in orange), so they have no grid point in common.";
    const luck = views.parted.length
      ? `here a ${border} runs between the labs`
      : `here no ${border} runs between the labs`;
    return `${falls}: everything in one region goes to one ${target}, and ${luck}.`;
  },

  snap({ outcomes, different, views, shift }) {
    const [{ vertex, shared }] = outcomes;
    const { target, border } = shared.rounding.words;
    if (!vertex)
      return `Without rounding the ${outcomes.length} models stay close, and stay ${different} different lists of numbers.`;
    if (different === 1) {
      const hint =
        shared.rounding.regions && !shift ? ` Drag the grid to put a ${border} between them.` : "";
      return `Each lab rounds to its region's ${target}, which wipes out the small differences: all ${outcomes.length} now hold exactly the same model.${hint}`;
    }
    if (!views.parted.length)
      return `Each lab rounds on its own grid, so the ${outcomes.length} labs end with ${different} different models.`;
    const shown = views.plane.parts.findIndex((part) => views.parted.includes(part));
    const more = views.parted.length > 1 ? ` (and in ${views.parted.length - 1} more)` : "";
    const where =
      shown < 0 ? "where the bars below are red" : `in ${views.plane.names[shown]}${more}`;
    return `A ${border} runs between the labs ${where}, so they round to different places and end with ${different} models.`;
  },

  verdict({ views: { wrong, degrees, isFlat }, different }, { hasMargin, noise, errorTarget }) {
    const mistakes = wrong.filter(Boolean).length;
    const whose = different === 1 ? "The shared model" : "Lab A's model";
    const start = `${whose} is ${rough(degrees)}° from the best boundary, and gets ${mistakes || "none"} of these ${wrong.length} points wrong${noise ? " by their true labels" : ""}`;
    if (!hasMargin)
      return `${start}; this data has no gap between its classes, so the theorem promises nothing.`;
    if (mistakes > errorTarget * wrong.length)
      return `${start}: that is more than the error allowed.`;
    return `${start}: ${isFlat ? "the data hardly spreads in the direction of the tilt" : "the gap between the classes leaves room for the tilt"}.`;
  },

  map(_, { target, errorTarget, rounding }) {
    const cost = rounding.setting
      ? "More samples or coarser rounding raise agreement, but coarse rounding makes errors"
      : "Agreement at each number of samples";
    return `${cost}; green is where at least ${exactPercent(target)} of pairs agree and the error stays within ${exactPercent(errorTarget)}, as counted so far.`;
  },
};

/** @type {(step: string, situation: Situation, record: SceneRecord) => string} */
export const captionOf = (step, situation, record) =>
  CAPTIONS[situation.isReady ? step : "surprise"](situation, record);
