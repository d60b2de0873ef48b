// Tells the server whether any widget is still a grey box. See ui/pacing.py for why.

/** @param {{data: ArrayBuffer}} component */
export default function ({ data }) {
  const address = new TextDecoder().decode(data);
  let [reported, isReporting] = ["", false];
  async function report() {
    const state = document.querySelector('.stSkeleton, [data-testid="stSkeleton"]') ? "loading" : "ready";
    if (state === reported || isReporting) return;
    [reported, isReporting] = [state, true];
    // If the server has gone, Streamlit says so itself.
    await fetch(`${address}/${state}`, { method: "POST" }).catch(() => {});
    isReporting = false;
  }
  // Streamlit calls this again on a rerun, without cleaning up first.
  const page = /** @type {Window & {replhalfLoading?: number}} */ (window);
  clearInterval(page.replhalfLoading);
  const timer = (page.replhalfLoading = setInterval(report, 100));
  return () => clearInterval(timer);
}
