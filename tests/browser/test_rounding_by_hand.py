"""Chapter 7's cell, which is computed in the browser."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from replhalf_core.features.lesson.pictures import chapter_stage
from replhalf_core.mechanisms.rounding import AlonKlartag
from replhalf_core.mechanisms.streams import shared_randomness
from replhalf_core.player import standalone_html
from replhalf_core.player.deck import Deck
from tests.formulas import corner_probability, exact_agreement
from tests.javascript import exports_script

SEEDED_DRAWS = "let s = 1; Math.random = () => (s = (s * 48271) % 2147483647) / 2147483647;"


@pytest.fixture
def open_chapter(browser, tmp_path):
    path, pages = tmp_path / "chapter.html", []
    path.write_text(
        standalone_html(Deck("7", [chapter_stage(7, steps=["unbiased", "shared-thresholds"])])),
        "utf-8",
    )

    def open_file(**options):
        pages.append(browser.new_page(**{"reduced_motion": "reduce", **options}))
        pages[-1].add_init_script(SEEDED_DRAWS)
        pages[-1].goto(path.as_uri())
        expect(pages[-1].locator("[data-handle=run1]")).to_be_visible()
        return pages[-1]

    yield open_file
    for page in pages:
        page.close()


def figures(page):
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    return [float(text.rstrip("%")) for text in page.locator(".rh-value").all_inner_texts()]


def place(page, run):
    label = page.locator(f"[data-handle={run}]").get_attribute("aria-label")
    return np.array([float(number) for number in re.findall(r"\d\.\d+", label)])


def centre(page, run):
    box = page.locator(f"[data-handle={run}]").bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def test_the_points_move_by_mouse_keys_and_touch(open_chapter):
    page = open_chapter(has_touch=True)
    start = place(page, "run1")
    page.mouse.move(*centre(page, "run1"))
    page.mouse.down()
    page.mouse.move(*centre(page, "run1") + np.array([-60, 0]))
    page.mouse.up()
    figures(page)
    dragged = place(page, "run1")
    assert dragged[0] < start[0]

    page.locator("[data-handle=run1]").press("Shift+ArrowUp")
    figures(page)
    assert place(page, "run1")[1] > dragged[1]

    screen, (x, y) = page.context.new_cdp_session(page), centre(page, "run1")
    for kind, points in (("Start", [(x, y)]), ("Move", [(1, y)]), ("End", [])):
        touches = [{"x": across, "y": down} for across, down in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect(page.locator("[data-handle=run1]")).to_have_attribute("aria-label", re.compile("0.00 a"))


def test_the_count_meets_the_formula_that_is_shown_with_either_kind_of_draw(open_chapter):
    page, draws = open_chapter(reduced_motion="no-preference"), 1000
    expect(page.locator(".rh-figures")).to_contain_text("after 1,000 draws")
    assert figures(page)[0] < 4 * np.sqrt(0.5 / draws)
    page.keyboard.press("PageDown")
    a, b = place(page, "run1"), place(page, "run2")
    for thresholds, chances in (
        ("shared", 1 - abs(a - b)),
        ("each lab's own", a * b + (1 - a) * (1 - b)),
    ):
        page.get_by_role("button", name=thresholds, exact=True).click()
        expect(page.locator(".rh-figures")).to_contain_text("{:.2f} × {:.2f}".format(*chances))
        expect(page.locator(".rh-figures")).to_contain_text("of 1,000 draws")
        counted, predicted = figures(page)
        assert predicted == round(100 * chances.prod())
        assert counted == pytest.approx(predicted, abs=400 * np.sqrt(0.25 / draws))


def test_the_browser_rounds_as_the_core_does(browser):
    xi = shared_randomness(0, draws=200)
    points, others = np.random.default_rng(0).uniform(size=(2, len(xi), 2))
    cases = np.stack([points, others, AlonKlartag(1.0).thresholds(xi, 2)], axis=1)
    source = exports_script("features/lesson/js/thresholds.js")
    chance = "(shared) => chanceAlike(a[0], b[0], shared) * chanceAlike(a[1], b[1], shared)"
    calls = f"[roundByThresholds(a, draw), ...[true, false].map({chance})]"
    with browser.new_page() as page:
        script = f"(cases) => {{ {source} return cases.map(([a, b, draw]) => {calls}); }}"
        vertices, shared, separate = zip(*page.evaluate(script, cases.tolist()), strict=True)
    assert list(vertices) == AlonKlartag(1.0).vertex(xi, points).tolist()
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    for a, b, together, apart in zip(points, others, shared, separate, strict=True):
        assert together == pytest.approx(exact_agreement(a, b, 1))
        chances = [corner_probability(a, c, 1) * corner_probability(b, c, 1) for c in corners]
        assert apart == pytest.approx(sum(chances))
