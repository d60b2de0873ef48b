// The visitor's talk, kept by their browser as one draft for all tabs. The text is in localStorage,
// which is written at once, even as a tab closes. Images and earlier versions are in IndexedDB.
import { createStore, delMany, get, set, update } from "idb-keyval";

/** @typedef {Record<string, {key: string, size: number}>} Images by the names of their files */
/** @typedef {{text: string, images: Images}} Draft */
/** @typedef {Draft & {time: number, wasReplaced: boolean}} Version */

const DRAFT = "replhalf talk";
const IN_A_FILE = "replhalf talk in a file";
const VERSIONS = "versions";
// Of each kind, so that a day of typing does not push out the text that a template replaced.
const MOST_VERSIONS = 50;

const store = createStore(DRAFT, "draft");

/** @returns {Draft | null} */
export function storedDraft() {
  const stored = JSON.parse(localStorage.getItem(DRAFT) ?? "null");
  // Version 0.1 kept the text for the tab alone.
  const text = sessionStorage.getItem(DRAFT);
  if (text === null) return stored;
  const draft = stored ?? { text, images: {} };
  if (stored) keepVersion({ text, images: {} }, false);
  storeDraft(draft);
  sessionStorage.removeItem(DRAFT);
  return draft;
}

/** @param {Draft} draft */
export function storeDraft(draft) {
  localStorage.setItem(DRAFT, JSON.stringify(draft));
}

/** @type {Promise<boolean> | undefined} */
let lasting;

/** Safari otherwise deletes a site's storage after seven idle days. A browser may still refuse. */
export function askForLastingStorage() {
  lasting ??= navigator.storage?.persist?.();
}

/** The text that was last downloaded or uploaded. */
export const textInAFile = () => localStorage.getItem(IN_A_FILE);

/** @param {string} text */
export const noteTextInAFile = (text) => localStorage.setItem(IN_A_FILE, text);

/**
 * The newest first.
 * @returns {Promise<Version[]>}
 */
export async function storedVersions() {
  return (await get(VERSIONS, store)) ?? [];
}

/** @type {(a: Draft, b: Draft) => boolean} */
export const isSame = (a, b) =>
  a.text === b.text && JSON.stringify(a.images) === JSON.stringify(b.images);

/** @param {Draft[]} drafts */
const imageKeys = (drafts) =>
  drafts.flatMap(({ images }) => Object.values(images).map(({ key }) => key));

/**
 * @param {Draft} draft
 * @param {boolean} wasReplaced by a template or a file, so that Undo should bring it back
 */
export async function keepVersion({ text, images }, wasReplaced) {
  /** @type {string[]} */
  let unused = [];
  await update(
    VERSIONS,
    (/** @type {Version[]} */ before = []) => {
      const version = { text, images, time: Date.now(), wasReplaced };
      const all = [version, ...before.filter((other) => !isSame(other, version))];
      const kept = all.filter(
        (each, at) =>
          all.slice(0, at).filter((newer) => newer.wasReplaced === each.wasReplaced).length <
          MOST_VERSIONS,
      );
      const used = imageKeys([...kept, storedDraft() ?? version]);
      unused = imageKeys(all).filter((key) => !used.includes(key));
      return kept;
    },
    store,
  );
  await delMany(unused, store);
}

/** @param {File} file */
export async function storeImage(file) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("");
  // As bytes: a File may only point at the disk, and Safari's private windows store no Blob.
  await set(key, { type: file.type, bytes: await file.arrayBuffer() }, store);
  return { key, size: file.size };
}

/** @param {string} key */
export async function storedImage(key) {
  const image = await get(key, store);
  if (!image) throw new Error("The browser has dropped one of the images. Upload them again.");
  return new Blob([image.bytes], { type: image.type });
}

/**
 * Whether the slide is new. One that already ends the talk is not added again.
 * @param {string} slide
 */
export function appendSlide(slide) {
  const draft = storedDraft() ?? { text: "", images: {} };
  const text = draft.text.trimEnd();
  if (text.endsWith(slide.trimEnd())) return false;
  askForLastingStorage();
  storeDraft({ ...draft, text: text ? `${text}\n\n---\n${slide}` : slide });
  return true;
}
