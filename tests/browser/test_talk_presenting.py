"""A speaker's own talk, given from disk with no network."""

import io
import re

import pypdf
import pytest
from playwright.sync_api import expect

from replhalf_core.cli.talk import build_with_progress
from replhalf_core.features.talk.computing import budget
from tests.other_browsers import OTHER_BROWSERS, opened

LONG_LIST = "\n".join(f"{number}. Point {number} of far too many" for number in range(1, 41))
TALK = f"""---
title: A short talk
minutes: 1
theme: light
---
<!-- Say hello. -->
---
# A formula
$$\\frac{{a}}{{b}}$$
{LONG_LIST}
<!-- Explain the fraction. -->
---
Each lab has its $S_i$.
```replhalf
show: count
d: 4
tau: 0.5
batch-size: 8
L-slider: on
```
---
# Drag
```replhalf
show: lesson
chapter: 7
steps: unbiased
```
---
```replhalf
show: walkthrough
d: 4
tau: 0.5
batch-size: 8
stage: rounding
steps: snap
L-slider: on
```
---
# Objections
```replhalf
show: lesson
chapter: 9
steps: seed, privacy
```
"""
STEPS = 7
LIVE = "main > .rh-player"
FITS = """[...document.querySelectorAll('main > .rh-player :is(.rh-html, .rh-text)')].every(
    (node) => node.scrollHeight <= node.clientHeight + 2)"""


@pytest.fixture(scope="module")
def talk_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("talk") / "my talk.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(budget, "_MOST_PAIRS", 8)
        path.write_text(build_with_progress(TALK).page, encoding="utf-8")
    return path


@pytest.fixture
def projector(browser, talk_file):
    errors = []
    with browser.new_context(offline=True, reduced_motion="reduce") as context:
        context.on("weberror", lambda error: errors.append(str(error.error)))
        page = context.new_page()
        page.goto(talk_file.as_uri())
        yield page
    assert errors == []


def open_notes(projector):
    with projector.expect_popup() as popup:
        projector.keyboard.press("n")
    expect(popup.value.locator("body")).to_have_attribute("style", re.compile("--shape"))
    return popup.value


def expect_step(step, *pages):
    for page in pages:
        expect(page.locator(LIVE)).to_have_attribute("data-step", str(step))


def test_the_two_windows_stay_in_step_whichever_takes_the_keys(projector):
    notes = open_notes(projector)
    expect(notes.locator(".rh-notes")).to_have_text("Say hello.")
    expect(notes.locator(".rh-next")).to_contain_text("A formula")
    projector.keyboard.press("PageDown")
    expect(notes.locator(".rh-notes")).to_have_text("Explain the fraction.")
    assert "Explain" not in projector.locator("body").inner_text()

    notes.keyboard.press("PageDown")
    expect_step(2, projector, notes)
    before = projector.locator(".rh-headline").inner_text()
    notes.locator(f"{LIVE} [data-control=L]").press("Home")
    expect(projector.locator(".rh-headline")).not_to_have_text(before)
    expect(projector.locator("[data-control=L]")).to_have_value("0")

    notes.keyboard.press("PageDown")
    expect_step(3, projector, notes)
    handles = "player.live.widget.handles()[0].x"
    start = projector.evaluate(handles)
    notes.locator(f"{LIVE} .rh-handle").first.press("Shift+ArrowLeft")
    projector.wait_for_function(f"{handles} < {start}")


def test_a_reload_of_either_window_keeps_the_step_the_controls_the_theme_and_the_link(projector):
    notes = open_notes(projector)
    for key in ("PageDown", "PageDown", "t"):
        projector.keyboard.press(key)
    projector.locator("[data-control=L]").press("End")
    last = projector.locator("[data-control=L]").input_value()
    expect(notes.locator(f"{LIVE} [data-control=L]")).to_have_value(last)
    for reloaded in (projector, notes):
        reloaded.reload()
        expect_step(2, reloaded)
        expect(reloaded.locator(LIVE)).to_have_attribute("data-theme", "dark")
        expect(reloaded.locator(f"{LIVE} [data-control=L]")).to_have_value(last)
    expect(notes.locator("body")).to_have_attribute("style", re.compile("--shape"))
    notes.keyboard.press("PageUp")
    expect_step(1, projector)
    projector.reload()
    projector.keyboard.press("PageUp")
    expect_step(0, projector, notes)


def test_the_timer_starts_with_the_first_step_and_outlives_a_reload(projector):
    projector.context.clock.set_fixed_time(1000)
    notes = open_notes(projector)
    projector.context.clock.set_fixed_time(1100)
    expect(notes.locator(".rh-timer")).to_contain_text("0:001:00 left")
    notes.keyboard.press("PageDown")
    projector.context.clock.set_fixed_time(1175)
    notes.reload()
    expect(notes.locator(".rh-timer")).to_contain_text("1:150:15 over")


