"""The pocket lab on a slow phone: Chromium with its CPU slowed four times.

Chromium slows only a page's main thread, so here the workers' script runs on that thread. That also
takes the second core away, and leaves out a worker's start, which the last rows include.
In those, only the page is slowed.
"""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.harness import chromium, print_table
from replhalf_core.features.pocket_lab.computing.plans import plan_table
from replhalf_core.features.pocket_lab.pictures.page import lab_html

SLOWDOWN, VISITS = 4, 3

ON_THE_MAIN_THREAD = """window.Worker = class {
    constructor() {
        this.inside = { postMessage: (data) => this.onmessage?.({ data: structuredClone(data) }) };
        new Function("self", document.getElementById("worker").textContent)(this.inside);
    }
    postMessage(data) { setTimeout(() => this.inside.onmessage({ data: structuredClone(data) })); }
    terminate() {}
}"""
# From a press to the frame after the one in which `isDone` holds.
TIMED = """async ([id, isDone]) => {
    const [started, check] = [performance.now(), new Function(`return ${isDone}`)];
    document.getElementById(id).click();
    do await new Promise(requestAnimationFrame); while (!check());
    await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
}"""
TRAINED = "document.getElementById('lab').dataset.trainings === '1'"
PRECISE = "document.querySelector('.rh-measured')?.dataset.halfWidth <= 0.03"
SCENE = "document.querySelector('.rh-measured')"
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


def phone(browser, path, *, real_workers=False):
    page = browser.new_page(viewport={"width": 390, "height": 844}, bypass_csp=True)
    page.set_default_timeout(300_000)
    if not real_workers:
        page.add_init_script(ON_THE_MAIN_THREAD)
    page.goto(path.as_uri())
    return page


def slow_down(page, rate):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": rate})


def first_press(browser, path, button, is_done, **options):
    """The median over fresh visits, so that no code is warm."""
    seconds = []
    for _ in range(VISITS):
        with phone(browser, path, **options) as page:
            slow_down(page, SLOWDOWN)
            seconds.append(page.evaluate(TIMED, [button, is_done]))
    return f"{statistics.median(seconds):.2f} s"


def moving_the_grid_length(browser, path, slowdown):
    with phone(browser, path, real_workers=True) as page:
        page.click("#to-explore")
        page.wait_for_selector('.rh-measured[data-pairs="60"]')
        slow_down(page, slowdown)
        return f"{statistics.median(page.evaluate(DRAG)):.1f} ms"


def rows(browser, path):
    yield "Its size", f"{path.stat().st_size / 1e6:.2f} MB", "1 MB"
    yield "Train, slowed", first_press(browser, path, "train", TRAINED), "1 s"
    yield "Explore's scene, slowed", first_press(browser, path, "to-explore", SCENE), ""
    yield "Explore to ±0.03, slowed", first_press(browser, path, "to-explore", PRECISE), "5 s"
    yield "Moving L, 60 pairs", moving_the_grid_length(browser, path, 1), "16.7 ms"
    yield "Moving L, 60 pairs, slowed", moving_the_grid_length(browser, path, SLOWDOWN), ""
    for name, button, is_done in (("Train", "train", TRAINED), ("Explore", "to-explore", PRECISE)):
        seconds = first_press(browser, path, button, is_done, real_workers=True)
        yield f"{name}, in real workers", seconds, ""


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path, started = Path(folder, "lab.html"), time.perf_counter()
        path.write_text(lab_html(plan_table()), encoding="utf-8")
        built = ("Building the file", f"{time.perf_counter() - started:.0f} s", "")
        print_table(("pocket lab", "measured", "target"), [built, *rows(browser, path)])


if __name__ == "__main__":
    main()
