// Shows a job's progress, and has Streamlit draw its results as they come. See ui/jobs.py.
import { follow, waitingWords } from "./follow.js";

// Quick work shows no bar.
const QUIET_MILLISECONDS = 400;
// A request to draw is lost if the connection drops, or if the page reruns at that moment.
const REPEAT_MILLISECONDS = 3000;

/**
 * @typedef {{address: string, label: string, drawn: number | null, gap: number}} Wanted
 * @typedef {{wanted: Wanted, since: number, asked: number, stop: () => void}} Following
 * @param {{data: ArrayBuffer, parentElement: HTMLElement & {following?: Following},
 *   setTriggerValue: (name: string, value: number) => void}} component
 */
export default function ({ data, parentElement: parent, setTriggerValue }) {
  /** @type {Wanted} */
  const wanted = JSON.parse(new TextDecoder().decode(data));
  // Streamlit calls this again for new data, without cleaning up first.
  if (parent.following?.wanted.address === wanted.address) {
    Object.assign(parent.following, { wanted, since: Date.now(), asked: 0 });
    return parent.following.stop;
  }
  parent.following?.stop();
  const line = Object.assign(document.createElement("label"), {
    className: "rh-progress",
    hidden: true,
  });
  const [words, bar] = [document.createElement("span"), document.createElement("progress")];
  line.append(words, bar);
  parent.append(line);

  /** @type {import("./follow.js").Update | undefined} */
  let latest;
  const started = Date.now();
  function consider() {
    if (!latest) return;
    const [now, { drawn, gap, label }] = [Date.now(), following.wanted];
    const hasEnded = latest.state === "done" || latest.state === "failed";
    line.hidden = now - started < QUIET_MILLISECONDS;
    words.textContent = waitingWords(latest, label);
    if (latest.progress === null) bar.removeAttribute("value");
    else bar.value = latest.progress;
    // Streamlit loads each kind of widget on first use, and any redraw starts that over.
    // Results that are wanted at once, with no gap, are worth it.
    const isLoading = gap && document.querySelector('[data-testid="stSkeleton"]');
    const hasNews = drawn !== null && latest.version > drawn && !isLoading && !document.hidden;
    const isDue = hasEnded || (hasNews && (drawn === 0 || now - following.since > gap));
    if (isDue && now - following.asked > REPEAT_MILLISECONDS)
      setTriggerValue("news", (following.asked = now));
  }
  const stopFollowing = follow(wanted.address, (update) => ((latest = update), consider()), {
    withParts: false,
  });
  const timer = setInterval(consider, 100);
  const stop = () => {
    stopFollowing();
    clearInterval(timer);
    line.remove();
    if (parent.following === following) delete parent.following;
  };
  /** @type {Following} */
  const following = (parent.following = { wanted, since: started, asked: 0, stop });
  return stop;
}
