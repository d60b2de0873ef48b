// A deck in a page of its own.
import "../../features/widgets.js";
import { Player } from "./player.js";

const { deck, options } = JSON.parse(document.getElementById("deck")?.textContent ?? "");
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
Object.assign(window, { player: new Player(main, deck, options) });
