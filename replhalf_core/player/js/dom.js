/**
 * An element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @param {Node | string} face
 * @param {() => void} action
 * @param {string} [name] for a button whose face does not say what it does
 */
export function button(face, action, name) {
  const node = element(
    "button",
    { type: "button", ...(name && { "aria-label": name, title: name }) },
    face,
  );
  node.addEventListener("click", (event) => {
    action();
    // After a mouse click, space should still mean play and not this button again.
    if (event.detail) node.closest("section")?.focus({ preventScroll: true });
  });
  return node;
}

/**
 * Leaves equal words alone, so that a screen reader does not repeat them.
 * @param {Element} node
 * @param {string} words
 */
export function setWords(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

/** @type {WeakMap<Element, string>} */
const contents = new WeakMap();

/**
 * Whether a part must be built again. One that is kept keeps its focus and its drag.
 * @param {Element} part
 * @param {unknown} content
 */
export function changed(part, content) {
  const [before, now] = [contents.get(part), JSON.stringify(content)];
  contents.set(part, now);
  return before !== now;
}

/** @param {string} html trusted markup */
export const parsed = (html) => Object.assign(element("div"), { innerHTML: html });

const ICONS = {
  play: "M7 4l13 8-13 8z",
  pause: "M6 4h4v16H6zM14 4h4v16h-4z",
  back: "M5 5h2.5v14H5zM19 5v14L8.5 12z",
  forward: "M16.5 5H19v14h-2.5zM5 5v14l10.5-7z",
  more: "M3 10h4v4H3zM10 10h4v4h-4zM17 10h4v4h-4z",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18zm0 2v14a7 7 0 010-14z",
  full: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  parsed(`<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`)
    .children[0];

/** @type {(name: string, text: string, type: string) => void} */
export function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(parent: Element, selector: string) => HTMLElement[]} */
export const all = (parent, selector) => [
  .../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector)),
];

/** @type {Record<string, number[] | undefined>} each arrow key's way, across and down */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
