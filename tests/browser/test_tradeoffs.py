import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from replhalf_core.features.tradeoffs.computing.questions import QUESTIONS
from tests.browser.actions import go_to


def section(page, name):
    return page.locator(f".st-key-tradeoff-{name}")


def saved_table(page, name):
    with page.expect_download() as download:
        section(page, name).get_by_role("button", name=re.compile("as CSV")).click()
    return pd.read_csv(download.value.path())


def test_points_stream_in_and_stop_keeps_them(open_app):
    page = open_app("/tradeoffs?tau=0.5&data-seed=72")
    expect(page.locator("h3")).to_have_text([question.title for question in QUESTIONS])
    expect(section(page, "L").locator(".errorbar").first).to_be_attached()
    expect(section(page, "map").locator(".rh-player")).to_be_visible()
    status = page.locator(".st-key-work-bar")
    status.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    assert int(re.search(r"Stopped: (\d+) point", status.inner_text())[1]) > 0
    table = saved_table(page, "L")
    counted = table[table["status"] == "measured"]
    assert len(counted) > 0
    assert counted[["measured_agreement_low", "measured_error"]].notna().all(axis=None)
    expect(section(page, "L").locator(".errorbar")).to_have_count(3 * len(counted))
    with page.expect_download() as download:
        section(page, "L").get_by_role("button", name=re.compile("as SVG")).click()
    picture = Path(download.value.path()).read_text()
    assert "d = 50, τ = 0.5" in picture
    assert "ε = 0.05, ρ = 0.1" in picture
    page.get_by_role("button", name="Continue").click()
    expect(status.get_by_role("button", name="Stop")).to_be_visible()
    section(page, "rho").scroll_into_view_if_needed()
    expect(status).to_be_in_viewport()


def test_stop_ends_the_count_of_the_map_too(open_app):
    # A verdict at this ρ takes hundreds of pairs, so the map is still counting at the click.
    page = open_app("/tradeoffs?d=10&tau=0.5&eps=0.01&rho=0.02&data=clouds&data-seed=73")
    count = section(page, "map").locator("[data-counting]")
    expect(count).to_have_attribute("data-counting", "true")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    expect(count).to_have_attribute("data-counting", "false")
    page.get_by_role("button", name="Continue").click()  # A count that had ended would not go on.
    expect(count).to_have_attribute("data-counting", "true")


def test_a_table_on_a_phone_explains_itself_and_counts_more_when_asked(
    open_app, expect_no_sideways_scrolling
):
    page = open_app("/tradeoffs?data=iris&L=1.5", width=390, color_scheme="dark")
    expect(section(page, "d")).to_contain_text("This table has d = 5")
    expect(section(page, "tau")).to_contain_text("cannot be varied")
    expect(page.get_by_text("your own L, k and sizes are not used")).to_be_visible()
    expect(page.get_by_text("drawn with replacement")).to_be_visible()
    expect(section(page, "rho").locator(".js-plotly-plot")).to_be_attached()
    status = page.locator(".st-key-work-bar")
    expect(status).to_contain_text("Finished")
    expect(page.locator(".js-plotly-plot:visible")).to_have_count(5)
    expect_no_sideways_scrolling(page)
    section(page, "rho").get_by_role("button", name=re.compile(r"Count \d+ costly")).click()
    expect(status).to_contain_text("Counting ρ = ")
    status.get_by_role("button", name="Stop").click()
    expect(status).to_contain_text("Stopped")
    expect(section(page, "rho")).to_be_in_viewport()
    status.get_by_role("button", name="Continue").click()
    expect(status).to_contain_text("Counting ρ = ")
    expect(section(page, "rho")).to_be_in_viewport()


def test_the_charts_are_presented_with_the_codebooks_own_knob(open_app):
    page = open_app("/tradeoffs?d=10&tau=0.6&rounding=codebook&present=on", reduced_motion="reduce")
    expect(page.locator(".rh-caption")).to_contain_text("How many shared directions")
    expect(page.locator(".rh-prose")).to_contain_text("counted, not proved")
    expect(page.locator(".rh-prose")).to_contain_text("Promise missed: N =")
    page.keyboard.press("PageDown")
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "batches")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "batches")


def test_a_setting_with_no_plan_says_why(open_app):
    page = open_app("/tradeoffs?rounding=foams&tau=0.1")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Rounding by foams")
    expect(page.locator(".js-plotly-plot:visible")).to_have_count(0)


def test_the_map_is_drawn_for_the_run_that_the_walkthrough_was_showing(open_app):
    page = open_app("/?d=8&tau=0.5&rho=0.2&pair=0")
    expect(page.locator(".rh-player")).to_be_visible()
    go_to(page, "Trade-offs")
    expect(section(page, "map").locator(".rh-player")).to_be_visible()
