"""A bare address opens on the puzzle, and anything else on the scene."""

import re

import pytest
from playwright.sync_api import expect

from replhalf_core.features.puzzle.pictures import puzzle_record

ONWARD = "How can different data give the identical model?"


def picture(page):
    return page.locator(".rh-opening canvas")


def expect_scene(page):
    expect(page.locator('.rh-holder .rh-player[data-stage="labs"] canvas')).to_be_visible()
    expect(picture(page)).to_be_hidden()


def test_guess_and_go_on_and_back(open_app):
    page, record = open_app("/"), puzzle_record()
    expect(picture(page)).to_have_attribute("aria-label", re.compile(re.escape(record["price"])))
    for name in ("Dimensions d", "Margin τ", "allowed ε", "allowed ρ", "Grid length L"):
        expect(page.get_by_role("slider", name=name)).to_be_in_viewport()
    cheat, other = ("ABCDEFGH"[record["cheat"] - back] for back in (0, 1))
    for guess, words in ((other, "No"), (cheat, "Right")):
        page.get_by_label(f"Ordinary training: accuse lab {guess}").click()
        said = re.compile(f"{words}: it is lab {cheat}")
        expect(picture(page)).to_have_attribute("aria-label", said)
    page.get_by_role("button", name=ONWARD).click()
    expect_scene(page)
    page.go_back()
    expect(picture(page)).to_have_attribute("aria-label", re.compile("Click your suspect"))
    page.keyboard.press("PageDown")
    expect(picture(page)).to_have_attribute("aria-label", re.compile(f"It is lab {cheat}"))
    page.keyboard.press("PageDown")
    expect_scene(page)
    page.reload()
    expect_scene(page)


@pytest.mark.parametrize("path", ["/", "/?tau=0.41"])
def test_a_slider_leads_to_the_scene_even_at_its_default(open_app, path):
    page = open_app(path, reduced_motion="reduce")
    expect(page.locator(".rh-holder .rh-player")).to_be_attached()
    page.get_by_role("slider", name="Margin τ").press("ArrowLeft")
    expect(page).to_have_url(re.compile("stage=labs"))
    expect_scene(page)
