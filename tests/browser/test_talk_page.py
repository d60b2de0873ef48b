"""The Talk page, and the presenting tools in the app."""

import io
import re
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect


def write(page, text):
    box = page.get_by_role("textbox")
    box.fill(text)
    box.press("Control+Enter")


def preview(page):
    return page.frame_locator("iframe").locator("main > .rh-player")


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download {name}").click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def test_a_talk_is_written_mended_previewed_and_taken_away(open_app, tmp_path):
    image = io.BytesIO()
    Image.new("RGB", (4, 3), "teal").save(image, "PNG")
    (tmp_path / "plot.png").write_bytes(image.getvalue())
    page, text = open_app("/talk"), f"# First\n---\n# Mine\n![]({tmp_path}/plot.png)\n"
    expect(page.get_by_role("textbox")).to_have_value(re.compile("minutes: 5"))
    write(page, text)
    expect(page.get_by_role("alert")).to_contain_text("Line 4: no image")
    expect(page.get_by_role("button", name="Download talk.html")).to_have_count(0)

    page.get_by_role("button", name="Upload").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "plot.png")
    expect(preview(page)).to_contain_text("First")
    page.keyboard.press("Escape")
    write(page, text := text.replace("Mine", "Edited"))
    expect(preview(page)).to_contain_text("Edited")
    expect(preview(page).locator("img")).to_be_visible()
    assert downloaded(page, "talk.md") == text
    assert "Edited" in downloaded(page, "talk.html")

    for minutes in (50, 10):
        page.get_by_role("button", name=f"{minutes} min").first.click()
        expect(page.get_by_role("textbox")).to_have_value(re.compile(f"minutes: {minutes}"))
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_role("textbox")).to_have_value(text)
    page.get_by_role("textbox").fill("# Typed, and not yet sent")
    page.reload()
    expect(preview(page)).to_contain_text("Typed, and not yet sent")

    write(page, "```replhalf\nshow: count\nbudget: 9000\n```")
    expect(page.get_by_role("alert")).to_contain_text("Line 3: on this page, budget is at most")


def hold_back_the_page_s_buttons(page):
    """A slow browser starts `actions.js` seconds after the player. Here it never does."""
    page.add_init_script("""window.Blob = class extends Blob {
      constructor(parts = [], options) {
        const isHeld = `${parts[0]}`.includes("replhalfActions");
        window.heldBack ||= isHeld;
        super(isHeld ? ["await new Promise(() => {});", ...parts] : parts, options);
      }
    }""")


@pytest.mark.parametrize("before", [None, hold_back_the_page_s_buttons])
def test_the_view_on_screen_joins_the_talk(open_app, before):
    page = open_app("/?preset=plane&stage=average&pair=2", before=before)
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "average")
    page.get_by_role("button", name="Talk").click()
    page.get_by_role("button", name="Add to my talk").click()
    expect(page.get_by_text("Added at the end.")).to_be_visible()
    page.get_by_role("link", name="Talk").first.click()
    added = r"show: walkthrough\nstage: average\nd: 2\n(.*\n)*pair: 2\n```\n$"
    expect(page.get_by_role("textbox")).to_have_value(re.compile(added))
    if before:
        page.wait_for_function("window.heldBack")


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
