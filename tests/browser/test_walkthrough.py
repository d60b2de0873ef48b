import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from replhalf_core import Settings, measure
from replhalf_core.features.walkthrough.computing.sizes import other_sizes
from replhalf_core.measurement.experiment import prepare
from tests.browser.actions import choose

AXE = Path(__file__).resolve().parents[2] / "node_modules/axe-core/axe.min.js"
COUNTED = '.rh-board[data-counting="false"]'
SMALL = "/?d=6&tau=0.5&rho=0.2"


def value(page, figure):
    return page.locator(f'[data-figure="{figure}"] .rh-card-value')


def open_tiles(page):
    page.get_by_text("Watch another pair").click()


def expect_one_screen(page):
    for name in ("Dimensions d", "Margin τ", "allowed ε", "allowed ρ", "Grid length L"):
        expect(page.get_by_role("spinbutton", name=name)).to_be_in_viewport(ratio=1)
    for part in ("h1", ".rh-player", '[data-card="agreement"]', ".st-key-control-L"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.999)
    for name in ("Present", "Copy link"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=0.999)
    assert page.locator(".rh-player").bounding_box()["height"] > 440


def test_the_first_screen_says_what_this_is_and_shows_the_library_s_numbers(counted):
    page, report = counted("/"), measure()
    expect(page.locator("h1")).to_contain_text("Replicable")
    paper = page.get_by_role("link", name="Replicable Learning of Large-Margin Halfspaces")
    expect(paper).to_have_attribute("href", "https://arxiv.org/abs/2402.13857")
    expect(value(page, "agreement")).to_have_text(f"{report['agreement']:.1%}")
    expect(value(page, "error")).to_have_text(f"{report['error']:.1%}")
    expect(value(page, "plain")).to_have_text("0 of 6")
    expect_one_screen(page)
    page.get_by_role("link", name="Take the lesson").click()
    expect(page).to_have_url(re.compile("/learn"))


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1366, 768)])
def test_it_is_still_one_screen_under_notices(counted, width, height):
    page = counted(SMALL + "&batches=2&seed=x", width=width, height=height)
    expect(page.get_by_test_id("stAlert")).to_have_count(2)
    expect_one_screen(page)


def test_a_clicker_steps_through_and_never_moves_a_focused_slider(counted):
    page = counted(SMALL)
    player, slider = page.locator(".rh-player"), page.get_by_role("slider", name="Margin τ")
    slider.focus()
    for _ in range(int(player.get_attribute("data-steps"))):
        page.keyboard.press("PageDown")
    expect(player).to_have_attribute("data-stage", "verdict")
    last = int(player.get_attribute("data-step"))
    page.keyboard.press("PageUp")
    expect(player).to_have_attribute("data-step", str(last - 1))
    slider.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"tau=0\.51&"))
    expect(page.locator(COUNTED)).to_be_visible()
    expect(player).to_have_attribute("data-stage", "verdict")
    expect(page).to_have_url(re.compile("stage=verdict"))


def test_l_follows_the_suggestion_until_it_is_moved_and_then_keeps_the_runs(counted):
    page = counted(SMALL)
    board, shown = page.locator(COUNTED), page.locator(".rh-shown")
    batches = re.search(r"&batches=\d+&", shown.get_attribute("data-run"))[0]
    expect(page.locator(".st-key-control-L .rh-band i")).to_be_visible()
    expect(page).to_have_url(re.compile("L=auto"))
    page.get_by_role("slider", name="Grid length L").press("End")
    expect(board).to_have_attribute("data-grid", "2.0")
    expect(shown).to_have_attribute("data-run", re.compile(f"&L=2.0&.*{batches}"))
    expect(page.locator('[data-card="error"] .rh-bad')).to_contain_text("Error under 5% in")
    expect(page.locator('[data-figure="error"]')).not_to_contain_text("✗")
    page.get_by_role("button", name="Follow the suggested L").click()
    expect(page).to_have_url(re.compile("L=auto"))


def test_each_button_moves_its_own_seed(counted):
    page = counted(SMALL)
    page.get_by_role("button", name="New samples").click()
    expect(page).to_have_url(re.compile("&seed=0&data-seed=1"))
    page.get_by_role("button", name="New shared randomness").click()
    expect(page).to_have_url(re.compile("&seed=1&data-seed=1"))


def test_a_failed_tile_goes_to_its_cut_and_keeps_the_focus(counted):
    page = counted(SMALL)
    open_tiles(page)
    pair = page.locator('.rh-pair-tile.rh-bad[aria-pressed="false"]').first.get_attribute(
        "data-pair"
    )
    tile = page.locator(f'[data-pair="{pair}"]')
    tile.press("Enter")
    expect(tile).to_have_attribute("aria-pressed", "true")
    expect(tile).to_be_focused()
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "rounding")
    expect(page.locator(".rh-caption")).to_contain_text("oordinate")


