"""The player by itself, opened from disk."""

import io
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from replhalf_core.player import encode_deck, standalone_html
from replhalf_core.player.deck import Axis, Control, Deck, Frame, Panel, Readout, Stage, Step
from replhalf_core.player.marks import Points, Text
from replhalf_core.player.palette import PALETTE
from tests.javascript import exports_script

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = '</script><img src=x onerror="window.broken=1"><b>&amp;\x01'
UNIT = (0, 1)


def dot_at(x, words="dot", seconds=0.2, **step):
    marks = [Points("dot", [x, 0.5], role="run1", legend=words), Text("words", [0.5, 0.9], words)]
    left = Panel("left", marks, UNIT, UNIT, title=words, x_axis=Axis(words))
    frame = Frame([left, Panel("right", [], UNIT, UNIT)], seconds)
    return Step(f"{words} at {x}", [frame], **step)


def deck_with(last=0.8):
    space = Panel("space", [Points("dot", [0.9, 0.5])], UNIT, UNIT)
    places = Control("place", "Place", ["left", "right"])
    words = {"prose": [HOSTILE], "figures": [Readout(HOSTILE, HOSTILE, HOSTILE)]}
    variants = {(i,): [dot_at(x), dot_at(0.5, controls=())] for i, x in enumerate((0.1, 0.9))}
    return Deck(
        HOSTILE,
        [
            Stage("move", "Move", [dot_at(0.2), dot_at(last)]),
            Stage("vary", "Vary", controls=[places], variants=variants),
            Stage("space", "Space", [Step("A space", [Frame([space], 0.2)])]),
            Stage("slow", "Slow", [dot_at(0.3, seconds=1e5)]),
            Stage("text", HOSTILE, [dot_at(0.5, HOSTILE, **words)]),
        ],
    )


@pytest.fixture
def open_deck(browser, tmp_path):
    path = tmp_path / "deck.html"
    pages, trouble = [], []

    def opened(query="", width=900, deck=None, **options):
        path.write_text(standalone_html(deck or deck_with()), encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 600}, **options)
        pages.append(page)
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on(
            "request",
            lambda request: request.is_navigation_request() or trouble.append(request.url),
        )
        page.goto(path.as_uri() + query)
        return page

    yield opened
    for page in pages:
        page.close()
    assert trouble == []


def rests_at(page, step):
    page.wait_for_selector(f'.rh-player[data-step="{step}"][data-moving="false"]')


def dot_x(page):
    return page.evaluate("player.screen.picture.panels[0].marks[0].at[0]")


def test_keys_step_both_ways_and_the_address_follows(open_deck):
    page = open_deck()
    for key, step in (("PageUp", 0), ("PageDown", 1), ("ArrowRight", 2), ("ArrowLeft", 1)):
        page.keyboard.press(key)
        rests_at(page, step)
    expect(page.locator("[aria-live=polite]")).to_have_text("dot at 0.8")
    page.get_by_role("button", name="Space").click()
    rests_at(page, 4)
    assert page.url.endswith("?stage=space")
    rests_at(open_deck("?stage=vary"), 2)
    rests_at(open_deck("?stage=nonsense"), 0)


def test_space_plays_on_through_steps_and_pauses(open_deck):
    page = open_deck("?stage=vary")
    page.get_by_role("button", name="Speed and saving").click()
    page.get_by_label("Speed", exact=True).select_option("4")
    page.locator("canvas").click()
    page.keyboard.press("Space")
    page.wait_for_selector('[data-stage="slow"]')
    page.keyboard.press("Space")
    rests_at(page, 5)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_scrubbing_shows_the_picture_between_keyframes(open_deck):
    page = open_deck()
    page.get_by_label("Position").fill("150")
    assert dot_x(page) == pytest.approx(0.5)


@pytest.mark.parametrize(("motion", "at_once"), [("reduce", True), ("no-preference", False)])
def test_reduced_motion_shows_a_step_finished(open_deck, motion, at_once):
    page = open_deck("?stage=space", reduced_motion=motion)
    page.keyboard.press("PageDown")
    assert page.evaluate("player.timeline.progress === 1") == at_once


def test_a_focused_slider_takes_arrows_but_never_the_clicker(open_deck):
    page = open_deck("?stage=vary")
    slider = page.get_by_label("Place")
    slider.press("ArrowRight")
    rests_at(page, 2)
    assert dot_x(page) == 0.9
    slider.press("PageDown")
    rests_at(page, 3)
    expect(slider).to_have_count(0)
    page.keyboard.press("PageUp")
    expect(slider).to_have_value("1")


def test_new_data_keeps_the_step(open_deck):
    page = open_deck("?stage=space")
    before = page.evaluate("player.svg()")
    page.evaluate("sent => player.update(sent, player.options)", encode_deck(deck_with(last=0.6)))
    rests_at(page, 4)
    assert page.evaluate("player.svg()") == before
    page.evaluate("player.seek(1, 1)")
    assert dot_x(page) == 0.6


def saved(page, kind):
    if page.locator(".rh-extras").is_hidden():
        page.get_by_role("button", name="Speed and saving").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Save this picture as {kind}").click()
    assert download.value.suggested_filename.endswith(f".{kind.lower()}")
    return download.value.path().read_bytes()


