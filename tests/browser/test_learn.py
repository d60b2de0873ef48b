import re

import pytest
from playwright.sync_api import expect

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage
from replhalf_core.player import standalone_html
from replhalf_core.player.deck import Deck


def expect_chapter(page, number):
    expect(page.locator(f".rh-player[data-stage={CHAPTERS[number].id}]")).to_be_visible()
    expect(page.locator(".rh-player")).to_have_count(1)
    if number > 1:
        expect(page).to_have_url(re.compile(rf"[?&]chapter={number}\b"))


def test_a_link_opens_a_chapter_and_a_reader_goes_on_from_there(open_app):
    page = open_app("/learn?chapter=6&embed=true", reduced_motion="reduce")
    expect_chapter(page, 6)
    page.get_by_role("button", name="Skip to chapter 7").click()
    expect_chapter(page, 7)
    expect(page.locator(".rh-caption")).to_contain_text("exactly the same model")
    page.get_by_role("button", name="8 Theorem").click()
    expect_chapter(page, 8)
    page.get_by_role("button", name="Cite the paper").click()
    expect(page.get_by_text("kalavasis2024replicable")).to_be_visible()


def test_a_bad_chapter_is_named_and_the_first_opens_on_a_phone(open_app):
    page = open_app("/learn?chapter=**9**", width=390, height=844)
    expect(page.get_by_text("chapter is '**9**'. Use a whole number from 1 to 8.")).to_be_visible()
    expect_chapter(page, 1)
    main = page.get_by_test_id("stMain").element_handle()
    page.wait_for_function("main => main.scrollWidth <= main.clientWidth", arg=main)


def test_a_clicker_goes_from_one_chapter_into_the_next_on_stage(open_app):
    page = open_app("/learn?chapter=4&present=on", reduced_motion="reduce")
    expect_chapter(page, 4)
    expect(page.locator(".rh-presenter")).to_be_visible()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    steps = int(page.locator(".rh-player").get_attribute("data-steps"))
    for _ in range(steps):
        page.keyboard.press("PageDown")
    expect_chapter(page, 5)
    expect(page.locator(".rh-player")).to_have_attribute("data-step", "0")
    expect(page).to_have_url(re.compile("present=on"))
    page.keyboard.press("PageUp")
    expect_chapter(page, 4)
    expect(page.locator(".rh-player")).to_have_attribute("data-step", str(steps - 1))


def test_back_returns_to_the_chapter_and_a_reload_keeps_the_step_and_the_controls(open_app):
    page = open_app("/learn?chapter=2", reduced_motion="reduce")
    expect_chapter(page, 2)
    player, slider = page.locator(".rh-player"), page.locator("[data-control=truth]")
    for _ in range(3):
        page.keyboard.press("PageDown")
    slider.press("Home")
    expect(page).to_have_url(re.compile("step=4"))
    page.reload()
    expect(player).to_have_attribute("data-step", "3")
    expect(slider).to_have_attribute("aria-valuetext", "0.45")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    page.get_by_role("button", name="4 Batches").click()
    expect_chapter(page, 4)
    page.go_back()
    expect_chapter(page, 2)
    expect(player).to_have_attribute("data-step", "3")
    page.go_forward()
    expect_chapter(page, 4)


def test_a_stored_link_opens_the_step_that_it_named_and_is_rewritten_by_name(open_app):
    page = open_app("/learn?chapter=1&stage=why&step=4", reduced_motion="reduce")
    player = page.locator(".rh-player")
    expect(player).to_have_attribute("data-step-id", "definition")
    expect(page).to_have_url(re.compile("step=definition"))
    page.reload()
    expect(player).to_have_attribute("data-step-id", "definition")


def test_on_a_phone_every_new_caption_is_in_view_with_the_next_button(open_app):
    page = open_app("/learn?chapter=3", width=390, height=844, reduced_motion="reduce")
    player, next_step = page.locator(".rh-player"), page.get_by_role("button", name="Next step")
    expect_chapter(page, 3)
    for step in ("margin", "no-margin", "batches", "hinge"):
        page.get_by_role("button", name="Symbols so far").scroll_into_view_if_needed()
        next_step.click()
        expect(player).to_have_attribute("data-step-id", step)
        expect(page.locator(".rh-caption")).to_be_in_viewport(ratio=1)
        expect(next_step).to_be_in_viewport()


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_every_step_fits_a_projector(browser, tmp_path, width, height):
    deck, path = Deck("Lesson", [chapter_stage(each) for each in CHAPTERS]), tmp_path / "all.html"
    path.write_text(standalone_html(deck, presenter=True), encoding="utf-8")
    with browser.new_page(viewport={"width": width, "height": height}) as page:
        page.goto(path.as_uri())
        overflowing = page.evaluate(
            """player.timeline.stops.flatMap(({step}, index) => {
                player.seek(index, 1);
                const aside = document.querySelector('.rh-aside');
                return aside.scrollHeight > aside.clientHeight + 1 ? [step.caption] : [];
            })"""
        )
    assert overflowing == []
