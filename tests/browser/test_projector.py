"""The app's Pocket lab page, which a teacher projects."""

import io

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

PUBLISHED = "https://school.test/maths/lab.html?d=2"


def scanned(page):
    """What a camera reads from the screen."""
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))
    return code.text


def test_the_qr_code_and_the_teachers_own_lab_are_in_the_round_on_screen(open_app):
    page = open_app("/pocket_lab?round=3", color_scheme="dark")
    own_lab = page.get_by_role("link", name="Be a lab here")
    expect(own_lab).to_have_attribute("href", "lab.html?seed=3")
    box = page.get_by_role("textbox", name="The lab's address")
    box.fill(PUBLISHED)
    box.press("Enter")
    expect(own_lab).to_have_attribute("href", f"{PUBLISHED}&seed=3")

    page.get_by_role("button", name="Present").click()
    page.get_by_role("button", name="Next round").click()
    expect(page.locator(".rh-round")).to_have_text("Round 4")
    assert scanned(page) == f"{PUBLISHED}&seed=4"
