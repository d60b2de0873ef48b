// Follows a job on the server. ui/results.py is the other end. Asking keeps the job running.
/** @import {Refusal} from "./address.js" */

/**
 * @typedef {object} Update
 * @property {Record<string, any>} parts the whole result so far. An unchanged part is the same
 *   object as before.
 * @property {"queued" | "running" | "done" | "failed" | "stopped"} [state]
 * @property {string} [label] what to tell somebody who is waiting
 * @property {number | null} [progress] the share of that which is done, if it is known
 * @property {string | null} [cause] why it failed
 * @property {Refusal} [refusal] the query cannot be used, and nothing more will come
 */

/**
 * Where runs come from. `follow` calls `hear` with each update, and returns what stops it.
 * @typedef {{follow: (query: string, hear: (update: Update) => void) => () => void}} Source
 */

const RETRY_MILLISECONDS = 1000;
// A request that was under way when the computer went to sleep may never be answered.
const TIMEOUT_MILLISECONDS = 20_000;

/**
 * @param {{jobs: string, visit: string}} server as `ui.frame.mount` sends it
 * @param {string} kind one that app.py lists, or one from `ui.results.publish`
 * @returns {Source}
 */
export const serverSource = ({ jobs, visit }, kind) => ({
  follow(query, hear) {
    const url = new URL(`${jobs}${kind}?${query}`, location.href);
    const viewer = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const headers = { "Replhalf-Viewer": viewer, "Replhalf-Visit": visit };
    /** @type {Update["parts"]} */
    let parts = {};
    let [isOver, request] = [false, new AbortController()];

    async function ask() {
      request = new AbortController();
      const timer = setTimeout(() => request.abort(), TIMEOUT_MILLISECONDS);
      try {
        const response = await fetch(url, { headers, signal: request.signal });
        return response.ok ? await response.json() : null;
      } catch {
        return null; // If the server has gone, Streamlit says so itself.
      } finally {
        clearTimeout(timer);
      }
    }

    async function poll() {
      const answer = isOver ? null : await ask();
      if (isOver) return;
      if (!answer) return void setTimeout(poll, RETRY_MILLISECONDS);
      if (answer.refusal) return hear({ parts, refusal: answer.refusal });
      const { digests, pause, version, ...status } = answer.status;
      const known = { ...parts, ...answer.parts };
      parts = Object.fromEntries(Object.keys(digests).map((name) => [name, known[name]]));
      url.searchParams.set("seen", version);
      url.searchParams.set("have", Object.values(digests).join(" "));
      if (status.state !== "done" && status.state !== "failed") setTimeout(poll, pause);
      hear({ ...status, parts });
    }

    poll();
    return () => {
      if (isOver) return;
      isOver = true;
      request.abort();
      // If this is lost, the job stops a few seconds later.
      fetch(url, { method: "DELETE", headers, keepalive: true }).catch(() => {});
    };
  },
});
