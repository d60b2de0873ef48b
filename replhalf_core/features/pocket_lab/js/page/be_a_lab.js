// One phone as one lab: train on a private sample, and hold up the badge.

import { badgeOf, badgeSvg } from "../../../../player/js/badge.js";
import { element, setWords } from "../../../../player/js/dom.js";
import { SvgPainter } from "../../../../player/js/painters.js";
import { percent, whole } from "../../../walkthrough/js/words.js";
import { Task } from "./background.js";
import { background, carried } from "./explore.js";
import { isPromised } from "./link.js";
import { byId } from "./parts.js";

/**
 * @import { trainLab } from "../maths/runs.js"
 * @import { Reading } from "./link.js"
 * @import { Refusal } from "../../../../ui/js/address.js"
 * @typedef {ReturnType<typeof trainLab>} Trained
 * @typedef {keyof typeof MODEL_NAMES} Kind
 */

const MODEL_NAMES = { ordinary: "Ordinary SVM", replicable: "Replicable learner" };
const PURPOSES = {
  ordinary: "The usual way to fit a boundary",
  replicable: "Built to give every lab the very same model",
};
const KINDS = /** @type {Kind[]} */ (Object.keys(MODEL_NAMES));
const REMEMBERED = 8;
const held = byId("held", "dialog");

export class BeALab {
  /** @param {(round: number) => void} call */
  constructor(call) {
    /** @type {Trained[]} this round's, the latest first */
    this.trainings = [];
    /** @type {Kind} */
    this.heldKind = "ordinary";

    for (const id of ["train", "held-train"]) byId(id).onclick = () => this.train();
    for (const kind of KINDS) byId(kind).onclick = () => this.holdUp(kind);
    byId("held-other").onclick = () => this.holdUp(this.otherKind);
    // A badge that is held up has its own place in the history, so that Back only puts it down.
    held.onclose = () => !held.open && history.state?.isHeld && history.back();
    addEventListener("popstate", () =>
      history.state?.isHeld && this.trainings.length ? this.holdUp(this.heldKind) : held.close(),
    );

    this.showProgress();

    const box = byId("round", "input");
    const [{ low, high }] = carried.table.rows.filter(({ name }) => name === "seed");
    Object.assign(box, { min: low, max: high });
    const callRound = () => {
      if (box.validity.valid) call(box.valueAsNumber);
      else box.value = String(this.experiment?.seed);
    };
    box.onchange = callRound;
    byId("round-back").onclick = () => (box.stepDown(), callRound());
    byId("round-next").onclick = () => (box.stepUp(), callRound());
  }

  /** @returns {Kind} */
  get otherKind() {
    return this.heldKind === "ordinary" ? "replicable" : "ordinary";
  }

  /** Why one lab cannot train at this setting. @param {Reading | Refusal} reading */
  obstacles(reading) {
    if ("problems" in reading) return reading.problems;
    const { experiment, most } = reading;
    if (experiment.turn || !isPromised(experiment))
      return ["One lab runs the whole algorithm, on unaltered data. Explore can run this."];
    const points = whole(experiment.batches * experiment.batchSize);
    return experiment.batches > most
      ? [`A browser would be too slow on ${points} points. Explore can show a smaller run.`]
      : [];
  }

  /** @param {Reading | Refusal} reading */
  show(reading) {
    byId("lab-body").hidden = this.obstacles(reading).length > 0;
    if ("problems" in reading) return;
    const { experiment, plan, isBorrowed } = reading;
    if (JSON.stringify(experiment) !== JSON.stringify(this.experiment)) {
      this.trainings = [];
      this.stop();
    }
    this.experiment = experiment;
    const { d, tau, rho, seed, batches, batchSize, k, L } = experiment;
    byId("round", "input").value = String(seed);
    setWords(byId("sample-size"), whole(batches * batchSize));
    setWords(byId("round-name"), `Round ${seed}`);
    const isPlanned =
      !isBorrowed &&
      !plan.isOwn &&
      `${[plan.batches, plan.batchSize, plan.k, plan.L, plan.rho]}` ===
        `${[batches, batchSize, k, L, rho]}`;
    setWords(
      byId("rho"),
      isPlanned
        ? `Here it is planned to be at most ${Number((100 * rho).toPrecision(4))}%, over many rounds.`
        : "This setting has its own plan, so count it in Explore.",
    );
    setWords(
      byId("setting"),
      `Points have d = ${d} coordinates, and stay τ = ${tau} from the true boundary. The replicable learner fits ` +
        `${whole(batches)} small SVMs and averages them. Then it projects the average to k = ${k} coordinates, and ` +
        `snaps it to a grid with cells of L = ${L}. The round’s number is the seed of that projection and grid.`,
    );
    this.draw();
  }

