"""The Talk page, and the presenting tools in the app."""

import base64
import io
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

from replhalf_core.features.talk.computing.script import parse_talk
from replhalf_core.measurement.settings import Settings
from tests.browser.actions import file, go_to

# With this as its draft, a first visit does not build a template's experiments.
SEED = """if (location.protocol === 'http:' && !localStorage.getItem('replhalf talk'))
    localStorage.setItem('replhalf talk', JSON.stringify({ text: '# First', images: {} }))
if (navigator.storage) navigator.storage.persist = async () => (window.askedToLast = true)
window.sockets = []
window.WebSocket = class extends WebSocket { constructor(...a) { sockets.push(super(...a)) } }"""


@pytest.fixture
def page(open_app):
    page = open_app("/talk", before=lambda page: page.add_init_script(SEED))
    expect(preview(page)).to_contain_text("First")
    return page


def box(page):
    return page.get_by_role("textbox", name="Markdown")


def preview(page):
    return page.frame_locator("iframe").locator("main > .rh-player")


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        file(name, content) | {"mimeType": "image/png"}
    )


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def another_tab(page, path):
    tab = page.context.new_page()
    tab.goto(page.url.rpartition("/")[0] + path)
    return tab


def test_a_talk_is_written_mended_and_outlives_its_tab_with_its_images(page):
    image = io.BytesIO()
    Image.new("RGB", (4, 3), "teal").save(image, "PNG")
    box(page).fill(text := "# First\n---\n# Mine\n![](figures/plot.png)\nA caption\n")
    expect(page.get_by_role("alert")).to_contain_text("Line 4: no image")
    expect(page.get_by_role("button", name="Download talk.html")).to_be_disabled()
    upload(page, "plot.png", b"words")
    expect(page.get_by_text("It does not hold PNG")).to_be_visible()
    upload(page, "plot.png", image.getvalue())
    expect(preview(page)).to_contain_text("A caption")

    box(page).fill(text := text.replace("Mine", "Edited"))
    talk = downloaded(page, "talk.html")
    assert "Edited" in talk
    assert talk.count(base64.b64encode(image.getvalue()).decode()) == 1
    expect(page.get_by_text("Changes not downloaded")).to_be_visible()
    assert downloaded(page, "talk.md") == text
    expect(page.get_by_text("Changes not downloaded")).to_be_hidden()

    assert page.evaluate("askedToLast")

    box(page).fill(text := "![](plot.png)\nTyped last")
    tab = another_tab(page, "/talk")
    page.close()
    expect(box(tab)).to_have_value(text)
    expect(tab.get_by_text("Changes not downloaded")).to_be_visible()
    shown = preview(tab).locator("img")
    expect(shown).to_have_js_property("naturalWidth", 4)
    assert shown.bounding_box()["height"] > preview(tab).bounding_box()["height"] / 2

    box(tab).fill("```replhalf\nshow: count\nbudget: 9000\n```")
    expect(tab.get_by_role("alert")).to_contain_text("Line 3: on this page, budget is at most")


def test_text_and_a_download_that_are_asked_for_offline_arrive_later(page):
    page.context.set_offline(True)
    page.evaluate("sockets.forEach((socket) => socket.close())")
    box(page).fill("# Typed offline")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download talk.html").click()
        page.context.set_offline(False)
    assert "Typed offline" in Path(download.value.path()).read_text(encoding="utf-8")


def test_whatever_replaces_the_text_can_be_undone_after_a_reload(page):
    for name in ("One", "Two"):
        upload(page, f"{name}.md", f"# {name}".encode())
    for minutes in (50, 10):
        page.get_by_role("button", name=f"{minutes} min").click()
        expect(box(page)).to_have_value(re.compile(f"minutes: {minutes}"))
    page.reload()
    for text in ("# Two", "# One", "# First"):
        page.get_by_role("button", name="Undo").click()
        expect(box(page)).to_have_value(text)
    earlier = page.get_by_role("combobox", name="Earlier versions")
    earlier.select_option(label=earlier.get_by_role("option", name="Two").inner_text())
    expect(box(page)).to_have_value("# Two")


def test_every_tab_adds_the_step_on_screen_to_the_one_draft_once(page):
    for text in ("# One", "# Two"):
        box(page).fill(text)
        expect(preview(page)).to_contain_text(text[2:])
    tab = another_tab(page, "/?d=4&tau=0.5&stage=average&step=close&pair=2")
    expect(tab.locator(".rh-player")).to_have_attribute("data-step-id", "close")
    tab.locator("summary", has_text="Talk").click()
    for answer in ("Added at the end", "already the last slide"):
        tab.get_by_role("button", name="Add to my talk").click()
        expect(tab.get_by_text(answer)).to_be_visible()
    tab.close()
    expect(box(page)).to_have_value(re.compile("^# Two.*steps: close", re.S))

    go_to(page, "Learn")
    expect(box(page)).to_have_count(0)
    page.reload()
    go_to(page, "Talk")
    typed, added = parse_talk(box(page).input_value()).slides
    assert (typed.title, added.show.stages, added.show.steps) == ("Two", ["average"], ["close"])
    assert (added.show.settings, added.show.pair) == (Settings(d=4, tau=0.5), 2)


def test_the_home_page_exports_a_ready_talk_of_its_settings(open_app):
    page = open_app("/?d=4&tau=0.5&data=clouds&batch-size=8&without=rounding&pair=3")
    page.locator("summary", has_text="Talk").click()
    page.get_by_label("With the lesson").uncheck()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download talk.html").click()
        page.keyboard.press("Escape")  # Closing the menu loses no download.
    talk = Path(download.value.path()).read_text(encoding="utf-8")
    assert "Labs A and B are pair 3" in talk
    assert "Without rounding, two labs" in talk


def test_presenter_mode_has_the_tools_and_escape_closes_them_before_it_leaves(open_app):
    page = open_app("/learn?chapter=3&present=on")
    expect(page.locator(".rh-presenter")).to_be_visible()
    for key, opens in (("b", ".rh-blank"), ("l", ".rh-pointer"), ("o", ".rh-tiles")):
        page.keyboard.press(key)
        expect(page.locator(opens)).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator(opens)).to_be_hidden()
    page.keyboard.press("Escape")
    expect(page.locator(".rh-presenter")).to_have_count(0)
    page.keyboard.press("b")
    expect(page.locator(".rh-blank")).to_be_hidden()
