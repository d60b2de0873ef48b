"""Present in the app and in talks, and running it again."""

import re

import pytest
from playwright.sync_api import expect

from replhalf_core.features.lesson import hard_questions
from tests.browser.test_talk_presenting import open_notes, projector, talk_file  # noqa: F401

SMALL = "d=4&tau=0.5&batch-size=8"
SHOWN = ".rh-player:visible:has(> .rh-body:visible):not(.rh-copy *)"
SHARE = """(player, parts) => [...player.querySelectorAll(parts)].reduce((sum, part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    const tall = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return sum + ((right - left) * tall) / (innerWidth * innerHeight);
}, 0)"""


def expect_step(page, id):
    expect(page.locator(SHOWN)).to_have_attribute("data-step-id", id)


def expect_large(page, parts="canvas"):
    for width, height in ((1920, 1080), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        player = page.locator(SHOWN).element_handle()
        page.wait_for_function(f"([p, parts]) => ({SHARE})(p, parts) >= 0.75", arg=[player, parts])


def ask(page, number):
    page.keyboard.press("q")
    expect(page.locator(".rh-questions > button").first).to_contain_text(hard_questions()[0])
    page.keyboard.press(str(number))


def test_the_picture_fills_the_screen_and_controls_come_when_asked(open_app):
    page = open_app("/?present=on", reduced_motion="reduce")
    for step in ("puzzle", "answer", "surprise"):
        expect_step(page, step)
        expect_large(page)
        page.keyboard.press("PageDown")
    tab = page.get_by_role("button", name="7 Map")
    slider = page.get_by_role("slider", name="Grid length L")
    expect(page.locator(".rh-holder .rh-count")).to_be_hidden()
    for asking in (page.locator(".rh-holder .rh-bar").hover, slider.focus):
        asking()
        for control in (tab, slider, page.get_by_role("button", name="New seed")):
            control.click(trial=True)
        page.keyboard.press("PageDown")
        expect_large(page)


def test_nothing_covers_the_page_before_the_scene_arrives(open_app):
    page = open_app("/", before=lambda page: page.route("**/walkthrough?*", lambda held: None))
    page.get_by_role("button", name="Present").click()


def test_a_question_opens_over_the_scene_and_escape_goes_back(open_app):
    page = open_app(f"/?{SMALL}&present=on&stage=rounding&step=snap", reduced_motion="reduce")
    page.locator(".rh-surface:visible").last.press("ArrowRight")
    moved, address = page.get_by_text("Moved by hand, not counted"), page.url
    expect(moved).to_be_visible()
    for number, step in ((7, "privacy"), (1, "seed")):
        ask(page, number)
        expect_step(page, step)
    page.keyboard.press("Escape")
    expect(moved).to_be_visible()
    assert page.url == address
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("QThe hard questions")
    for _ in range(2):
        page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Present", exact=True)).to_be_visible()


def test_a_lesson_slide_is_headed_by_its_claim_and_has_the_questions(open_app):
    page = open_app("/learn?chapter=7&stage=by-hand&step=unbiased&present=on")
    expect_step(page, "unbiased")
    expect_large(page, "canvas, .rh-caption, .rh-aside")
    claim, picture = (page.locator(SHOWN).locator(it) for it in (".rh-caption", "canvas"))
    assert claim.bounding_box()["y"] < picture.bounding_box()["y"]
    ask(page, 2)
    expect(claim).to_have_text(hard_questions()[1])
    expect_large(page, "canvas, .rh-caption")
    page.keyboard.press("Escape")
    expect_step(page, "unbiased")


def test_a_talk_shows_its_picture_and_either_window_goes_back_from_a_question(projector):  # noqa: F811
    notes = open_notes(projector)
    for _ in range(4):
        notes.keyboard.press("PageDown")
    expect_step(projector, "snap")
    expect_large(projector, "canvas, .rh-headline, .rh-foot")
    notes.get_by_role("slider", name="Grid length L").first.press("Home")
    before = notes.evaluate("player.state()")
    ask(notes, 2)
    expect_step(projector, "privacy")
    projector.wait_for_function("player.tools.questions.left")
    projector.keyboard.press("Escape")
    expect_step(notes, "snap")
    assert notes.evaluate("player.state()") == projector.evaluate("player.state()") == before


def test_on_a_phone_no_control_covers_the_picture(open_app):
    page = open_app(f"/?{SMALL}&present=on&stage=rounding", width=390, height=664, has_touch=True)
    expect(page.locator(".rh-measured")).to_be_visible()
    picture = page.locator(SHOWN).locator("canvas").bounding_box()
    for control in page.locator(".rh-home :is(.rh-bar, .rh-on-request, .rh-toolbar):visible").all():
        if box := control.bounding_box():
            above, below = picture["y"] - box["height"], picture["y"] + picture["height"]
            assert not above < box["y"] < below


HOSTS = {
    "home": f"/?{SMALL}&stage=rounding&step=snap",
    "home in Present": f"/?{SMALL}&stage=map&present=on",
    "Learn": "/learn?chapter=7&stage=by-hand&step=unbiased&present=on",
    "static": "/lab.html?view=explore&stage=rounding&step=snap",
}


@pytest.mark.parametrize("host", [*HOSTS, "talk", "presenter's window"])
def test_after_any_drag_the_slide_stays_and_the_arrows_step(host, request):
    if host in HOSTS:
        page = request.getfixturevalue("open_app")(HOSTS[host], reduced_motion="reduce")
    else:
        page = request.getfixturevalue("projector")
        page = page if host == "talk" else open_notes(page)
    player = page.locator(SHOWN)
    controls = player.locator(
        ":is([type=range]:not(.rh-scrubber), .rh-handle, .rh-surface):visible"
    )
    there, back = ["ArrowRight", "ArrowLeft"][:: -1 if host == "home in Present" else 1]
    for slide in [None] if host in HOSTS else [2, 3, 4]:
        if slide:
            page.evaluate(f"player.seek({slide}, 1)")
        expect(controls.first).to_be_attached()
        step = player.get_attribute("data-step")
        for control in controls.all():
            expect(page.locator(".rh-home[data-stale]")).to_have_count(0)
            player.locator(".rh-bar").hover()
            control.hover()
            box = control.bounding_box()
            page.mouse.down()
            page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + 0.4 * box["height"], steps=2)
            page.mouse.up()
            expect(player).to_have_attribute("data-step", step)
            page.keyboard.press(there)
            expect(player).not_to_have_attribute("data-step", step)
            page.keyboard.press(back)
            expect(player).to_have_attribute("data-step", step)


def test_the_tally_counts_each_run_once_and_starts_afresh_with_the_problem(open_app):
    page = open_app(f"/?{SMALL}&L=0.03&stage=labs", reduced_motion="reduce")
    tally, agreed = page.locator(".rh-tally"), 0
    for runs, press in enumerate(("New seed", "New data", None), 1):
        expect(tally).to_contain_text(re.compile(rf"All 12 agreed in \d of {runs} run"))
        expect(tally).to_contain_text(re.compile(r"Over many seeds: \d+%"))
        drawn = page.locator(SHOWN).locator("canvas").get_attribute("aria-label")
        agreed += "1 identical model" in drawn
        expect(tally).to_contain_text(f"{agreed} of {runs}")
        if press:
            page.get_by_role("button", name=press).click()
    page.go_back()
    expect(page.locator(SHOWN)).to_have_attribute("data-run", re.compile("data-seed=0"))
    expect(tally).to_contain_text(f"{agreed} of 3 runs")
    page.get_by_role("button", name="Clouds").click()
    expect(page).to_have_url(re.compile("data=clouds"))
    expect(tally).to_contain_text("of 1 run.")
