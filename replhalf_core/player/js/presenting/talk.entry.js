// A talk's own page. With #presenter in its address it is the presenter's window.
import "../../../features/widgets.js";
import { Player } from "../player.js";
import { toggleFullScreen } from "../transport.js";
import { Mirror } from "./mirror.js";
import { Paper } from "./paper.js";
import { PresenterView } from "./presenter_view.js";
/** @import {Options} from "../types.js" */

const PRESENTER_HASH = "#presenter";
// Far below what anyone can read, and the build says so. But nothing is cut off.
const SMALLEST_TYPE = 0.02;
// The name of the Talk page's frame, with the step to open on.
const PREVIEW = /^preview (\d+)$/;

/**
 * Shrinks a slide's words until they fit.
 * @param {Element | null} words
 */
function fitWords(words) {
  if (!(words instanceof HTMLElement)) return;
  const parts = [words, ...words.querySelectorAll(".rh-text, figure")];
  const overflows = () =>
    parts.some(
      (part) =>
        part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth + 2,
    );
  let share = 1;
  words.style.removeProperty("--fit");
  while (overflows() && share > SMALLEST_TYPE)
    words.style.setProperty("--fit", `${(share *= 0.94)}`);
}

/**
 * A short address for an image, so that the slides that show it do not each hold a copy.
 * @param {string} uri
 */
function addressOf(uri) {
  if (!uri.startsWith("data:")) return uri;
  const [head, base64] = uri.split(";base64,");
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, at) => letters.charCodeAt(at));
  return URL.createObjectURL(new Blob([bytes], { type: head.slice("data:".length) }));
}

/**
 * @param {{images: Record<string, string>, deck: any, options: Options, minutes: number | null}}
 *   sent
 */
function startTalk({ images, deck, options, minutes }) {
  const addresses = new Map(Object.entries(images).map(([key, uri]) => [key, addressOf(uri)]));
  for (const step of deck.steps) {
    for (const part of ["html", "notes"]) {
      step[part] = `${step[part]}`.replace(
        /<img src="image:(\w+)"/g,
        (_, key) => `<img src="${addresses.get(key)}"`,
      );
    }
  }
  const previewAt = window.parent === window ? undefined : window.name.match(PREVIEW)?.[1];
  const isPreview = previewAt !== undefined;
  const isPresenters = isPreview || location.hash === PRESENTER_HASH;
  document.addEventListener("rh-change", ({ target }) =>
    fitWords(/** @type {Element} */ (target).querySelector(".rh-html")),
  );
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  const player = new Player(
    main,
    deck,
    isPresenters ? { ...options, height: "100%", fixed: true } : options,
  );
  const { tools } = player;
  if (!tools) return;
  player.html.setAttribute("aria-live", "polite");
  new ResizeObserver(() => requestAnimationFrame(() => fitWords(player.html))).observe(player.root);
  document.fonts.addEventListener("loadingdone", () =>
    document.querySelectorAll(".rh-html").forEach(fitWords),
  );
  if (isPreview) player.seek(Number(previewAt), 1);
  document.body.classList.toggle("rh-preview", isPreview);

  const view = isPresenters ? new PresenterView(player, tools, minutes) : null;
  const mirror = isPreview
    ? null
    : new Mirror(player, tools, view ? (shape) => view.showProjector(shape) : undefined);
  if (view) document.title = `Notes: ${document.title}`;
  if (mirror && !view) {
    const openNotes = () => {
      if (mirror.peer && !mirror.peer.closed) return mirror.peer.focus();
      const address = Object.assign(new URL(location.href), { hash: PRESENTER_HASH });
      mirror.peer = window.open(address, "_blank", "popup,width=1200,height=750");
    };
    tools.add("Notes", {
      keys: ["n"],
      name: "N",
      does: "Presenter’s window: notes, next step, timer",
      run: openNotes,
    });
  }
  tools.shortcuts.push(
    { keys: ["f"], name: "F", does: "Full screen", run: toggleFullScreen },
    { keys: ["t"], name: "T", does: "Light or dark", run: () => player.switchTheme() },
    { keys: ["p"], name: "P", does: "Print, or save as PDF", run: () => window.print() },
  );
  Object.assign(window, { player, paper: new Paper(player) });
}

startTalk(JSON.parse(document.getElementById("deck")?.textContent ?? ""));
