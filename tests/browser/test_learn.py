"""The lesson as an article: in a file of its own, and on the Learn page with its slides."""

import re

import pytest
from playwright.sync_api import expect

from replhalf_core.features.lesson.pictures import CHAPTERS, chapter_stage
from replhalf_core.features.lesson.pictures.article import article_html, outline
from replhalf_core.player.deck import Deck
from replhalf_core.player.page import standalone_html

HEIGHTS = "[...document.querySelectorAll('.rh-drawn')].map((figure) => figure.offsetHeight)"


def step(page, id):
    return page.locator(f".rh-step[data-step={id}]")


def expect_whole_article(page):
    expect(page.locator(".rh-deck")).to_have_count(len(outline()))


def expect_slide(page, id):
    expect(page.locator(".rh-presenter")).to_have_attribute("data-step-id", id)


def test_the_words_read_without_a_script_and_every_figure_is_described(browser):
    html = article_html(leave_out={"puzzle", "answer"})
    assert len(html.encode()) < 1_700_000
    with browser.new_page(java_script_enabled=False) as page:
        page.set_content(html)
        parts = [each.get_attribute("id") for each in page.locator(".rh-part").all()]
        assert parts[-4:] == ["theorem", "questions", "bounds", "credits"]
        steps = [id for chapter in CHAPTERS.values() for id in chapter.texts]
        assert page.locator("h3").count() == len(steps) - 2
        assert step(page, "puzzle").count() == 0
        assert all(len(words) > 40 for words in page.locator("figure").all_inner_texts())
        assert "Proper" in step(page, "earlier-work").inner_text()
        for words in ("kalavasis2024replicable", "not the authors' own"):
            assert words in step(page, "credits").inner_text()


def test_on_a_phone_figures_are_drawn_when_near_in_the_space_kept_for_them(open_app):
    page = open_app("/learn?chapter=**10**", width=360, height=740, color_scheme="dark")
    expect(page.get_by_text("chapter is '**10**'. Use a whole number from 1 to 9.")).to_be_visible()
    expect_whole_article(page)
    kept = page.evaluate(HEIGHTS)
    expect(step(page, "puzzle").locator(".rh-player")).to_have_attribute("data-theme", "dark")
    expect(step(page, "edge").locator("canvas")).to_have_count(0)
    step(page, "edge").locator("figure").scroll_into_view_if_needed()
    step(page, "edge").locator("[data-control=truth]").press("Home")
    expect(step(page, "edge").locator(".rh-value").first).to_have_text("100%")
    expect(step(page, "puzzle").locator("canvas")).to_have_count(0)
    assert page.evaluate(HEIGHTS) == kept
    too_wide = """[...document.querySelectorAll('[data-testid=stMain], .rh-bounds, .rh-step')]
        .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.innerText)"""
    assert page.evaluate(too_wide) == []


def test_a_figure_stays_in_view_and_follows_the_step_and_so_do_a_reload_and_present(open_app):
    page = open_app("/learn?chapter=2&embed=true", reduced_motion="reduce")
    expect_whole_article(page)
    figure = page.locator("#mean .rh-beside .rh-player")
    expect(step(page, "concentrate").locator("h3")).to_be_in_viewport()
    for id in ("concentrate", "discretise", "edge"):
        step(page, id).evaluate("step => step.scrollIntoView()")
        expect(figure).to_have_attribute("data-step-id", id)
        expect(figure).to_be_in_viewport(ratio=0.95)
    expect(page).to_have_url(re.compile("step=edge"))
    page.reload()
    expect_whole_article(page)
    expect(figure).to_have_attribute("data-step-id", "edge")
    page.get_by_role("button", name="Present").click()
    expect_slide(page, "edge")
    page.keyboard.press("PageDown")
    page.keyboard.press("Escape")
    expect(step(page, "shift").locator("h3")).to_be_in_viewport()
    page.get_by_role("button", name="Credits").click()
    expect(page.get_by_text("kalavasis2024replicable")).to_be_in_viewport()
    page.go_back()
    expect(step(page, "shift").locator("h3")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "id"),
    [("chapter=1&stage=why&step=4", "definition"), ("chapter=8&stage=theorem&step=9", "credits")],
)
def test_a_stored_link_opens_the_step_that_it_named(open_app, query, id):
    page = open_app(f"/learn?{query}", reduced_motion="reduce")
    expect_whole_article(page)
    expect(step(page, id).locator("h3")).to_be_in_viewport()
    page.goto(page.url.partition("?")[0] + f"?{query}&present=on")
    expect_slide(page, id)
    expect(page).to_have_url(re.compile(f"(stage|step)={id}"))


def test_a_clicker_goes_from_one_chapter_into_the_next_on_stage(open_app):
    page = open_app("/learn?chapter=4&present=on", reduced_motion="reduce")
    expect_slide(page, "one-batch")
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    expect(page.locator("#averaging .rh-deck")).to_be_attached()  # Presses are not queued for it.
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect_slide(page, "gap")
    expect(page).to_have_url(re.compile("(?=.*present=on).*chapter=5"))
    for _ in range(2):
        page.keyboard.press("PageUp")
    expect_slide(page, "batches")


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
                const isSqueezed = player.screen.room.height < innerHeight / 2;
                const isCut = [aside, player.root].some(
                    (part) => part.scrollHeight > part.clientHeight + 1);
                return isCut || (isSqueezed && player.screen.room.height) ? [step.caption] : [];
            })"""
        )
    assert overflowing == []
