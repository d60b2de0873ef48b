// A control for any row of the table of settings. Each shows the address, and changes it.
import { Slider } from "../../player/js/slider.js";
import { button, element } from "../../player/js/dom.js";
import { menu, menuPart } from "./menu.js";
/** @import {Address, Row} from "./address.js" */

/** @typedef {{node: HTMLElement, show: (text: string) => void}} Control */
/** @typedef {(address: Address, row: Row) => Control} Maker */

/** @type {(words: string, input: HTMLElement) => HTMLElement} */
const field = (words, input) => {
  input.setAttribute("aria-label", words);
  return element("label", { class: "rh-field" }, element("span", {}, words), input);
};

/** A list to pick from. @param {(name: string) => void} pick */
function list(pick) {
  const node = element("select");
  node.addEventListener("change", () => pick(node.value));
  /** @type {(options: string[][], picked: string) => void} */
  const show = (options, picked) => {
    if (node.dataset.options !== `${options}`)
      node.replaceChildren(...options.map(([value, words]) => element("option", { value }, words)));
    [node.dataset.options, node.value] = [`${options}`, picked];
  };
  return { node, show };
}

/** @type {Maker} */
function slider(address, { name, label, stops, group }) {
  const control = new Slider(
    label,
    {
      release: (value) => address.change({ [name]: `${value}` }),
      // These keep the samples, so the picture can keep up with a drag.
      move: (value) => group === "Steps" && address.preview({ [name]: `${value}` }),
    },
    true,
  );
  return {
    node: control.node,
    show(text) {
      const [fixed, better] = [address.hints.measured[name], Object(address.hints.stops)[name]];
      control.show(better ?? stops, fixed ?? Number(text));
      for (const input of control.node.querySelectorAll("input"))
        input.disabled = name in address.hints.measured;
    },
  };
}

/** @type {Maker} */
function box(address, { name, label, blank }) {
  const input = element("input", { type: "text", placeholder: blank ? "planned" : "" });
  let shown = "";
  input.addEventListener("change", () => {
    const typed = input.value.trim();
    input.value = shown;
    address.change({ [name]: typed });
  });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && input.blur());
  return {
    node: field(label, input),
    show(text) {
      // News of a run must not wipe out what is being typed.
      if (input.value === shown) input.value = text === blank ? "" : text;
      shown = text === blank ? "" : text;
    },
  };
}

/** @type {Maker} */
function choice(address, { name, label, choices, blank }) {
  const { node, show } = list((picked) => address.change({ [name]: picked }));
  const all = [...(blank ? [[blank, blank]] : []), ...(choices ?? [])];

  return {
    node: field(label, node),
    show: (text) =>
      show(
        all.filter(([each]) => address.offers(name, each)),
        text,
      ),
  };
}

/** @type {(words: string, toggle: (isOn: boolean) => void) => [HTMLElement, HTMLInputElement]} */
export function tickBox(words, toggle) {
  const input = element("input", { type: "checkbox" });
  input.addEventListener("change", () => toggle(input.checked));
  return [element("label", { class: "rh-tick" }, input, words), input];
}

/** @type {Maker} */
function onOrOff(address, { name, label }) {
  const [node, input] = tickBox(label, (isOn) => address.change({ [name]: isOn ? "on" : "off" }));
  return { node, show: (text) => (input.checked = text === "on") };
}

/** @type {Maker} */
function several(address, { name, label, choices }) {
  const names = (choices ?? []).map(([each]) => each);
  const toggle = () =>
    address.change({ [name]: names.filter((_, at) => boxes[at][1].checked).join() || "none" });
  const boxes = (choices ?? []).map(([, words]) => tickBox(words, toggle));
  const node = menu(label, ...boxes.map(([each]) => each));
  return {
    node,
    show(text) {
      boxes.forEach(([, input], at) => (input.checked = text.split(",").includes(names[at])));
      const ticked = boxes.filter(([, input]) => input.checked).length;
      node.children[0].textContent = `${label}: ${ticked} of ${names.length}`;
    },
  };
}

/** One class against another, or against the rest. @type {Maker} */
function classes(address) {
  let [first, second] = ["", ""];
  /** @param {string[]} names */
  const pick = (...names) => address.change({ classes: names.filter(Boolean).join() });
  const one = list((name) => pick(name, name === second ? first : second));
  const other = list((name) => pick(first, name));
  return {
    node: element("div", {}, field("Class", one.node), field("Against", other.node)),
    show(text) {
      const { names = [], usual = [] } = address.table.classes[address.values.data] ?? {};
      // A link may name a class by its number.
      const asked = text.split(",").map((part) => part.trim().toLowerCase());
      const named = asked.map((part) => (names.includes(part) ? part : names[Number(part)]));
      [first, second = ""] = text === "auto" ? usual : named;
      const options = names.map((name) => [name, name]);
      one.show(options, first);
      other.show([...options.filter(([name]) => name !== first), ["", "the rest"]], second);
    },
  };
}

/** @type {Maker} */
function preset(address, { label, choices }) {
  const { node, show } = list((name) => name && address.startFrom(name));
  const own = () => (address.preset ? [] : [["", "Your own settings"]]);
  return {
    node: field(label, node),
    show: () => show([...own(), ...(choices ?? [])], address.preset ?? ""),
  };
}

/** @type {(row: Row) => Maker} */
function makerOf({ name, kind, choices, stops }) {
  if (name === "preset") return preset;
  if (name === "classes") return classes;
  if (kind === "several") return several;
  if (kind === "bool") return onOrOff;
  return choices ? choice : stops.length ? slider : box;
}

/**
 * The controls of these settings, or of these groups of settings.
 * @param {Address} address
 * @param {string[]} names
 */
export function controls(address, ...names) {
  const rows = names.flatMap((name) =>
    address.table.rows.filter((row) => row.name === name || (row.isSetting && row.group === name)),
  );
  return rows.map((row) => {
    const { node, show } = makerOf(row)(address, row);
    node.title = row.help;
    node.dataset.setting = row.name;
    address.listen(() => {
      if (row.onlyWith) node.hidden = !row.onlyWith[1].includes(address.values[row.onlyWith[0]]);
      show(address.values[row.name]);
    });
    return node;
  });
}

/** Hands the whole plan back to the planner. It shows only when there is something to hand back. */
export function followThePlan(/** @type {Address} */ address) {
  const plan = address.table.rows.filter(({ group }) => group === "Plan").map(({ name }) => name);
  const node = button("Follow the plan", () =>
    address.change(Object.fromEntries(plan.map((name) => [name, "auto"]))),
  );
  address.listen(() => (node.hidden = plan.every((name) => address.values[name] === "auto")));
  return node;
}

/**
 * @param {Address} address
 * @param {string[]} names of settings or of groups. A group gets its heading.
 */
export function moreSettings(address, names) {
  const parts = names.flatMap((name) => {
    const nodes = [
      ...controls(address, name),
      ...(name === "Plan" ? [followThePlan(address)] : []),
    ];
    if (address.rows.has(name) || !nodes.length) return nodes;
    return menuPart(name, ...nodes);
  });
  return menu("More settings", ...parts);
}
