// The Learn page: the article, part by part as the server makes it, or in Present its slides.
import { writeAddress } from "../../../player/js/address.js";
import { button, element, setWords } from "../../../player/js/dom.js";
import { Player } from "../../../player/js/player.js";
import { Address } from "../../../ui/js/address.js";
import { component } from "../../../ui/js/component.js";
import { serverSource } from "../../../ui/js/follow.js";
import { noticeBoard, presentButton } from "../../../ui/js/menu.js";
import { Article, deckOf } from "./article.js";
import "./learn.css";
import { questionsFrom } from "./questions.js";
/** @import {Update} from "../../../ui/js/follow.js" */

/** @typedef {{id: string, title: string, chapter: number, name: string}} Heading */

class Learn {
  /**
   * @param {HTMLElement} parent
   * @param {{server: any, table: any, outline: Heading[], titles: string[]}} sent
   */
  constructor(parent, { server, table, outline, titles }) {
    this.outline = outline;
    this.address = new Address(table);
    const lesson = serverSource(server, "lesson");
    this.questions = questionsFrom(this.address, titles, lesson);
    this.notices = noticeBoard(this.address);
    this.tabs = outline.map((heading) => button(heading.name, () => this.open(heading, "link")));
    const root = element("article", { class: "rh-article" });
    for (const { id, title, chapter } of outline) {
      const waiting = [element("h2", {}, title), element("p", { role: "status" })];
      root.append(
        element("section", { class: "rh-part", id, "data-chapter": chapter }, ...waiting),
      );
    }
    this.article = new Article(root, "page", (step) => this.read(step));
    this.stage = element("div", { class: "rh-stage" });
    /** @type {Player | null} */
    this.slides = null;
    this.opensAtEnd = false;
    /** Whether the step that the address names is still to be shown. */
    this.isDue = true;
    const tabs = element("nav", { class: "rh-tabs", "aria-label": "Chapters" }, ...this.tabs);
    const toolbar = element(
      "div",
      { class: "rh-frame rh-toolbar" },
      tabs,
      presentButton(this.address),
    );
    const head = element("header", { class: "rh-head rh-on-request" }, toolbar);
    const parts = [head, this.notices.node, this.stage, root];
    this.node = parent.appendChild(element("div", { class: "rh-learn" }, ...parts));
    this.address.listen(() => this.follow());
    const first = this.linkedPart.getAttribute("data-chapter");
    this.stop = lesson.follow(`chapter=${first}`, (news) => this.hear(news));
  }

  get isPresenting() {
    return this.address.values.present === "on";
  }

  get linkedPart() {
    return this.article.linked()?.closest(".rh-part") ?? this.article.root.children[0];
  }

  /** @param {Update} update */
  hear({ parts, label, cause }) {
    const { root } = this.article;
    const anchor = this.article.reading ?? this.linkedPart;
    const top = anchor.getBoundingClientRect().top;
    for (const part of [...root.children]) {
      const status = part.querySelector(":scope > [role=status]");
      if (status && parts[part.id]) part.outerHTML = parts[part.id];
      else if (status) setWords(status, label ?? "");
    }
    // A part that arrives above must not move what is being read.
    const moved = anchor.isConnected ? anchor.getBoundingClientRect().top - top : 0;
    this.node.closest("[data-testid=stMain]")?.scrollBy(0, moved);
    this.notices.show(cause ? [cause] : []);
    if (this.isDue) this.follow();
    else this.article.look();
  }

  /** Shows what the address names. The last slides stay until the next are here. */
  follow() {
    const part = this.linkedPart;
    this.mark(part.id);
    this.isDue = !part.querySelector(".rh-deck");
    if (!this.isPresenting) {
      this.showSlides(null);
      this.article.linked()?.scrollIntoView();
    } else if (!this.isDue) {
      if (this.slides?.timeline.stop.stage.id !== part.id) this.showSlides(part);
    } else if (!this.slides) setWords(this.stage, part.querySelector("p")?.textContent ?? "");
    this.article.look();
  }

  /** @param {Element | null} part */
  showSlides(part) {
    this.slides?.destroy();
    this.stage.replaceChildren();
    const place = this.outline.findIndex(({ id }) => id === part?.id);
    this.slides =
      part &&
      new Player(this.stage, deckOf(part), {
        height: "100%",
        theme: "page",
        presenter: true,
        stageInUrl: true,
        questions: this.questions,
        onEdge: (edge) => {
          const next = this.outline[place + (edge === "end" ? 1 : -1)];
          if (next) this.open(next, edge);
        },
      });
    if (this.opensAtEnd) this.slides?.seek(Infinity, 1);
    this.opensAtEnd = false;
  }

  /** @param {Heading} heading @param {"link" | "start" | "end"} from */
  open({ id, chapter }, from) {
    this.opensAtEnd = from === "start";
    // Or the slides that are being left would write their own place back.
    if (this.slides) this.slides.options.stageInUrl = false;
    const isChapter = this.outline.find((each) => each.chapter === chapter)?.id === id;
    const values = { chapter: `${chapter}`, stage: isChapter ? null : id, step: null };
    writeAddress(values, { asNewEntry: from === "link" });
    if (this.slides?.timeline.stop.stage.id === id) this.showSlides(null);
    this.address.read();
  }

  /**
   * The address follows the reader, for a reload, a copied link and Present.
   * @param {HTMLElement} [step]
   */
  read(step) {
    const part = step?.closest(".rh-part");
    if (!part || this.isDue || this.isPresenting || location.pathname !== this.address.path) return;
    const chapter = (this.address.values.chapter = `${part.getAttribute("data-chapter")}`);
    writeAddress({ chapter, stage: part.id, step: step?.dataset.step ?? null });
    this.mark(part.id);
  }

  /** @param {string} id */
  mark(id) {
    this.tabs.forEach((tab, place) => {
      const isCurrent = this.outline[place].id === id;
      tab.setAttribute("aria-current", `${isCurrent}`);
      if (isCurrent) tab.parentElement?.scrollTo(tab.offsetLeft - 100, 0);
    });
  }

  /** Streamlit calls again when its theme changes. */
  update() {
    for (const player of [this.slides, ...this.article.players.values()]) player?.applyOptions();
  }

  destroy() {
    this.stop();
    this.address.close();
    this.slides?.destroy();
    this.article.destroy();
    this.node.remove();
  }
}

export default component((parent, sent) => new Learn(parent, sent));
