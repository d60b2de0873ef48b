// One sentence for each step: what happens, and why. Every claim in it is read from the run.
import { degreesBetween, length, plus } from "./geometry.js";
import { exactPercent, percent, rough, whole } from "./words.js";
/** @import {SceneRecord} from "./record.js" */
/** @import {Situation} from "./situation.js" */

/** @param {Float64Array[]} vectors */
function meanGap(vectors) {
  const gaps = vectors.flatMap((a, i) => vectors.slice(0, i).map((b) => length(plus(a, b, -1))));
  return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
}

/** @type {Record<string, (situation: Situation, record: SceneRecord) => string>} */
const CAPTIONS = {
  surprise({ outcomes, different, isReady, isShared }, { without }) {
    if (!isReady) return "Each lab has its own sample, and this method is still training on it.";
    const shares =
      without === "randomness"
        ? "and nothing is drawn at random"
        : isShared
          ? "and all share one random seed"
          : "and its own seed";
    const start = `Each lab has its own sample, ${shares}. This method`;
    return different === 1
      ? `${start} gives all ${outcomes.length} exactly the same model, and the next steps show how.`
      : `${start} aims to give them exactly the same model, but this time gives ${different}. The next steps show why.`;
  },

  first: ({ batches }, { batchSize, solver }) =>
    `Lab A ${batches > 1 ? `cuts its sample into batches, and fits a model (${solver}) to the first ${whole(batchSize)} points` : `fits one model (${solver}) to its whole sample`}: the boundary's direction is an arrow, so the whole model is one dot.`,

  many: ({ batches }) =>
    batches > 1
      ? `Each of the ${whole(batches)} batches gives its own rough model; they are independent, so their random errors can cancel in an average.`
      : "With only one batch there is only one model, and nothing to cancel its random error.",

  gather: ({ batches }) =>
    batches > 1
      ? `Lab A averages its ${whole(batches)} models into one, which depends less on the points that it happened to draw.`
      : "There is nothing to average: the one fit is lab A's model so far.",

  close({ batches, outcomes, choices }, { drift, averagedGap, batches: own }) {
    const gaps = [0, outcomes[0].path.length - 1].map((size) =>
      meanGap(outcomes.map(({ path }) => path[size])),
    );
    if (!gaps[1])
      return "Every lab does the same with its own data, and here they already reach equal averages.";
    if (drift)
      return `Lab B's population is turned by ${drift}°, and its model lands ${rough(degreesBetween(outcomes[0].average.weights, outcomes[1].average.weights))}° from lab A's: averaging can cancel chance, but not drift.`;
    const cause = `All ${outcomes.length} labs do the same with their own data`;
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
    return `${cause}: averaging ${closer}, but not to exactly the same numbers.`;
  },

  turn({ isShared }, { d, k, projects, without }) {
    if (!projects)
      return `There is no projection, so all ${whole(d)} numbers go on, and each is a chance for two labs to part.`;
    if (!isShared)
      return "Each lab draws its own random projection, so their numbers no longer mean the same thing.";
    const how = `the same ${without === "randomness" ? "fixed" : "random"} way`;
    if (k === d)
      return `Every lab rotates its model ${how}. Nothing is dropped here, though with many more dimensions most would be.`;
    return `Labs must agree on every number, so fewer is easier. Each lab mixes its ${whole(d)} numbers down to ${k}, all in ${how}.`;
  },

  grid({ outcomes: [{ vertex, shared }], views, isShared }) {
    const { falls, target, border } = shared.rounding.words;
    if (!vertex) return "Rounding is left out, so no grid comes down.";
    if (!isShared)
      return `Each lab also rounds in its own way (lab A's in blue, lab B's in orange), so they have no ${target} in common.`;
    const luck = views.parted.length
      ? `here a ${border} runs between the labs`
      : `here no ${border} runs between the labs`;
    return `${falls}: everything in one region goes to one ${target}, and ${luck}.`;
  },

  snap(situation, record) {
    const { outcomes, different, views, shift } = situation;
    const [{ vertex, shared }] = outcomes;
    const { target, border } = shared.rounding.words;
    if (!vertex)
      return `Without rounding the ${outcomes.length} models stay ${different} different lists of numbers.`;
    if (different === 1) {
      const hint =
        shared.rounding.regions && !shift ? ` Drag the grid to put a ${border} between them.` : "";
      return `Each lab rounds to its region's ${target}, which wipes out the small differences: all ${outcomes.length} now hold exactly the same model.${hint}`;
    }
    if (!views.parted.length)
      return `Each lab rounds in its own way, so the ${outcomes.length} labs end with ${different} different models.`;
    const shown = views.plane.parts.findIndex((part) => views.parted.includes(part));
    const more = views.parted.length > 1 ? ` (and in ${views.parted.length - 1} more)` : "";
    const where = shown < 0 ? "out of view" : `in ${views.plane.names[shown]}${more}`;
    const { rate } = situation.counted(record);
    const often = rate
      ? ` Expect that among ${rate.labs} labs: it happens in ${percent(1 - rate.together / rate.seeds)} of reruns.`
      : "";
    return `A ${border} runs between the labs ${where}, so they end with ${different} models.${often}`;
  },

  verdict(situation, record) {
    const { hasMargin, noise, errorTarget } = record;
    const { error } = situation.counted(record);
    const start = `Is it still a good classifier? ${noise ? "By the true labels, the" : "The"} final model${situation.different > 1 ? " of lab A" : ""}`;
    const wrong = situation.mistakesOf(situation.outcomes[0].model.weights);
    if (error === undefined)
      return `${start} gets ${wrong.filter(Boolean).length} of these ${wrong.length} points wrong.`;
    const measured = `${start} gets ${percent(error, 1)} of new points wrong`;
    if (!hasMargin)
      return `${measured}. This data has no margin between its classes, so the theorem promises nothing.`;
    const isWithin = error <= errorTarget;
    return isWithin && !wrong.includes(true)
      ? `${measured}: the margin between the classes left room for the rounding.`
      : `${measured}, which is ${isWithin ? "within" : "more than"} the ${exactPercent(errorTarget)} allowed.`;
  },

  map({ isShared }, { target, errorTarget, rounding }) {
    const cost =
      rounding.setting && isShared
        ? "Fine rounding splits the labs, and coarse rounding makes errors. "
        : "";
    return `${cost}Blue is ${exactPercent(target)} agreement within ${exactPercent(errorTarget)} error, as counted so far.`;
  },
};

/** @type {(step: string, situation: Situation, record: SceneRecord) => string} */
export const captionOf = (step, situation, record) =>
  CAPTIONS[situation.isReady ? step : "surprise"](situation, record);
