"""The static site: its build, its weight, and its pages in Chromium with the CPU slowed four times.

Chromium slows only a page's main thread. So where a row says "one core", the workers' script runs
on that thread, which also takes the second core away.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import chromium, print_table

SLOWDOWN, VISITS = 4, 3

ON_THE_MAIN_THREAD = """window.Worker = class {
    constructor() {
        this.inside = { postMessage: (data) => this.onmessage?.({ data: structuredClone(data) }) };
        new Function("self", JSON.parse(document.getElementById("worker").text))(this.inside);
    }
    postMessage(data) { setTimeout(() => this.inside.onmessage({ data: structuredClone(data) })); }
    terminate() {}
}"""
# The seconds from a press, or else from the start of loading, to the frame after `isDone` holds.
TIMED = """async ([id, isDone]) => {
    const [started, check] = [id ? performance.now() : 0, new Function(`return ${isDone}`)];
    document.getElementById(id)?.click();
    do await new Promise(requestAnimationFrame); while (!check());
    await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
}"""
TRAINED = "document.getElementById('lab').dataset.trainings === '1'"
PRECISE = "document.querySelector('#explore .rh-measured')?.dataset.halfWidth <= 0.03"
SCENE = "document.querySelector('#explore [data-run]')"
PUZZLE = "document.querySelector('#puzzle canvas')"
# The handler and the layout that it causes, for each position of a drag.
DRAG = """async () => {
    const [slider, took] = [document.querySelector("[aria-label='Grid length L']"), []];
    for (let step = 1; step <= 40; step++) {
        await new Promise(requestAnimationFrame);
        const started = performance.now();
        slider.value = step % slider.max;
        slider.dispatchEvent(new Event("input"));
        document.body.offsetHeight;
        took.push(performance.now() - started);
    }
    return took;
}"""


def phone(browser, address, slowdown=SLOWDOWN, *, one_core=False):
    page = browser.new_page(viewport={"width": 390, "height": 844}, bypass_csp=True)
    page.set_default_timeout(300_000)
    if one_core:
        page.add_init_script(ON_THE_MAIN_THREAD)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    page.goto(address, wait_until="commit")
    return page


def seconds_until(browser, address, is_done, button="", **options):
    """The median over fresh visits, so that no code is warm."""
    seconds = []
    for _ in range(VISITS):
        with phone(browser, address, **options) as page:
            if button:
                page.wait_for_load_state()
            seconds.append(page.evaluate(TIMED, [button, is_done]))
    return f"{statistics.median(seconds):.2f} s"


def moving_the_grid_length(browser, index, slowdown):
    with phone(browser, f"{index}?stage=rounding&step=snap", slowdown) as page:
        page.wait_for_selector("#explore [data-run]")
        return f"{statistics.median(page.evaluate(DRAG)):.1f} ms"


def rows(browser, site):
    for name, target in (("index.html", "3 MB"), ("lab.html", "1 MB")):
        yield name, f"{(site / name).stat().st_size / 1e6:.2f} MB", target
    index, lab = ((site / name).as_uri() for name in ("index.html", "lab.html"))
    yield "The puzzle, slowed", seconds_until(browser, index, PUZZLE), "1 s"
    yield "The scene with its count, slowed", seconds_until(browser, index, SCENE), ""
    changed = seconds_until(browser, f"{index}?tau=0.5", SCENE, slowdown=1)
    yield "The scene at τ = 0.5, trained in the browser", changed, ""
    yield "Moving L", moving_the_grid_length(browser, index, 1), "16.7 ms"
    yield "Moving L, slowed", moving_the_grid_length(browser, index, SLOWDOWN), ""
    for name, is_done, button, target in (
        ("Train", TRAINED, "train", "1 s"),
        ("Explore to ±0.03", PRECISE, "to-explore", "5 s"),
    ):
        seconds = seconds_until(browser, lab, is_done, button, one_core=True)
        yield f"{name}, slowed, one core", seconds, target


def main():
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        command = [sys.executable, "-m", "replhalf_core", "lab", "--site", folder]
        subprocess.run(command, check=True, capture_output=True)
        built = ("Building the site", f"{time.perf_counter() - started:.0f} s", "")
        with chromium() as browser:
            print_table(
                ("static site", "measured", "target"), [built, *rows(browser, Path(folder))]
            )


if __name__ == "__main__":
    main()
