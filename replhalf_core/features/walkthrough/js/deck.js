// The scene as a deck, for pages that make or receive a record in the browser.
import "./scene.js";
import { STEPS } from "./storyboard.js";
/** @import {Deck} from "../../../player/js/types.js" */
/** @import {SceneRecord} from "./record.js" */

/**
 * What a `Player` takes. Update it with a new record whenever there is more to show: one
 * that keeps its `labs` array only brings new counts, and costs next to nothing.
 * @param {SceneRecord} record
 * @param {Deck["palette"]} palette
 */
export function sceneDeck(record, palette) {
  const empty = {
    html: "",
    notes: "",
    frames: [],
    prose: [],
    formula: "",
    figures: [],
    controls: null,
  };
  const steps = STEPS.map(({ id, seconds, formerly, caption }, place) => ({
    ...empty,
    id,
    caption,
    formerly,
    holds: !place,
    widget: { name: "scene", data: 0, view: id, seconds, captions: true, sliders: true },
  }));
  const stages = [...new Map(STEPS.map(({ stage, title }) => [stage, title]))].map(
    ([id, title]) => ({
      id,
      title,
      controls: [],
      variants: { "": STEPS.flatMap(({ stage }, place) => (stage === id ? [place] : [])) },
    }),
  );
  return {
    title: "Many labs, one classifier",
    palette,
    stages,
    steps,
    widgets: [record],
    panels: [],
    marks: [],
    arrays: [],
  };
}
