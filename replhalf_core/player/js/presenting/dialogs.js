// What opens over the slides: all of them at a glance, the hard questions, and the list of keys.
import { button, element } from "../dom.js";
import { Copier } from "./copies.js";
/** @import {Player} from "../player.js" */
/** @import {Questions} from "./questions.js" */

const COPY_WIDTH = 960;

/**
 * @param {Player} player
 * @param {string} title
 * @param {Node} content
 */
function openDialog(player, title, content) {
  const dialog = element("dialog", { class: "rh-dialog", role: "dialog", "aria-label": title });
  for (const [role, colour] of Object.entries(player.colours))
    dialog.style.setProperty(`--rh-${role}`, colour);
  dialog.append(
    element(
      "header",
      {},
      element("b", {}, title),
      button("Close", () => dialog.close()),
    ),
    content,
  );
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  player.root.after(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {Player} player
 * @param {{name: string, does: string}[]} keys
 */
export function openKeyList(player, keys) {
  const escape = {
    name: "Escape",
    does: `Go back${player.options.standalone ? "" : ", or leave Present"}`,
  };
  const rows = [...keys, escape].flatMap(({ name, does }) => [
    element("dt", {}, name),
    element("dd", {}, does),
  ]);
  return openDialog(player, "Keys", element("dl", {}, ...rows));
}

/**
 * Buttons among which the arrow keys move.
 * @type {(kind: string, tiles: HTMLElement[]) => HTMLElement}
 */
function gridOf(kind, tiles) {
  const grid = element("div", { class: kind }, ...tiles);
  grid.addEventListener("keydown", (event) => {
    const across = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
    const stride = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
    if (!stride) return;
    event.preventDefault();
    tiles[tiles.findIndex((tile) => tile === document.activeElement) + stride]?.focus();
  });
  return grid;
}

/**
 * @type {(player: Player, questions: Questions, open: (place: number) => void) =>
 *   HTMLDialogElement}
 */
export function openQuestions(player, { titles, ready }, open) {
  const status = element("p", { role: "status" }, "Press a number. Escape brings you back.");
  let picked = 0;
  const entries = titles.map((title, place) =>
    button(`${place + 1}\u2003${title}`, async () => {
      picked = place;
      status.textContent = "Running the experiments behind this picture…";
      await ready?.catch((cause) => Promise.reject((status.textContent = cause)));
      if (!dialog.open || picked !== place) return;
      dialog.close();
      open(place);
    }),
  );
  const dialog = openDialog(player, "The hard questions", gridOf("rh-questions", entries));
  dialog.append(status);
  dialog.addEventListener("keydown", ({ key }) => entries[Number(key) - 1]?.click());
  entries[0].focus();
  return dialog;
}

/** @param {Player} player */
export function openSlides(player) {
  const { root, timeline } = player;
  const shape = Math.min(root.offsetHeight / root.offsetWidth, 0.75);
  const frames = timeline.stops.map(() =>
    element("div", { class: "rh-thumbnail", inert: "", style: `aspect-ratio: ${1 / shape}` }),
  );
  const tiles = timeline.stops.map(({ stage }, index) => {
    const tile = button(frames[index], () => {
      dialog.close();
      player.go(index, 1, "still");
    });
    tile.append(
      element("span", {}, element("b", { class: "rh-count" }, `${index + 1} `), stage.title),
    );
    tile.setAttribute("aria-current", `${index === timeline.index}`);
    return tile;
  });
  const grid = gridOf("rh-tiles", tiles);
  const dialog = openDialog(player, "All slides", grid);
  dialog.classList.add("rh-whole");
  tiles[timeline.index].focus();

  const copier = new Copier(player, COPY_WIDTH, COPY_WIDTH * shape);
  const sizes = new ResizeObserver(() =>
    grid.style.setProperty("--scale", `${frames[0].clientWidth / COPY_WIDTH}`),
  );
  sizes.observe(frames[0]);
  // One at a time and the nearest first, so that the keys answer while the rest are drawn.
  const waiting = [...frames.keys()].sort(
    (a, b) => Math.abs(a - timeline.index) - Math.abs(b - timeline.index),
  );
  const drawNext = () => {
    const index = dialog.open ? waiting.shift() : undefined;
    if (index === undefined) return copier.remove();
    frames[index].append(
      copier.bitmap(index, (devicePixelRatio * frames[0].clientWidth) / COPY_WIDTH),
    );
    setTimeout(drawNext);
  };
  drawNext();
  dialog.addEventListener("close", () => sizes.disconnect());
  return dialog;
}