def test_a_touch_whose_click_is_called_a_mouse_s_picks_a_tile(counted):
    page = counted(SMALL)
    open_tiles(page)
    page.locator('[data-pair="3"]').evaluate(
        """tile => {
          const press = { bubbles: true, detail: 1 };
          tile.dispatchEvent(new PointerEvent("pointerdown", { ...press, pointerType: "touch" }));
          tile.dispatchEvent(new PointerEvent("click", { ...press, pointerType: "mouse" }));
        }"""
    )
    expect(page).to_have_url(re.compile("&pair=3"))


def test_run_more_adds_pairs_and_the_chart_saves(counted):
    page = counted(SMALL)
    before = int(page.locator(COUNTED).get_attribute("data-pairs"))
    page.get_by_role("button", name="Details").click()
    page.get_by_role("button", name="Count more pairs").click()
    expect(page.locator(".rh-pair-tile")).to_have_count(before + min(before, 50))
    expect(page.locator(".js-plotly-plot .scatterlayer")).to_be_visible()
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
        with page.expect_download() as saved:
            page.get_by_role("button", name=f"Save agreement as {kind}").click()
        assert Path(saved.value.path()).read_bytes().startswith(start)


def test_bad_values_in_a_link_get_notices_and_stay_text(counted):
    page = counted("/?d=4&tau=nan&k=9&rho=![x](/x.png)**b**&stage=nowhere")
    notices = page.get_by_test_id("stAlert")
    expect(notices).to_contain_text(["tau is 'nan'", "![x](/x.png)**b**", "k is 9"])
    expect(page.get_by_text("stage is 'nowhere'")).to_be_visible()
    expect(notices.locator("img, a, strong")).to_have_count(0)
    expect(page).to_have_url(re.compile(r"d=4&tau=0\.4&"))


def test_an_undersized_run_shows_agreement_climbing_and_is_not_judged(counted):
    page = counted(SMALL + "&batches=2")
    expect(page.get_by_test_id("stAlert")).to_contain_text("A smaller run")
    expect(page.locator('[data-figure="predicted"]')).to_contain_text("predicted")
    others = other_sizes(prepare(Settings(d=6, tau=0.5, rho=0.2, batches=2)))
    assert others
    expect(page.locator(".st-key-curve .errorbar")).to_have_count(1 + len(others))
    expect(page.locator(".st-key-figures .rh-bad")).to_have_count(0)
    page.get_by_role("button", name="Run the full plan").click()
    expect(page.locator('[data-card="agreement"]')).to_contain_text("✓")
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_chart_follows_a_switch_to_dark(counted):
    page = counted(SMALL + "&batches=2")
    page.emulate_media(color_scheme="dark")
    chart = page.locator(".st-key-curve .main-svg").first
    expect(chart).to_have_css("background-color", "rgb(14, 17, 23)")


def test_a_preset_loads_real_data_with_its_d_and_tau_measured(open_app):
    page = open_app(SMALL)
    choose(page, "Preset", "Handwritten digits")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Measured: d = 65")
    expect(page.get_by_role("slider", name="Dimensions d")).to_have_count(0)
    page.get_by_role("button", name="Details").click()
    expect(page.locator(".rh-plan").last).to_contain_text("drawn with replacement")


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_presenter_mode_fills_the_screen_with_no_chrome(counted, width, height):
    page = counted(SMALL + "&present=on", width=width, height=height)
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    for part in (".rh-player", ".rh-board"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator(".rh-player").bounding_box()["height"] > 0.9 * height


def test_a_presenter_changes_a_setting_in_the_drawer_and_leaves_by_escape(counted):
    page = counted(SMALL + "&present=on&stage=average")
    page.get_by_role("button", name="Change settings").click()
    expect(page.get_by_role("dialog").get_by_role("slider")).to_have_count(5)
    page.get_by_role("slider", name="Margin τ").press("ArrowRight")
    expect(page.locator(".rh-settings")).to_contain_text("τ = 0.51")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert "present=on" in page.url
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "average")


def test_embed_mode_survives_the_url_being_rewritten(counted):
    assert "embed=true" in counted(SMALL + "&embed=true").url


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_needs_no_sideways_scrolling_and_axe_finds_nothing_serious(
    counted, scheme, expect_no_sideways_scrolling
):
    page = counted(SMALL, width=390, height=844, color_scheme=scheme)
    expect_no_sideways_scrolling(page)
    open_tiles(page)
    expect(page.locator(".rh-pair-tile").first).to_be_visible()
    parts = ("h1", ".rh-player", ".rh-board", ".rh-pair-tiles")
    tops = [page.locator(part).bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    expect(page.get_by_test_id("stExpandSidebarButton")).to_be_in_viewport()
    page.add_script_tag(path=AXE)
    found = page.evaluate(
        "axe.run('.rh-heading, .rh-player, .rh-board, .rh-pair-tiles, .rh-saves, .rh-button')"
    )
    serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
    assert [(v["id"], node["html"]) for v in serious for node in v["nodes"]] == []
