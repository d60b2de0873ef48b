// Follows a job on the server. ui/feed.py is the other end. Asking is what keeps the job running.

/**
 * @typedef {object} Update
 * @property {"queued" | "running" | "done" | "failed" | "stopped"} state
 * @property {number} place in the queue, from 1; 0 once it runs
 * @property {string} label what the work is doing
 * @property {number | null} progress the share of that which is done, if it is known
 * @property {string | null} cause why it failed
 * @property {number} version how many results there have been
 * @property {Record<string, any>} parts the whole result so far; an unchanged part is the same object
 * @property {string[]} changed the names of the parts that are new in this update
 */

const RETRY_MILLISECONDS = 1000;
// A request that was under way when the computer went to sleep may never be answered.
const TIMEOUT_MILLISECONDS = 20_000;

/**
 * Calls `onUpdate` at least twice a second or so, until the job is done or has failed.
 * @param {string} address from `ui.jobs.feed`
 * @param {(update: Update) => void} onUpdate
 * @param {{withParts?: boolean}} options without parts, only the job's state is sent
 * @returns {() => void} stops following
 */
export function follow(address, onUpdate, { withParts = true } = {}) {
  const url = new URL(address, location.href);
  if (withParts) url.searchParams.set("have", "");
  /** @type {Record<string, any>} */
  let parts = {};
  let isStopped = false;

  async function ask() {
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), TIMEOUT_MILLISECONDS);
    try {
      const response = await fetch(url, { signal: request.signal });
      // The page has moved on to another job, or the server is a new one and will rerun the page.
      if (response.status === 204) isStopped = true;
      return response.status === 200 ? await response.json() : null;
    } catch {
      return null; // If the server has gone, Streamlit says so itself.
    } finally {
      clearTimeout(timer);
    }
  }

  async function poll() {
    const answer = isStopped ? null : await ask();
    if (isStopped) return;
    if (!answer) return void setTimeout(poll, RETRY_MILLISECONDS);
    const { digests, pause, ...status } = answer.status;
    const [names, known] = [Object.keys(digests), { ...parts, ...answer.parts }];
    parts = Object.fromEntries(names.map((name) => [name, known[name]]));
    url.searchParams.set("seen", `${status.state}-${status.version}`);
    if (withParts)
      url.searchParams.set("have", names.map((name) => `${name}:${digests[name]}`).join(" "));
    if (status.state !== "done" && status.state !== "failed") setTimeout(poll, pause);
    onUpdate({ ...status, parts, changed: Object.keys(answer.parts) });
  }

  poll();
  return () => void (isStopped = true);
}

/**
 * What to tell somebody who is waiting.
 * @param {Update} update
 * @param {string} label for work that has not said what it is doing
 */
export function waitingWords(update, label = "Working") {
  if (update.state !== "queued") return update.label || label;
  return `The server is busy. You are number ${update.place} in the queue.`;
}
