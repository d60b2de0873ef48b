// The paper's web page. This starts as soon as the puzzle has arrived, before the rest of the file.

import { all } from "../../../player/js/dom.js";
import { Player } from "../../../player/js/player.js";
import { Address } from "../../../ui/js/address.js";
import { Article, deckOf } from "../../lesson/js/article.js";
import { PageQuestions } from "../../lesson/js/questions.js";
import { carried, explore, live } from "./page/explore.js";
import { byId } from "./page/parts.js";
import { readySource } from "./page/ready_source.js";

const puzzle = JSON.parse(byId("puzzle-deck").textContent);
new Player(byId("puzzle"), puzzle, { height: "100%", theme: "system", keys: false });

// A player would take the keys that scroll the page. It gets them only in Present.
addEventListener(
  "keydown",
  (event) => {
    const scrolls = ["PageDown", "PageUp", " "].includes(event.key);
    if (scrolls && !("present" in document.documentElement.dataset))
      event.stopImmediatePropagation();
  },
  { capture: true },
);

/** The inverse of `_packed`, in pictures/site.py. @param {string} text */
async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const [numbered, texts] = await new Response(stream).json();
  return JSON.parse(numbered, (name, part) => (name === "base64" ? texts[part] : part));
}

async function showTheRest() {
  new Article(all(document.body, ".rh-article")[0], "system").look();
  const runs = await unpacked(JSON.parse(byId("runs").textContent));
  const address = new Address(carried.table);
  const isToScene = !address.isBare || new URLSearchParams(location.search).has("stage");
  const titles = all(byId("questions"), "h3").map((each) => each.textContent);
  const questions = new PageQuestions(address, titles, async () => deckOf(byId("questions")));
  explore(address, readySource(runs, live, address), { questions });
  if (isToScene && !scrollY && !location.hash) byId("explore").scrollIntoView();
}

if (document.readyState === "loading") addEventListener("DOMContentLoaded", showTheRest);
else showTheRest();
