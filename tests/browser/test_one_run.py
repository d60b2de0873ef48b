"""The screen belongs to one run: after a link, a reload, Back, or a change."""

import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from replhalf_core import Settings, measure, run_pair
from tests.browser.actions import choose

COUNTED = '.rh-board[data-counting="false"]'
SMALL = "/?d=6&tau=0.5&rho=0.2"
# Minutes of work, so that it cannot end before a slow browser has shown its progress.
HUGE = "/?d=100&tau=0.2&rho=0.05&batches=3000000&batch-size=20"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def copied_path(page, server):
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()").removeprefix(server.url)


def on_screen(page):
    expect(page.locator(COUNTED)).to_be_visible()
    return {
        "run": page.locator(".rh-shown").get_attribute("data-run"),
        "step": page.locator(".rh-player").get_attribute("data-step"),
        "label": page.get_by_test_id("stAlert").all_inner_texts(),
        "figures": page.locator(".rh-board").inner_text(),
    }


def test_a_link_and_a_reload_restore_a_smaller_run_its_label_its_pair_and_its_step(counted, server):
    page = counted(SMALL + "&batches=3&stage=average", **CLIPBOARD)
    page.get_by_text("Watch another pair").click()
    page.locator('[data-pair="2"]').click()
    expect(page.locator('[data-pair="2"]')).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("&step="))
    seen, link = on_screen(page), copied_path(page, server)
    assert "A smaller run" in seen["label"][0]
    assert "L=auto" not in link
    assert on_screen(counted(link)) == seen
    page.reload()
    assert on_screen(page) == seen


def test_a_link_draws_the_library_s_fingerprints(counted):
    page = counted(SMALL + "&pair=4&stage=verdict&step=2")
    page.get_by_role("button", name="Speed and saving").click()
    with page.expect_download() as saved:
        page.locator(".rh-player").get_by_role("button", name="SVG").click()
    picture = Path(saved.value.path()).read_text()
    for fingerprint in run_pair(Settings(d=6, tau=0.5, rho=0.2), 4)["fingerprints"]:
        assert fingerprint[:8] in picture


def test_the_full_plan_is_in_the_link_shows_no_smaller_run_and_stops_on_a_change(open_app, server):
    page = open_app(HUGE, reduced_motion="reduce", **CLIPBOARD)
    expect(page.get_by_test_id("stAlert")).to_contain_text(re.compile("A smaller run.*million"))
    expect(page.locator(".rh-pair-tile").first).to_be_attached()
    page.get_by_role("button", name="Run the full plan").click()
    expect(page.get_by_text("are training on 60 million")).to_be_visible()
    expect(page.locator(".rh-board")).to_have_attribute("data-pairs", "0")
    expect(page.locator(".rh-pair-tile")).to_have_count(0)
    expect(page).to_have_url(re.compile("&full=on"))

    page.goto(server.url + copied_path(page, server))
    expect(page.get_by_test_id("stAlert")).to_contain_text("The full plan: 60 million")
    expect(page.get_by_text("are training on 60 million")).to_be_visible()
    page.get_by_role("slider", name="Margin τ").press("End")
    expect(page.locator(COUNTED)).to_be_visible()
    expect(page.get_by_test_id("stAlert")).to_have_count(0)
    expect(page.get_by_text("are training on")).to_have_count(0)
    expect(page).not_to_have_url(re.compile("full=on"))


def test_back_undoes_each_change_and_then_leaves(counted):
    page = counted(SMALL)
    margin = page.get_by_role("spinbutton", name="Margin τ")
    page.get_by_role("slider", name="Margin τ").press("ArrowRight")
    expect(page.locator(".rh-shown")).to_have_attribute("data-run", re.compile(r"tau=0\.51&"))
    page.get_by_role("link", name="Your data").click()
    expect(page).to_have_url(re.compile(r"/your_data\?d=6&tau=0\.51&"))
    page.go_back()
    expect(page.locator(COUNTED)).to_be_visible()
    expect(margin).to_have_value("0.51")
    page.go_back()
    expect(margin).to_have_value("0.5")
    expect(page.locator(".rh-shown")).to_have_attribute("data-run", re.compile(r"tau=0\.5&"))
    expect(page).not_to_have_url(re.compile("returned"))
    spelled = Settings(d=6, tau=0.5, rho=0.2).spelled()
    assert dict(parse_qsl(urlsplit(page.url).query)).items() >= spelled.items()
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_a_warning_goes_with_its_data_before_the_next_count_ends(open_app):
    page = open_app("/?data=iris&classes=versicolor,virginica&rho=0.05", reduced_motion="reduce")
    expect(page.get_by_text("so the theorem's guarantee")).to_be_visible()
    choose(page, "Data", "digits")
    expect(page.locator(".rh-shown")).to_have_attribute("data-run", re.compile("data=digits"))
    expect(page.get_by_text("so the theorem's guarantee")).to_be_hidden()
    expect(page.locator(".rh-board")).to_have_attribute("data-counting", "true")


def test_a_count_does_not_depend_on_what_was_viewed_before(counted):
    page, fresh = counted(SMALL + "&L=0.01"), measure(Settings(d=6, tau=0.5, rho=0.2))
    assert page.locator(COUNTED).get_attribute("data-pairs") != str(fresh["pairs"])
    page.get_by_role("button", name="Follow the suggested L").click()
    expect(page.locator(COUNTED)).to_have_attribute("data-grid", str(fresh["plan"]["L"]))
    expect(page.locator(COUNTED)).to_have_attribute("data-pairs", str(fresh["pairs"]))


def test_a_table_lost_to_a_reload_is_not_blamed_on_a_link(open_app):
    notice = open_app("/?data=own&d=3").get_by_test_id("stAlert")
    expect(notice).to_contain_text("Your table is no longer loaded")
    expect(notice).not_to_contain_text("link")
