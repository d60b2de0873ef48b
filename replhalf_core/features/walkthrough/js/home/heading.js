// The line above the scene: what this is, and the menus.
import { element } from "../../../../player/js/dom.js";
/** @import {Address} from "../../../../ui/js/address.js" */

/** @type {(address: Address, menus: HTMLElement) => HTMLElement} */
export function heading(address, menus) {
  const paper = element(
    "a",
    { href: "https://arxiv.org/abs/2402.13857", target: "_blank", rel: "noopener" },
    "Replicable Learning of Large-Margin Halfspaces",
  );
  const usual = ["From ", paper, ", ICML\u00a02024"];
  const line = element("p");
  address.listen(() => {
    const { preset = "default", table } = address;
    line.replaceChildren(...(preset === "default" ? usual : [table.presets[preset].lesson]));
  });
  const title = element("h1", {}, "Different data, the same model");
  return element(
    "header",
    { class: "rh-heading rh-on-request" },
    element("div", {}, title, line),
    menus,
  );
}
