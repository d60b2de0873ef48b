// The Talk page: the draft beside its preview. The server builds the text, and never sees an image.
import { button, download, element } from "../../../player/js/dom.js";
import { component } from "../../../ui/js/component.js";
import { serverSource } from "../../../ui/js/follow.js";
import "./editor.css";
import { isSame, storedImage } from "./draft.js";
import { Writing } from "./writing.js";
/** @import {Update} from "../../../ui/js/follow.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Offer} from "./writing.js" */

/**
 * @typedef {{page?: string, images?: string[], steps?: string[], messages: [number, string][]}}
 *   Built
 */

const PAUSE_MILLISECONDS = 700;
const RESEND_MILLISECONDS = 3000;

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
   * @param {HTMLElement} parent
   * @param {Offer} offer
   * @param {(draft: object) => void} submit
   */
  constructor(parent, offer, submit) {
    this.submit = submit;
    this.listeners = new AbortController();
    const writing = (this.writing = new Writing(
      offer,
      (isTyped) => this.onChange(isTyped),
      this.listeners.signal,
    ));
    /**
     * The last that the server was sent.
     * @type {{id: number, draft: Draft, built?: Built, stop?: () => void} | null}
     */
    this.sent = null;
    this.pause = 0;
    this.wantsDownload = false;
    /** @type {{steps?: string[], addresses: string[]}} */
    this.previewed = { addresses: [] };

    this.preview = element("div", { class: "rh-preview-frame" });
    this.status = element("span", { role: "status" });
    this.messages = element("div", { class: "rh-notices rh-messages" });
    this.downloadTalk = button("Download talk.html", () => this.askForDownload());
    const downloadText = button("Download talk.md", () => {
      download("talk.md", writing.draft.text, "text/markdown");
      writing.markSaved();
    });
    const left = element(
      "div",
      {},
      writing.box,
      element("div", { class: "rh-toolbar" }, downloadText, writing.unsaved, writing.imageNames),
    );
    const right = element(
      "div",
      {},
      this.messages,
      this.preview,
      element("div", { class: "rh-toolbar" }, this.downloadTalk, this.status),
    );
    this.root = element(
      "div",
      { class: "rh-frame rh-editor" },
      writing.toolbar,
      writing.problem,
      element("div", { class: "rh-halves" }, left, right),
    );
    parent.append(this.root);
    document.addEventListener("visibilitychange", () => this.onChange(false), this.listeners);
    this.send();
    // Streamlit drops what is sent while its connection is down. It also skips an unchanged value.
    this.resending = setInterval(() => {
      const { sent } = this;
      if (sent && !sent.stop) submit({ id: sent.id, ...sent.draft, time: Date.now() });
    }, RESEND_MILLISECONDS);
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
    this.submit({ id: this.sent.id, ...draft });
  }

  /** @param {{job: {id: number, kind: string} | null, server: any}} data from editor.py */
  update({ job, server }) {
    const { sent } = this;
    if (!job || job.id !== sent?.id || sent.built) return;
    sent.stop?.();
    sent.stop = serverSource(server, job.kind).follow("", (update) => this.onUpdate(update));
  }

  /** @param {Update} update */
  onUpdate(update) {
    const hasEnded = update.state === "done" || update.state === "failed";
    this.status.textContent = hasEnded ? "" : update.label || "Building the talk";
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
      return element("p", { role: page ? "note" : "alert" }, ...place, text);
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
    clearInterval(this.resending);
    clearTimeout(this.pause);
    this.sent?.stop?.();
    this.previewed.addresses.forEach(URL.revokeObjectURL);
    this.root.remove();
  }
}

export default component(
  (parent, { offer }, call) =>
    new Editor(parent, offer, (draft) => call.setStateValue("draft", draft)),
);