def test_blanking_and_the_pointer_reach_the_projector_but_never_hide_the_notes(projector):
    notes, cover = open_notes(projector), projector.locator(".rh-blank")
    for blank, bring_back in (("b", "."), (".", "Escape"), ("B", "PageDown")):
        notes.keyboard.press(blank)
        expect(cover).to_be_visible()
        expect(notes.locator(".rh-blank")).to_be_hidden()
        expect(notes.locator(".rh-status")).to_contain_text("blank")
        notes.keyboard.press(bring_back)
        expect(cover).to_be_hidden()

    notes.keyboard.press("l")
    box = notes.locator(LIVE).bounding_box()
    notes.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    projector.wait_for_function(
        "Math.abs(parseFloat(document.querySelector('.rh-pointer').style.left) - 320) < 4"
    )
    expect(projector.locator(".rh-pointer")).to_be_visible()


def test_the_overview_jumps_to_a_slide_and_the_list_names_the_keys(projector):
    projector.keyboard.press("o")
    expect(projector.locator(".rh-thumbnail .rh-player")).to_have_count(STEPS)
    expect_step(0, projector)
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        projector.keyboard.press(key)
    expect_step(2, projector)
    expect(projector.get_by_role("dialog")).to_have_count(0)
    projector.keyboard.press("?")
    expect(projector.get_by_role("dialog")).to_contain_text("Presenter’s window")
    projector.keyboard.press("Escape")
    expect(projector.get_by_role("dialog")).to_have_count(0)


def test_the_browsers_own_print_gives_a_page_for_each_step(projector):
    assert len(pypdf.PdfReader(io.BytesIO(projector.pdf(prefer_css_page_size=True))).pages) == STEPS


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1024, 768)])
def test_too_many_words_shrink_to_fit(projector, width, height):
    projector.keyboard.press("PageDown")
    projector.set_viewport_size({"width": width, "height": height})
    projector.wait_for_function(FITS)
    expect(projector.get_by_text("Point 40")).to_be_in_viewport(ratio=1)
    margin, widest = projector.locator(f"{LIVE} ol").evaluate("""(list) => {
        const { paddingLeft, font } = getComputedStyle(list);
        const pen = Object.assign(document.createElement('canvas').getContext('2d'), { font });
        return [parseFloat(paddingLeft), pen.measureText('40. ').width];
    }""")
    assert margin >= widest
    projector.keyboard.press("PageDown")
    expect(projector.locator(f"{LIVE} .rh-html")).to_contain_text("Each lab has")
    assert projector.evaluate("player.html.style.getPropertyValue('--fit')") == ""


def test_the_scene_is_dragged_in_one_window_and_follows_in_the_other(projector):
    notes = open_notes(projector)
    notes.keyboard.press("End")
    expect(notes.locator(".rh-next")).to_contain_text("This is the last slide.")
    for _ in range(2):
        notes.keyboard.press("PageUp")
    expect_step(4, projector, notes)
    expect(projector.locator(".rh-count")).to_have_text(f"5 / {STEPS}")
    expect(notes.locator(".rh-next")).to_contain_text(f"Next: slide 6 of {STEPS}")
    figure = projector.get_by_role("status", name="Agreement")
    before = figure.inner_text()
    notes.evaluate(
        "addEventListener('message', ({ data }) => (window.echo ??= data.replhalf.state))"
    )
    notes.locator(LIVE).get_by_role("slider", name="Grid length L").press("Home")
    expect(figure).not_to_have_text(before, use_inner_text=True)
    assert projector.evaluate("player.state().widget") == notes.evaluate("player.state().widget")
    # A late echo of the drag would undo the speaker's next press.
    projector.evaluate("new Promise(requestAnimationFrame)")
    assert notes.evaluate("window.echo") is None


def test_up_and_down_step_even_from_a_slider(projector):
    for key, step in (("ArrowDown", 1), ("ArrowDown", 2)):
        projector.keyboard.press(key)
        expect_step(step, projector)
    projector.locator(f"{LIVE} input[type=range]").first.press("ArrowUp")
    expect_step(1, projector)


@pytest.mark.parametrize("name", OTHER_BROWSERS)
def test_it_is_given_from_disk_in_other_browsers(name, talk_file):
    has_ink = """(({ data }) => data.some((byte) => byte))(
        player.screen.canvas.getContext('2d').getImageData(0, 0, 900, 500))"""
    with opened(name, talk_file) as page:
        page.wait("window.player")
        page.run("addEventListener('message', ({ data }) => (window.heard = data.replhalf))")
        page.press("PageDown")
        page.wait(f"player.timeline.index === 1 && {FITS}")
        over, under = page.run(
            "return [...document.querySelectorAll('.mfrac .mathnormal')].reverse().map("
            "(letter) => letter.getBoundingClientRect().top)"
        )
        assert over < under
        for step in range(2, STEPS):
            page.press("PageDown")
            page.wait(f"player.timeline.index === {step} && {has_ink}")
        page.press("b")
        page.wait("player.tools.isBlank")
        page.press("n")
        page.wait("window.heard?.greeting === 'again'")
