"""The home page: its layout, its controls and its menus, mostly while a count is running."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from replhalf_core import Settings, measure
from tests.browser.actions import choose, open_menu, type_in

AXE = Path(__file__).resolve().parents[2] / "node_modules/axe-core/axe.min.js"
SMALL = "/?d=6&tau=0.5&rho=0.2"
SLIDERS = ("Dimensions d", "Margin τ", "allowed ε", "allowed ρ", "Grid length L")


@pytest.fixture
def pictured(open_app):
    """Open the home page, and wait for its picture but not for its count."""

    def open_and_wait(path=SMALL, **options):
        page = open_app(path, reduced_motion="reduce", **options)
        expect(page.locator(".rh-player[data-run]")).to_be_visible()
        return page

    return open_and_wait


def figures(page):
    return page.get_by_role("status", name="Agreement")


def expect_run(page, pattern):
    expect(page.locator(".rh-player")).to_have_attribute("data-run", re.compile(pattern))


def expect_one_screen(page):
    for name in SLIDERS:
        expect(page.get_by_role("slider", name=name)).to_be_in_viewport(ratio=1)
    for part in (page.locator("h1"), page.locator(".rh-player"), figures(page)):
        expect(part).to_be_in_viewport(ratio=0.999)
    for name in ("Present", "Copy link"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=0.999)


def test_the_first_screen_is_mostly_picture_and_shows_the_library_s_numbers(pictured):
    page = pictured("/?stage=labs")
    paper = page.get_by_role("link", name="Replicable Learning of Large-Margin Halfspaces")
    expect(paper).to_have_attribute("href", "https://arxiv.org/abs/2402.13857")
    expect(page.locator(".rh-player")).to_have_attribute("data-labs", "12")
    expect(figures(page)).to_contain_text("measured on")
    pairs, shown = figures(page).evaluate(
        "(node) => [+node.dataset.pairs, [...node.querySelectorAll('b')].map((b) => b.textContent)]"
    )
    report = measure(pairs=pairs)
    percents = [100 * report[name] for name in ("agreement", "error")]
    assert [float(each.rstrip("%")) for each in shown] == pytest.approx(percents, abs=0.0501)
    expect_one_screen(page)
    picture = page.locator(".rh-picture").bounding_box()
    assert picture["width"] * picture["height"] >= 1280 * 720 / 2
    assert page.title() == "replhalf"


def test_bad_values_in_a_link_get_notices_stay_text_and_leave_one_screen(pictured):
    page = pictured("/?d=4&tau=nan&k=9&rho=<img src=x>**b**&stage=nowhere")
    notices = page.get_by_role("note")
    expect(notices).to_contain_text(
        ["tau is 'nan'", "<img src=x>**b**", 'stage is "nowhere"', "k is 9"]
    )
    expect(notices.locator("img, a, strong")).to_have_count(0)
    expect(page).to_have_url(re.compile(r"\?d=4&k=9"))
    expect_one_screen(page)


def test_a_clicker_steps_through_and_never_moves_a_focused_slider(pictured):
    page = pictured()
    player, slider = page.locator(".rh-player"), page.get_by_role("slider", name="Margin τ")
    slider.focus()
    for _ in range(int(player.get_attribute("data-steps"))):
        page.keyboard.press("PageDown")
    expect(player).to_have_attribute("data-stage", "map")
    page.keyboard.press("PageUp")
    slider.press("ArrowRight")
    expect_run(page, r"tau=0\.51&")
    expect(player).to_have_attribute("data-stage", "verdict")
    expect(page).to_have_url(re.compile("stage=verdict"))


def test_quick_changes_all_arrive_and_a_typed_value_is_kept_or_refused(pictured):
    page = pictured()
    for name in ("Margin τ", "allowed ε", "allowed ρ", "Margin τ"):
        page.get_by_role("slider", name=name).press("ArrowRight")
    expect_run(page, r"tau=0\.52&eps=0\.06&rho=0\.21&")
    box = type_in(page, "Dimensions d", "11")
    expect_run(page, "^d=11&")
    page.keyboard.press("ArrowRight")  # After Enter, the arrows step again.
    expect(page.locator(".rh-player")).to_have_attribute("data-step", "1")
    type_in(page, "Dimensions d", "1")
    expect(page.get_by_role("note")).to_contain_text("Use a whole number from 2")
    expect(box).to_have_value("11")
    expect_run(page, "^d=11&")


def test_l_follows_the_plan_until_it_is_moved_and_then_keeps_the_runs(pictured):
    page = pictured()
    batches = re.search(r"&batches=\d+&", page.locator(".rh-player").get_attribute("data-run"))[0]
    page.get_by_role("slider", name="Grid length L").press("End")
    expect(page.locator(".rh-player")).to_have_attribute("data-step-id", "snap")
    expect_run(page, f"&L=2.0&.*{batches}")
    expect(page.locator('[data-figure="error"]')).to_contain_text(re.compile(r"✗ \d+% of labs"))
    page.get_by_role("button", name="Follow the plan").click()
    expect(page).not_to_have_url(re.compile("L="))
    planned = measure(Settings(d=6, tau=0.5, rho=0.2), pairs=1)["plan"]["L"]
    expect(figures(page)).to_have_attribute("data-cell", re.compile(f"/{planned:g}$"))


def test_a_failed_tile_goes_to_where_its_labs_parted(pictured):
    page = pictured()
    page.get_by_text("Details").click()
    page.get_by_role("button", name="different models").first.press("Enter")
    expect(page.locator(".rh-player")).to_have_attribute("data-step-id", "snap")
    expect(page.locator(".rh-caption")).to_contain_text("between the labs in coordinate")
    expect(figures(page)).to_have_attribute("data-verdicts", "kept kept")


def test_an_undersized_run_is_labelled_and_not_judged(pictured):
    page = pictured(SMALL + "&batches=2")
    expect(page.get_by_role("note")).to_contain_text(re.compile("A smaller run.*predicted"))
    expect(figures(page)).to_contain_text("measured on")
    expect(figures(page)).to_have_attribute("data-verdicts", "")
    page.get_by_role("button", name="Run the full plan").click()
    expect(figures(page)).to_contain_text("✓")
    expect(page.get_by_role("note")).to_have_count(0)


def test_a_switch_leaves_its_step_out_beside_the_whole_algorithm_s_figure(pictured):
    page = pictured(SMALL + "&stage=rounding&step=snap")
    expect(page.get_by_role("switch", name="Projection")).to_have_count(0)
    page.get_by_role("switch", name="Rounding").click()
    expect_run(page, "without=rounding")
    expect(figures(page)).to_contain_text(re.compile(r"^0\.0%.*whole algorithm: [7-9]\d%"))
    expect(page.get_by_role("note")).to_contain_text("theorem no longer applies")
    expect(page.locator(".rh-caption")).to_contain_text("Without rounding")
    page.get_by_role("switch", name="Rounding").click()
    expect(page.locator(".rh-caption")).to_contain_text("Each lab rounds")


def test_an_assumption_can_be_broken_and_escape_then_closes_its_menu(pictured):
    page = pictured(SMALL + "&stage=verdict")
    open_menu(page, "Break an assumption")
    drift = page.get_by_role("slider", name="Drift")
    drift.click()
    expect(page.get_by_role("note")).to_contain_text("tells two populations apart")
    page.keyboard.press("Escape")
    expect(drift).to_be_hidden()


def test_a_lucky_fixed_grid_offers_the_turn_that_defeats_it(pictured):
    page = pictured(SMALL + "&without=randomness&stage=rounding&step=snap")
    page.get_by_role("button", name="Turn the problem onto an edge").click()
    expect_run(page, "without=randomness.*turn=[0-9]")
    expect(page.locator(".rh-caption")).to_contain_text("between the labs")

    # The edge has room on the slider, and the picture follows before it is let go.
    edge = float(page.get_by_role("spinbutton", name="Turn the problem").input_value())
    slider, address = page.get_by_role("slider", name="Turn the problem"), page.url
    box, (at, last) = slider.bounding_box(), slider.evaluate("(node) => [+node.value, +node.max]")
    x, y = box["x"] + 8 + (box["width"] - 16) * at / last, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 10, y, steps=3)
    turn = float(slider.get_attribute("aria-valuetext"))
    assert 0 < turn - edge < 0.3
    expect_run(page, f"turn={turn}&")
    assert page.url == address
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"turn={turn}&"))


def test_a_refused_change_says_why_and_keeps_the_pair(pictured):
    page = pictured(SMALL + "&without=projection&pair=3&stage=projection")
    open_menu(page, "More settings")
    choose(page, "Rounding", "Codebook")
    expect(page.get_by_role("note").first).to_contain_text("cannot run without projection")
    expect(page.get_by_role("combobox", name="Rounding")).to_have_value("alon-klartag")
    expect_run(page, "rounding=alon-klartag.*pair=3")
    expect(page).to_have_url(re.compile("without=projection&pair=3"))


def test_the_digits_preset_fixes_d_and_tau_and_leaves_one_slider_for_rho(pictured):
    page = pictured("/?stage=labs")
    open_menu(page, "More settings")
    choose(page, "Preset", "Handwritten digits")
    expect_run(page, "data=digits")
    expect(page.get_by_role("spinbutton", name="Dimensions d")).to_have_value("65")
    expect(page.get_by_role("slider", name="Dimensions d")).to_be_disabled()
    expect(page.get_by_role("slider", name="ρ")).to_have_count(1)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_present_and_leave_during_a_count_show_one_layout_at_a_time(pictured, width, height):
    page = pictured("/?d=200&stage=average", width=width, height=height)
    page.get_by_role("button", name="Present", exact=True).click()
    expect(page.locator(".rh-pages")).to_be_hidden()
    expect(page.locator("h1")).to_be_hidden()
    page.wait_for_function(f"document.querySelector('.rh-player').offsetHeight > {0.88 * height}")
    expect(page.locator(".rh-player")).to_be_in_viewport(ratio=0.999)
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Leave")).to_have_count(0)
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "average")
    expect_one_screen(page)


def test_embed_mode_survives_the_url_being_rewritten(pictured):
    page = pictured(SMALL + "&embed=true")
    page.get_by_role("slider", name="Margin τ").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"tau=0\.51.*embed=true"))


def test_the_scene_follows_a_switch_to_dark(pictured):
    page = pictured()
    page.emulate_media(color_scheme="dark")
    expect(page.locator(".rh-player")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_s_first_screen_has_the_picture_l_and_the_agreement(
    pictured, scheme, expect_no_sideways_scrolling
):
    page = pictured(width=390, height=844, color_scheme=scheme)
    expect(figures(page)).to_contain_text("measured on")
    expect_no_sideways_scrolling(page)
    slider = page.get_by_role("slider", name="Grid length L")
    for part in (page.locator(".rh-picture"), figures(page), slider):
        box = part.bounding_box()
        assert 0 < box["y"] < page.locator(".rh-bar").bounding_box()["y"] - box["height"] < 844
    open_menu(page, "More settings")
    sheet = page.get_by_role("group", name="More settings").bounding_box()
    assert (sheet["width"] > 350, sheet["height"] > 400) == (True, True)
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run('.rh-pages, .rh-home')")
    serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
    assert [(v["id"], node["html"]) for v in serious for node in v["nodes"]] == []