@pytest.mark.parametrize("theme", PALETTE)
def test_the_svg_is_vector_and_the_png_shows_the_same_dot(open_deck, theme):
    page = open_deck(color_scheme=theme)
    svg = ElementTree.fromstring(saved(page, "SVG"))
    assert svg.find(f".//{SVG}image") is None
    dot = svg.find(f".//{SVG}circle")
    assert dot.get("fill") == PALETTE[theme]["run1"]
    png = Image.open(io.BytesIO(saved(page, "PNG"))).convert("RGB")
    spot = (
        np.array([float(dot.get("cx")), float(dot.get("cy"))]) * png.width / float(svg.get("width"))
    )
    assert "#" + bytes(png.getpixel(tuple(spot.astype(int)))).hex() == dot.get("fill")


def test_text_stays_text(open_deck):
    page = open_deck("?stage=text")
    assert page.locator(".rh-caption").text_content() == f"{HOSTILE} at 0.5"
    assert page.locator(".rh-player :is(img, b)").count() == 0
    assert page.evaluate("window.broken") is None
    svg = ElementTree.fromstring(saved(page, "SVG"))
    assert any("</script><img" in text.text for text in svg.iter(f"{SVG}text"))


def test_panels_stack_on_a_phone_without_sideways_scrolling(open_deck):
    page = open_deck("?stage=text", width=390)
    first, second = page.evaluate("player.screen.picture.panels.map(panel => panel.outer)")
    assert second["top"] >= first["top"] + first["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("theme", PALETTE)
def test_axe_finds_nothing(open_deck, theme):
    page = open_deck(color_scheme=theme)
    page.add_script_tag(content=AXE.read_text(encoding="utf-8"))
    for step in (2, 6):
        page.evaluate(f"player.seek({step}, 1)")
        assert page.evaluate("async () => (await axe.run()).violations") == []


def test_a_reload_keeps_the_step_the_controls_and_the_theme(open_deck):
    page = open_deck("?stage=vary")
    page.get_by_label("Place").press("ArrowRight")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.keyboard.press("PageDown")
    assert page.url.endswith("?stage=vary&step=2")
    page.reload()
    rests_at(page, 3)
    expect(page.locator(".rh-player")).to_have_attribute("data-theme", "dark")
    page.keyboard.press("PageUp")
    rests_at(page, 2)
    assert dot_x(page) == 0.9


@pytest.mark.parametrize(
    ("query", "step"), [("vary&step=99", 3), ("vary&step=x", 2), ("no&step=2", 0)]
)
def test_a_step_that_is_not_there_opens_the_nearest(open_deck, query, step):
    rests_at(open_deck(f"?stage={query}"), step)


def test_presses_made_before_the_player_starts_are_kept(browser):
    press = "<script>dispatchEvent(new KeyboardEvent('keydown', {key: 'PageDown'}))</script>"
    page = browser.new_page()
    page.set_content(standalone_html(deck_with()).replace("<main>", f"{press * 2}<main>"))
    rests_at(page, 2)
    page.close()


def test_on_a_phone_the_forward_button_stays_on_screen_with_the_picture(open_deck):
    page = open_deck(width=390)
    assert page.evaluate("document.documentElement.scrollHeight") > 600
    expect(page.get_by_role("button", name="Next step")).to_be_in_viewport(ratio=1)


def test_a_second_player_follows_the_first_by_its_state(open_deck):
    page = open_deck("?stage=vary")
    page.evaluate("""() => {
        window.copy = player.preview(document.body.appendChild(document.createElement("div")));
        player.root.addEventListener("rh-change", () => copy.restore(player.state()));
    }""")
    page.get_by_label("Place").first.press("ArrowRight")
    page.keyboard.press("PageDown")
    assert page.evaluate("[copy.state().index, copy.state().picked]") == [3, {"place": 1}]


def test_markup_is_a_slide_and_notes_are_never_shown(open_deck):
    slide = Step("", html="<h2>A <math><mi>τ</mi></math></h2>", notes="Only for me")
    page = open_deck(deck=Deck("Talk", [Stage("own", "Own", [slide])]))
    expect(page.locator(".rh-html h2 math")).to_be_visible()
    expect(page.locator(".rh-picture")).to_be_hidden()
    expect(page.locator(".rh-player")).not_to_contain_text("Only for me")


def test_badges_differ_without_their_colours(browser):
    digits = np.random.default_rng(0).bytes(8 * 400).hex()
    prints = [digits[i : i + 16] for i in range(0, len(digits), 16)]
    page = browser.new_page()
    page.add_script_tag(content=exports_script("player/js/badge.js"))
    badges = page.evaluate("(prints) => prints.map(badgeOf)", prints)
    page.close()
    pairs = len(prints) * (len(prints) - 1)

    def alike(*parts):
        counts = Counter(tuple(badge[part] for part in parts) for badge in badges)
        return sum(count * (count - 1) for count in counts.values()) / pairs

    # Twice the chances of 1 in 176 and 1 in 4,096: four standard errors or more at this size.
    assert alike("symbol", "hollow", "corner") < 2 / 176
    assert alike("words") < 2 / 4096
