// The Talk page: the draft beside its preview. The server builds the text, and never sees an image.
import { button, element } from "../../../player/js/dom.js";
import { follow, waitingWords } from "../../../ui/assets/follow.js";
import { isSame, storedImage } from "./draft.js";
import { Writing } from "./writing.js";
/** @import {Update} from "../../../ui/assets/follow.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Offer} from "./writing.js" */

/** @typedef {{page?: string, images?: string[], steps?: string[], messages: [number, string][]}} Built */
/** @typedef {{parentElement: HTMLElement, data: Uint8Array, setStateValue: (name: string, value: object) => void}} Component */

const PAUSE_MILLISECONDS = 700;

/**
 * @param {string} name
 * @param {string} text
 * @param {string} type
 */
function download(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function asDataUri(blob) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(`${reader.result}`),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(blob);
  });
}

/**
 * The page with the draft's images, and their addresses.
 * @param {Built} built
 * @param {(image: Blob) => string | Promise<string>} addressOf
 */
async function withImages({ page = "", images = [] }, addressOf) {
  const addresses = await Promise.all(images.map(async (key) => addressOf(await storedImage(key))));
  const json = JSON.stringify(Object.fromEntries(images.map((key, at) => [key, addresses[at]])));
  return {
    page: page.replace('id="deck">{"images":{}', () => `id="deck">{"images":${json}`),
    addresses,
  };
}

class Editor {
  /**
   * @param {Component} component
   * @param {Offer} offer
   */
  constructor(component, offer) {
    this.component = component;
    this.listeners = new AbortController();
    this.writing = new Writing(offer, (isTyped) => this.onChange(isTyped), this.listeners.signal);
    /** @type {{id: number, draft: Draft, built?: Built, stop?: () => void} | null} the last that the server was sent */
    this.sent = null;
    this.pause = 0;
    this.wantsDownload = false;
    /** @type {{steps?: string[], addresses: string[]}} */
    this.previewed = { addresses: [] };

    const { writing } = this;
    this.preview = element("div", { class: "rh-preview-frame" });
    this.status = element("span", { class: "rh-small", role: "status" });
    this.messages = element("ul", { class: "rh-messages" });
    this.downloadTalk = Object.assign(
      button("Download talk.html", () => this.askForDownload()),
      { className: "rh-primary" },
    );
    const downloadText = button("Download talk.md", () => {
      download("talk.md", writing.draft.text, "text/markdown");
      writing.markSaved();
    });
    const left = element(
      "div",
      {},
      writing.box,
      element("div", { class: "rh-row" }, downloadText, writing.unsaved, writing.imageNames),
    );
    const right = element(
      "div",
      {},
      this.messages,
      this.preview,
      element("div", { class: "rh-row" }, this.downloadTalk, this.status),
    );
    this.root = element(
      "div",
      { class: "rh-editor" },
      writing.toolbar,
      writing.problem,
      element("div", { class: "rh-halves" }, left, right),
    );
    component.parentElement.append(this.root);
    document.addEventListener("visibilitychange", () => this.onChange(false), {
      signal: this.listeners.signal,
    });
    this.send();
  }

  /** @param {boolean} isTyped */
  onChange(isTyped) {
    clearTimeout(this.pause);
    this.downloadTalk.disabled = false;
    if (!document.hidden)
      this.pause = setTimeout(() => this.send(), isTyped ? PAUSE_MILLISECONDS : 0);
  }

  send() {
    const { draft } = this.writing;
    if (this.sent && isSame(this.sent.draft, draft)) return;
    this.sent?.stop?.();
    this.sent = { id: Math.random(), draft };
    this.status.textContent = "Building the talk";
    this.component.setStateValue("draft", { id: this.sent.id, ...draft });
  }

  /** @param {{id: number, address: string} | null} job */
  followJob(job) {
    const { sent } = this;
    if (!job || job.id !== sent?.id || sent.built) return;
    sent.stop?.();
    sent.stop = follow(job.address, (update) => this.onUpdate(update));
  }

  /** @param {Update} update */
  onUpdate(update) {
    const hasEnded = update.state === "done" || update.state === "failed";
    this.status.textContent = hasEnded ? "" : waitingWords(update, "Building the talk");
    if (!hasEnded || !this.sent) return;
    const built = /** @type {Built} */ (
      update.cause ? { messages: [[0, update.cause]] } : update.parts
    );
    this.sent.built = built;
    this.showMessages(built);
    this.preview.classList.toggle("rh-stale", !built.page);
    if (built.page) this.showPreview(built).catch((error) => this.writing.say(error.message));
    if (isSame(this.sent.draft, this.writing.draft)) this.downloadTalk.disabled = !built.page;
    if (this.wantsDownload) this.askForDownload();
  }

  /** It waits for the build of the text as it stands. */
  async askForDownload() {
    this.writing.catchUp();
    this.send();
    const built = this.sent?.built;
    this.wantsDownload = !built;
    if (!built?.page) return;
    try {
      download("talk.html", (await withImages(built, asDataUri)).page, "text/html");
    } catch (error) {
      this.writing.say(/** @type {Error} */ (error).message);
    }
  }

  /** @param {Built} built */
  showMessages({ page, messages }) {
    this.messages.classList.toggle("rh-problem", !page);
    const items = messages.map(([line, text]) => {
      const place = line ? [button(`Line ${line}`, () => this.writing.select(line)), ": "] : [];
      return element("li", {}, element("span", { role: page ? "note" : "alert" }, ...place, text));
    });
    this.messages.replaceChildren(...items);
  }

  /**
   * It opens on the first step that was edited.
   * @param {Built} built
   */
  async showPreview(built) {
    const { page, addresses } = await withImages(built, URL.createObjectURL);
    const { steps = [] } = built;
    const before = this.previewed;
    const edited = steps.findIndex((step, at) => before.steps && step !== before.steps[at]);
    before.addresses.forEach(URL.revokeObjectURL);
    this.previewed = { steps, addresses };
    this.preview.replaceChildren(
      element("iframe", {
        title: "The talk, as its presenter sees it",
        name: `preview ${Math.max(0, edited)}`,
        srcdoc: page,
      }),
    );
  }

  destroy() {
    this.listeners.abort();
    clearTimeout(this.pause);
    this.sent?.stop?.();
    this.previewed.addresses.forEach(URL.revokeObjectURL);
    this.root.remove();
  }
}

/** @type {Editor | undefined} */
let editor;

/**
 * Streamlit calls this again for new data, and the clean-up only on leaving.
 * @param {Component} component
 */
export default function (component) {
  const { offer, job } = JSON.parse(new TextDecoder().decode(component.data));
  if (editor?.root.parentNode !== component.parentElement) {
    editor?.destroy();
    editor = new Editor(component, offer);
  }
  const shown = editor;
  shown.component = component;
  shown.followJob(job);
  return () => shown.destroy();
}
