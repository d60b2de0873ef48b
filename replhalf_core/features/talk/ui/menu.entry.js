// Add to my talk: appends the step on screen to the draft, with no word to the server.
import { button, element } from "../../../player/js/dom.js";
import { appendSlide } from "./draft.js";

const KINDS = {
  step: "The step on screen",
  walkthrough: "All the steps",
  count: "How often it works",
  failure: "A pair that failed",
};

/** @param {string} text */
const quoted = (text) => (/^\w[\w.,=+-]*$/.test(text) ? text : JSON.stringify(text));

/**
 * @param {string} kind
 * @param {{settings: Record<string, string>, pair: string}} view
 */
function blockOf(kind, { settings, pair }) {
  const player = /** @type {HTMLElement | null} */ (
    document.querySelector(".rh-player:not(.rh-copy *)")
  );
  const { stage, stepId } = player?.dataset ?? {};
  const place =
    stage === "labs"
      ? { show: stage, steps: stepId }
      : { show: "walkthrough", stage, steps: stepId };
  /** @type {Record<string, string | undefined>} */
  const values = { ...(kind === "step" ? place : { show: kind }), ...settings };
  if (kind === "step" || kind === "walkthrough") values.pair = pair;
  const lines = Object.entries(values).flatMap(([name, text]) =>
    text ? [`${name}: ${quoted(`${text}`)}`] : [],
  );
  return ["```replhalf", ...lines, "```", ""].join("\n");
}

/** @param {{parentElement: HTMLElement, data: Uint8Array}} component */
export default function ({ parentElement, data }) {
  const view = JSON.parse(new TextDecoder().decode(data));
  const choices = Object.entries(KINDS).map(([value, name]) =>
    element("label", {}, element("input", { type: "radio", name: "kind", value }), name),
  );
  const status = element("p", { class: "rh-small", role: "status" });
  const add = () => {
    try {
      const isNew = appendSlide(blockOf(`${new FormData(form).get("kind")}`, view));
      status.textContent = `${isNew ? "Added at the end" : "It is already the last slide"}. Edit and download it on the Talk page.`;
    } catch {
      status.textContent = "It was not added: this browser’s storage is blocked or full.";
    }
  };
  const group = element(
    "div",
    { role: "radiogroup", "aria-label": "The slide to add" },
    ...choices,
  );
  const form = element(
    "form",
    { class: "rh-editor rh-adding" },
    group,
    Object.assign(button("Add to my talk", add), { className: "rh-primary" }),
    status,
  );
  form.querySelector("input")?.setAttribute("checked", "");
  parentElement.querySelector("form")?.remove();
  parentElement.append(form);
}
