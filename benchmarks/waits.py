"""How long people wait, in this checkout and in an earlier one, measured in one run.

    python -m benchmarks.waits [--against COMMIT] [start] [setting] [counts] [pages] [30] [100]

Without names it measures every row, in about a quarter of an hour. COMMIT may be a folder.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks import classroom
from benchmarks.harness import chromium, print_table, running_server

HERE = Path(__file__).resolve().parents[1]
RELEASE = "00e7f7e"
PICTURE = ".rh-player[data-run]"
COUNT = ".rh-measured"
#: The default settings, at an address that opens on the scene and not on the puzzle.
SCENE = "/?d=50"
COUNTED = {
    "τ = 0.2": ("Margin τ", "0.2"),
    "ρ = 0.02": ("allowed ρ", "0.02"),
    "d = 1,000": ("Dimensions d", "1000"),
}
#: A wait that is longer than this is reported as infinite.
LONGEST_SECONDS = 90
CHANGES = [
    change
    for values in (("51", "0.41", "0.06"), ("52", "0.42", "0.07"), ("49", "0.39", "0.04"))
    for change in zip(("Dimensions d", "Margin τ", "allowed ε"), values, strict=True)
]
# Times are taken inside the page, from a press to the frame that answers it.
WATCH = """([picture, count]) => {
  const marks = (window.marks = { start: 0 });
  const shown = () => document.querySelector(picture)?.dataset.run;
  const before = window.isWatched && shown();
  window.isWatched = true;
  for (const press of ["keydown", "click"]) {
    addEventListener(press, () => (marks.start = performance.now()), { capture: true });
  }
  const mark = (name) => (marks[name] ??= (performance.now() - marks.start) / 1000);
  (function look() {
    if (window.marks !== marks) return;
    const { halfWidth, counting, verdicts } = document.querySelector(count)?.dataset ?? {};
    if (marks.picture && counting === "true") marks.isCounting = true;
    if (marks.isCounting && parseFloat(halfWidth) <= 0.03) mark("tight");
    if (marks.isCounting && verdicts.includes("kept")) mark("tick");
    if (marks.isCounting && counting === "false") mark("ended");
    if (shown() && shown() !== before) mark("picture");
    if (document.querySelector(".errorbar")) mark("points");
    requestAnimationFrame(look);
  })();
}"""


class Version:
    """A checkout, with caches of its own."""

    def __init__(self, folder, caches):
        self.env = {"PYTHONPATH": str(folder), "NUMBA_CACHE_DIR": str(caches)}

    @contextmanager
    def visited(self, browser, path=SCENE):
        """A new server, a new visitor who has its first picture, and the seconds that took."""
        with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
            context.set_default_timeout(300_000)
            page, started = context.new_page(), time.perf_counter()
            with running_server(env=self.env) as server:
                page.goto(server.url + path)
                page.evaluate(WATCH, [PICTURE, COUNT])
                page.wait_for_selector(".rh-player canvas:visible")
                yield page, time.perf_counter() - started


def timed(page, act, mark):
    page.evaluate(WATCH, [PICTURE, COUNT])
    act()
    page.wait_for_function(f"() => marks.{mark}", polling=200)
    return page.evaluate("marks")


def start(version, browser):
    seconds = []
    for _ in range(3):
        with version.visited(browser, "/") as (_, waited):
            seconds.append(waited)
    return {"The command to the first picture, s": statistics.median(seconds)}


def setting(version, browser):
    with version.visited(browser) as (page, _):
        page.wait_for_timeout(6000)
        marks = []
        for label, text in CHANGES:
            box = page.get_by_role("spinbutton", name=label)
            box.fill(text)
            marks.append(timed(page, partial(box.press, "Enter"), "tight"))
            page.wait_for_timeout(1000)
    return {
        "A new d, τ or ε, to its picture, s": statistics.median(each["picture"] for each in marks),
        "The same, to agreement within ±0.03, s": statistics.median(e["tight"] for e in marks),
    }


def counts(version, browser):
    """The default is timed from the command, and the others from a change away from it."""
    figures = {}
    for name, change in {"The default": None, **COUNTED}.items():
        with version.visited(browser) as (page, waited):
            if change:
                page.wait_for_timeout(6000)
                box = page.get_by_role("spinbutton", name=change[0])
                box.fill(change[1])
                page.evaluate(WATCH, [PICTURE, COUNT])
                box.press("Enter")
            offset = 0 if change else waited - page.evaluate("performance.now() / 1000")
            is_late = f"performance.now() - marks.start > {1000 * LONGEST_SECONDS}"
            page.wait_for_function(
                f"() => (marks.tight && marks.tick) || marks.ended || {is_late}", polling=200
            )
            marks = page.evaluate("marks")
        for mark, words in (("tight", "±3 points"), ("tick", "a ✓ on either figure")):
            figures[f"{name}, to {words}, s"] = offset + marks.get(mark, math.inf)
    return figures


def pages(version, browser):
    figures = {}
    for name in ("Compare", "Trade-offs"):
        with version.visited(browser) as (page, _):
            page.wait_for_timeout(6000)
            if (menu := page.get_by_role("button", name="Experiments")).count():
                menu.first.click()
            link = page.get_by_role("link", name=name).or_(page.get_by_role("menuitem", name=name))
            marks = timed(page, link.first.click, "points")
        figures[f"{name}, to its first points, s"] = marks["points"]
    return figures


ROWS = {
    "start": start,
    "setting": setting,
    "counts": counts,
    "pages": pages,
    "30": lambda version, _: classroom.measure(version.env, visitors=30),
    "100": lambda version, _: classroom.measure(version.env, visitors=100, changes=2),
}


def checkout(name, folder):
    if Path(name).is_dir():
        return Path(name).resolve()
    folder.mkdir()
    archive = subprocess.run(["git", "archive", name], cwd=HERE, check=True, capture_output=True)
    subprocess.run(["tar", "x"], cwd=folder, input=archive.stdout, check=True)
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", help=", ".join(ROWS))
    parser.add_argument("--against", default=RELEASE, help="A commit, or a checkout's folder.")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - ROWS.keys():
        parser.error(f"No such row: {', '.join(unknown)}.")
    table = []
    with tempfile.TemporaryDirectory() as temporary, chromium() as browser:
        caches = Path(os.environ.get("NUMBA_CACHE_DIR", temporary))
        earlier = checkout(arguments.against, Path(temporary) / "checkout")
        versions = Version(earlier, caches / "earlier"), Version(HERE, caches / "now")
        for version in versions:
            with version.visited(browser):
                pass  # The very first start compiles.
        for row in arguments.rows or ROWS:
            then, now = (ROWS[row](version, browser) for version in versions)
            for name, before in then.items():
                ratio = f"{now[name] / before:.2f}" if 0 < before < math.inf else ""
                table.append([name, f"{before:.3g}", f"{now[name]:.3g}", ratio])
                print(*table[-1], file=sys.stderr)
    print_table(["", arguments.against, "now", "ratio"], table)


if __name__ == "__main__":
    main()
