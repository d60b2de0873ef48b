// The Talk page's text box, and the ways to fill it. Every change is stored at once.
import { button, element } from "../../../player/js/dom.js";
import {
  askForLastingStorage,
  isSame,
  keepVersion,
  noteTextInAFile,
  storeDraft,
  storeImage,
  storedDraft,
  storedVersions,
  textInAFile,
} from "./draft.js";
/** @import {Draft, Version} from "./draft.js" */

/**
 * @typedef {object} Offer what the server has for the page
 * @property {{minutes: number, name: string, text: string}[]} templates
 * @property {string[]} imageEndings
 * @property {number} mostCharacters
 * @property {number} mostImageMegabytes
 */

// While somebody types, a version is kept this often, and before so many letters are deleted.
const VERSION_MILLISECONDS = 120_000;
const MANY_LETTERS = 80;
const NOT_KEPT =
  "This browser is not keeping your draft: its storage is blocked or full. Download talk.md before you leave.";

/** @param {Version} version */
function nameOf({ text, time }) {
  const words = text.match(/^(?:title:|#+) +(.*)/m)?.[1] ?? text;
  const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `${when}: ${words.slice(0, 30)} (${text.split("\n").length} lines)`;
}

export class Writing {
  /**
   * @param {Offer} offer
   * @param {(isTyped: boolean) => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(offer, onChange, signal) {
    this.offer = offer;
    this.onChange = onChange;
    /** @type {Draft} */
    this.draft = { text: offer.templates[0].text, images: {} };
    /** @type {Version[]} */
    this.versions = [];
    this.lastKept = 0;
    this.isStored = true;
    /** Replacements wait for storage, so they queue. */
    this.queue = Promise.resolve();

    this.box = element("textarea", { "aria-label": "The talk’s Markdown", spellcheck: "false" });
    this.problem = element("div", { class: "rh-notices rh-problem", role: "alert" });
    this.imageNames = element("p");
    this.unsaved = element(
      "p",
      { hidden: "" },
      "● Changes not downloaded. A browser may delete its drafts.",
    );
    this.earlier = element("select", { "aria-label": "Earlier versions" });
    this.undo = button("Undo", () =>
      this.restore(this.versions.find(({ wasReplaced }) => wasReplaced)),
    );
    this.undo.title = "Bring back what was replaced";
    const accept = ["md", "qmd", ...offer.imageEndings].map((ending) => `.${ending}`).join();
    const picker = element("input", { type: "file", multiple: "", hidden: "", accept });
    const upload = Object.assign(
      button("Upload", () => picker.click()),
      { title: "A talk’s Markdown, or images for it" },
    );
    const templates = offer.templates.map(({ minutes, name, text }) =>
      Object.assign(
        button(`${minutes} min`, () => this.inTurn(() => this.replace({ text }))),
        { title: name },
      ),
    );
    this.toolbar = element(
      "div",
      { class: "rh-toolbar" },
      "Start from",
      ...templates,
      upload,
      picker,
      this.earlier,
      this.undo,
    );

    this.box.addEventListener("input", () => this.takeTyped());
    this.earlier.addEventListener("change", () =>
      this.restore(this.versions[this.earlier.selectedIndex - 1]),
    );
    picker.addEventListener("change", () => {
      const files = [...(picker.files ?? [])];
      picker.value = "";
      this.inTurn(() => this.open(files));
    });
    // A tab that slept has missed what the others stored.
    for (const event of ["storage", "focus", "pageshow"])
      window.addEventListener(event, () => this.catchUp(), { signal });
    this.store(this.stored());
    this.show();
  }

  stored() {
    try {
      return (this.isStored && storedDraft()) || this.draft;
    } catch {
      return this.draft;
    }
  }

  /** @param {Draft} draft */
  store(draft) {
    this.draft = draft;
    try {
      storeDraft(draft);
      if (!this.isStored) this.say("");
      this.isStored = true;
    } catch {
      this.isStored = false;
      this.say(NOT_KEPT);
    }
    this.showUnsaved();
  }

  /** @param {string} text */
  isOwn(text) {
    return Boolean(text.trim()) && !this.offer.templates.some((each) => each.text === text);
  }

  showUnsaved() {
    const { text } = this.draft;
    this.unsaved.hidden = !this.isOwn(text) || (this.isStored && text === textInAFile());
    if (!this.unsaved.hidden) askForLastingStorage();
  }

  markSaved() {
    if (this.isStored) noteTextInAFile(this.draft.text);
    this.unsaved.hidden = true;
  }

  /** @param {string} problem */
  say(problem) {
    this.problem.textContent = problem;
  }

  catchUp() {
    const stored = this.stored();
    const isNew = !isSame(stored, this.draft);
    this.draft = stored;
    this.showUnsaved();
    if (!isNew) return;
    this.show();
    this.onChange(true);
  }

  takeTyped() {
    const [before, text] = [this.stored(), this.box.value];
    let [start, end] = [0, 0];
    while (start < text.length && before.text[start] === text[start]) start++;
    while (end < text.length - start && before.text.at(-1 - end) === text.at(-1 - end)) end++;
    const isDue =
      Date.now() - this.lastKept > VERSION_MILLISECONDS ||
      before.text.length - start - end > MANY_LETTERS;
    if (isDue || before.text !== this.draft.text) {
      this.lastKept = Date.now();
      this.keep(before, false).then(
        () => this.showVersions(),
        () => this.say(NOT_KEPT),
      );
    }
    this.store({ ...before, text });
    this.onChange(true);
  }

  /**
   * @param {Draft} draft
   * @param {boolean} wasReplaced
   */
  async keep(draft, wasReplaced) {
    if (this.isOwn(draft.text)) await keepVersion(draft, wasReplaced);
  }

  /** @param {() => Promise<void>} change */
  inTurn(change) {
    this.queue = this.queue.then(change).catch(() => this.say(`Nothing was replaced. ${NOT_KEPT}`));
  }

  /**
   * What it replaces is safe in storage first.
   * @param {Partial<Draft>} changes
   */
  async replace({ text, images = {} }, canUndo = true) {
    const before = this.stored();
    const isLosing =
      (text ?? before.text) !== before.text ||
      Object.keys(images).some((name) => name in before.images);
    if (isLosing) await this.keep(before, canUndo);
    const now = this.stored();
    this.store({ text: text ?? now.text, images: { ...now.images, ...images } });
    this.show();
    this.onChange(false);
  }

  /** @param {Version | undefined} version */
  restore(version) {
    if (!version) return;
    this.inTurn(async () => {
      await keepVersion(version, false);
      await this.replace(version, false);
    });
  }

  /** @param {File[]} files */
  async open(files) {
    /** @type {string[]} */
    const names = [];
    const problems = [];
    for (const file of files) {
      const name = file.name.normalize();
      const problem = names.includes(name)
        ? "Another of these files has that name. Rename one."
        : await this.openOne(file, name);
      if (problem) problems.push(`${name} was not opened. ${problem}`);
      names.push(name);
    }
    if (this.isStored) this.say(problems.join(" "));
  }

  /**
   * @param {File} file
   * @param {string} name
   * @returns {Promise<string | void>} why not
   */
  async openOne(file, name) {
    const { imageEndings, mostCharacters, mostImageMegabytes } = this.offer;
    const ending = name.toLowerCase().split(".").at(-1) ?? "";
    if (imageEndings.includes(ending)) {
      if (file.size > mostImageMegabytes * 1e6)
        return `A talk holds at most ${mostImageMegabytes} MB of images. Save a smaller copy.`;
      const image = element("img", { src: URL.createObjectURL(file) });
      const isImage = await new Promise((resolve) =>
        Object.assign(image, { onload: () => resolve(true), onerror: () => resolve(false) }),
      );
      URL.revokeObjectURL(image.src);
      if (!isImage)
        return `It does not hold ${ending.toUpperCase()}. Save it again in that format.`;
      return this.replace({ images: { [name]: await storeImage(file) } });
    }
    if (!["md", "qmd"].includes(ending)) return `Use one of md, ${imageEndings.join(", ")}.`;
    const text = await file.slice(0, 4 * mostCharacters + 8).text();
    if (text.length > mostCharacters)
      return `A talk holds at most ${mostCharacters.toLocaleString("en")} characters. Split it.`;
    if (text.includes("\ufffd")) return "It is not UTF-8 text. Save the file as UTF-8.";
    await this.replace({ text: text.replace(/\r\n?/g, "\n") });
    this.markSaved();
  }

  show() {
    if (this.box.value !== this.draft.text) this.box.value = this.draft.text;
    const names = Object.keys(this.draft.images);
    this.imageNames.textContent = names.length ? `Images: ${names.join(", ")}` : "";
    this.showVersions();
  }

  async showVersions() {
    this.earlier.hidden = this.undo.hidden = !this.versions.length;
    const versions = await storedVersions().catch(() => []);
    this.versions = versions.filter((version) => !isSame(version, this.draft));
    this.earlier.replaceChildren(
      ...["Earlier versions", ...this.versions.map(nameOf)].map((name) =>
        element("option", {}, name),
      ),
    );
    this.earlier.hidden = !this.versions.length;
    this.undo.hidden = !this.versions.some(({ wasReplaced }) => wasReplaced);
  }

  /** @param {number} line counting from 1 */
  select(line) {
    const { box } = this;
    const lines = box.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    // A text box scrolls to its caret when it takes the focus, but not to a selection.
    box.setSelectionRange(start, start);
    box.blur();
    box.focus();
    box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  }
}
