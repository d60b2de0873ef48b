"""The exported talk, opened from disk with no network."""

from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from replhalf_core.data.table import Table
from replhalf_core.features.talk.computing import budget
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.features.talk.pictures.work import build_ready_talk
from replhalf_core.measurement.settings import Settings
from replhalf_core.runtime.workers import no_tick

AXE = Path(__file__).resolve().parents[2] / "node_modules/axe-core/axe.min.js"
SMALL = Settings(d=4, tau=0.5, data="clouds", batch_size=8, L=0.1)
MARKUP = "</script><img src=x onerror=alert(1)>"
OVERFLOW = """() => [document.documentElement, document.querySelector('.rh-aside')].map(
    (node) => [node.scrollWidth - node.clientWidth, node.scrollHeight - node.clientHeight])"""


def written(folder, settings, chapters=None):
    path = folder / "talk.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "_MOST_PAIRS", 4)
        (built,) = build_ready_talk(settings, chapters, 0, tick=no_tick)
        path.write_text(built["page"], encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def whole_talk(tmp_path_factory):
    return written(tmp_path_factory.mktemp("talk"), SMALL)


@pytest.fixture
def open_talk(browser):
    contexts, problems = [], []

    def open_file(path, stage="title", width=1280, height=720, **options):
        options = {"reduced_motion": "reduce", "offline": True, **options}
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page, address = contexts[-1].new_page(), f"{path.as_uri()}?stage={stage}"
        page.on("request", lambda sent: sent.url == address or problems.append(sent.url))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(address)
        return page

    yield open_file
    for context in contexts:
        context.close()
    assert problems == []


def each_step(page):
    """Presses PageDown to the end, and yields each step's stage."""
    player = page.locator(".rh-player")
    for step in range(int(player.get_attribute("data-steps"))):
        expect(player).to_have_attribute("data-step", str(step))
        yield player.get_attribute("data-stage")
        page.keyboard.press("PageDown")


def figures(page):
    shown = page.get_by_role("status", name="Agreement").locator("b")
    return [float(text.rstrip("%")) for text in shown.all_inner_texts()]


@pytest.mark.parametrize(("width", "height", "scheme"), [(1280, 720, "light"), (1024, 768, "dark")])
def test_a_clicker_reaches_the_end_and_every_step_fits(
    whole_talk, open_talk, width, height, scheme
):
    page = open_talk(whole_talk, width=width, height=height, color_scheme=scheme)
    expect(page.locator(".rh-player")).to_have_attribute("data-theme", scheme)
    stages, formulas, prose = [], 0, ""
    for stage in each_step(page):
        stages.append(stage)
        prose += page.locator(".rh-prose").inner_text()
        formulas += page.locator(".rh-formula math").count()
        assert np.max(page.evaluate(OVERFLOW)) <= 1, page.locator(".rh-caption").inner_text()
    assert {"title", "setting", "labs", "rounding", "map", "count", "failure"} <= set(stages)
    assert list(dict.fromkeys(stages))[-2:] == ["theorem", "questions"]
    assert formulas == page.evaluate("player.timeline.stops.filter((it) => it.step.formula).length")
    assert formulas >= 4
    assert page.evaluate("player.timeline.picked") == {}
    assert "arXiv:2402.13857" in prose


def test_a_phone_never_scrolls_sideways(whole_talk, open_talk):
    page = open_talk(whole_talk, width=390, height=844)
    for stage in each_step(page):
        assert max(across for across, _ in page.evaluate(OVERFLOW)) <= 1, stage


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(whole_talk, open_talk, scheme):
    page = open_talk(whole_talk, color_scheme=scheme)
    page.evaluate(AXE.read_text(encoding="utf-8"))
    seen = set()
    for stage in each_step(page):
        # One check for each kind of markup, since most steps differ only in their words.
        tags = page.evaluate(
            "[...document.querySelectorAll(':is(.rh-body, .rh-html) *')].map((n) => n.className)"
        )
        if (kind := frozenset(map(str, tags))) not in seen:
            seen.add(kind)
            found = page.evaluate("axe.run()")["violations"]
            assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == [], stage


def test_the_grid_length_moves_the_count(whole_talk, open_talk):
    page = open_talk(whole_talk, "rounding")
    slider = page.get_by_role("slider", name="Grid length L")
    slider.press("Home")
    fine = figures(page)
    slider.press("End")
    coarse = figures(page)
    assert fine[0] < coarse[0]
    assert fine[1] < coarse[1]


def test_a_persons_names_stay_text_and_the_talk_says_that_it_holds_their_rows(tmp_path, open_talk):
    labels = np.resize([-1, 1], 40)
    features = np.random.default_rng(0).normal(size=(40, 2)) + 6 * labels[:, np.newaxis]
    table = Table(features, labels, (MARKUP, "b"), (MARKUP, "<b>no</b>"), MARKUP)
    page = open_talk(written(tmp_path, Settings(data="own", table=table), chapters=[]))
    expect(page.locator(".rh-html")).to_contain_text(OWN_ROWS_NOTICE)
    for stage in each_step(page):
        assert page.locator("img").count() == 0
        if stage == "setting":
            assert MARKUP in page.locator(".rh-html").inner_text()
