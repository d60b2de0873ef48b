/** @import {Deck, Mark, Panel, Step} from "./types.js" */

/**
 * Follows the references that `encode.py` wrote. What was shared there is one object here.
 * @param {any} sent
 * @returns {Deck}
 */
export function decodeDeck(sent) {
  /** @type {Mark[]} */
  const marks = sent.marks.map((/** @type {any} */ mark) => ({
    ...mark,
    at: sent.arrays[mark.at],
  }));
  /** @type {Panel[]} */
  const panels = sent.panels.map((/** @type {any} */ panel) => ({
    ...panel,
    marks: pick(marks, panel.marks),
  }));
  /** @type {Step[]} */
  const steps = sent.steps.map((/** @type {any} */ step) => ({
    ...step,
    widget: step.widget && { ...step.widget, data: sent.widgets[step.widget.data] },
    frames: step.frames.map((/** @type {any} */ frame) => ({
      ...frame,
      panels: pick(panels, frame.panels),
    })),
  }));
  const stages = sent.stages.map((/** @type {any} */ stage) => ({
    ...stage,
    variants: Object.fromEntries(
      Object.entries(stage.variants).map(([choice, positions]) => [choice, pick(steps, positions)]),
    ),
  }));
  return { title: sent.title, palette: sent.palette, stages };
}

/**
 * @template T
 * @param {T[]} pool
 * @param {number[]} positions
 */
function pick(pool, positions) {
  return positions.map((position) => pool[position]);
}