  stop() {
    background.stop();
    this.showProgress();
  }

  /** @param {number} [share] */
  showProgress(share) {
    document.body.classList.toggle("is-training", share !== undefined);
    document.body.style.setProperty("--done", `${100 * (share ?? 0)}%`);
  }

  train() {
    if (!this.experiment || document.body.classList.contains("is-training")) return;
    this.showProgress(0);
    const secret = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const task = new Task("trainLab", { experiment: this.experiment, secret });
    background.work([task], () => {
      this.showProgress(task.result ? undefined : task.share);
      if (!task.result) return;
      this.trainings.unshift(task.result);
      byId("after-training").hidden = false;
      this.draw();
    });
  }

  /** @param {Kind} kind */
  holdUp(kind) {
    this.heldKind = kind;
    this.drawHeld();
    if (!held.open) held.showModal();
    if (!history.state?.isHeld) history.pushState({ isHeld: true }, "");
  }

  draw() {
    const { trainings } = this;
    const [latest] = trainings;
    byId("lab").dataset.trainings = String(trainings.length);
    setWords(byId("train"), latest ? "Train again, on new data" : "Train");
    byId("sample").replaceChildren(latest ? sampleSvg(latest.points) : "?");
    for (const kind of KINDS) {
      const card = byId(kind, "button");
      card.disabled = !latest;
      drawModel(card, kind, latest);
      const earlier = trainings
        .slice(0, REMEMBERED)
        .reverse()
        .map((each) => badgeSvg(each[kind].fingerprint));
      byId(`${kind}-earlier`).replaceChildren(...(trainings.length > 1 ? earlier : []));
    }
    const [ordinary, replicable] = KINDS.map(
      (kind) => new Set(trainings.map((each) => each[kind].fingerprint)).size,
    );
    setWords(byId("outcome"), outcomeWords(trainings.length, ordinary, replicable));
    if (replicable > 1) byId("split", "details").open = true;
    this.drawHeld();
  }

  drawHeld() {
    drawModel(byId("held-model"), this.heldKind, this.trainings[0], held);
    setWords(byId("held-other"), `Show ${this.otherKind}`);
  }
}

/** @type {(samples: number, ordinary: number, replicable: number) => string} */
function outcomeWords(samples, ordinary, replicable) {
  if (samples === 0) return "Each model gets a badge. Identical models get the same one.";
  if (samples === 1)
    return "Tap the left badge and hold it up. Does anyone match? Then try the right.";
  /** @type {(count: number, kind: string) => string} */
  const models = (count, kind) =>
    count > 1 ? `${count} different ${kind} models` : `the same ${kind} model every time`;
  return `${samples} data sets gave ${models(ordinary, "ordinary")}, and ${models(replicable, "replicable")}.`;
}

/**
 * @param {HTMLElement} card
 * @param {Kind} kind
 * @param {Trained | undefined} trained
 * @param {HTMLElement} coloured what takes the badge's colour
 */
function drawModel(card, kind, trained, coloured = card) {
  const name = element("span", { class: "kind" }, MODEL_NAMES[kind]);
  if (!trained) {
    coloured.removeAttribute("style");
    const unknown = element("span", { class: "symbol unknown", "aria-hidden": "true" }, "?");
    card.replaceChildren(name, unknown, element("span", { class: "purpose" }, PURPOSES[kind]));
    return;
  }
  const { fingerprint, error } = trained[kind];
  const { colour, ink, words } = badgeOf(fingerprint);
  coloured.style.cssText = `--badge: ${colour}; --badge-ink: ${ink}`;
  card.replaceChildren(
    name,
    element("span", { class: "symbol" }, badgeSvg(fingerprint)),
    element(
      "span",
      { class: "words" },
      ...words.split(" ").map((word) => element("span", {}, `${word} `)),
    ),
    element("code", { class: "fingerprint" }, fingerprint),
    element("span", { class: "error" }, `test error ${percent(error, 2)}`),
  );
}

/** @param {Trained["points"]} points */
function sampleSvg(points) {
  const painter = new SvgPainter(100, 100, "Some of your points, in two classes");
  painter.root.setAttribute("role", "img");
  for (const [x, y, label] of points) {
    const [left, top, r] = [50 + 46 * x, 50 - 46 * y, 2];
    const diamond = [left - r, top, left, top - r, left + r, top, left, top + r];
    painter.path(diamond, true, {
      fill: label > 0 ? "var(--rh-positive)" : "var(--rh-negative)",
      opacity: 0.85,
    });
  }
  return painter.root;
}
