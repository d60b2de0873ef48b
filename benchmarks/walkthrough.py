"""How long a person waits, in a real browser: from the command, and from moving a control."""

import statistics
import tempfile
import time

import psutil

from benchmarks.harness import chromium, print_table, running_server

COUNTED = '.rh-board[data-counting="false"]'
# Times are taken inside the page, from the key press to the change that answers it.
WATCH = """() => {
  const marks = (window.marks = {});
  // This element is sent with the player's data, and names the run. A frame later, both are drawn.
  const shown = () => document.querySelector(".rh-shown")?.dataset.run;
  const board = () => document.querySelector(".rh-board")?.dataset ?? {};
  const before = { shown: shown(), grid: board().grid };
  const start = () => (marks.start = performance.now());
  addEventListener("keydown", start, { capture: true, once: true });
  const since = () => (performance.now() - marks.start) / 1000;
  window.watcher?.disconnect();
  window.watcher = new MutationObserver(() => {
    const now = since();
    if (shown() !== before.shown) requestAnimationFrame(() => (marks.picture ??= since()));
    if (board().counting === "true" || board().grid !== before.grid) marks.recounting = true;
    if (marks.recounting && Number(board().halfWidth) <= 0.03) marks.tight ??= now;
    if (marks.recounting && board().counting === "false") marks.done ??= now;
  });
  window.watcher.observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def start_to_picture(browser, cache_folder):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    started = time.perf_counter()
    with running_server(env={"NUMBA_CACHE_DIR": cache_folder}) as server:
        page.goto(server.url)
        page.wait_for_selector(".rh-caption", timeout=120_000)
        seconds = time.perf_counter() - started
    page.close()
    return seconds


def nudge(page, label, key):
    page.wait_for_timeout(1000)
    page.evaluate(WATCH)
    page.get_by_role("spinbutton", name=label).press(key)
    page.wait_for_function("() => marks.picture && marks.done", polling=200)
    return page.evaluate("marks")


def costly_setting(page, server, query):
    """Seconds from opening a link whose full plan takes seconds, to a picture and to its pair."""
    page.goto(f"{server.url}/?{query}")
    page.wait_for_selector(".rh-heading", timeout=120_000)
    started, waits = time.perf_counter(), []
    for part in (".rh-caption", ".rh-shown"):
        page.wait_for_selector(part, state="attached", timeout=120_000)
        waits.append(time.perf_counter() - started)
    return waits


def summary(name, seconds):
    return [name, f"{statistics.median(seconds):.2f} s", f"{max(seconds):.2f} s", len(seconds)]


def main():
    with chromium() as browser, tempfile.TemporaryDirectory() as cache_folder:
        first, *later = (start_to_picture(browser, cache_folder) for _ in range(3))
        with running_server(env={"NUMBA_CACHE_DIR": cache_folder}) as server:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(f"{server.url}/?stage=verdict")
            page.wait_for_selector(COUNTED, timeout=120_000)
            moves = [("Dimensions d", "ArrowUp"), ("Margin τ", "ArrowUp")] * 2
            settings = [nudge(page, *move) for move in moves]
            grids = [nudge(page, "Grid length L", "ArrowUp") for _ in range(6)]
            costly = [costly_setting(page, server, query) for query in ("tau=0.1", "d=1000")]
            memory = psutil.Process(server.process.pid).memory_info().rss / 1e6
    print_table(
        ["from, to", "median", "worst", "runs"],
        [
            summary("the very first start, to the first picture", [first]),
            summary("a later start, to the first picture", later),
            summary("a new setting, to its picture", [each["picture"] for each in settings]),
            summary("a new setting, to agreement within ±0.03", [e["tight"] for e in settings]),
            summary(
                "moving L, to picture and count", [max(e["picture"], e["done"]) for e in grids]
            ),
            summary("τ = 0.1 or d = 1,000, to a picture", [each[0] for each in costly]),
            summary("the same, to the full plan's pair", [each[1] for each in costly]),
        ],
    )
    print(f"\nThe server then held {memory:.0f} MB.")


if __name__ == "__main__":
    main()
