import re
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

SMALL = "d=20&tau=0.7&eps=0.1&rho=0.3"


def saved(page, name, kind):
    with page.expect_download() as download:
        page.locator(f"#{name}").get_by_role("button", name=re.compile(f"as {kind}")).click()
    return Path(download.value.path())


def test_it_leads_with_the_dimension_and_stop_keeps_what_was_counted(open_app):
    page = open_app("/tradeoffs?tau=0.6&data-seed=72")
    expect(page.locator("h2").first).to_have_text("Is it really independent of d?")
    expect(page.locator("#d .errorbar").first).to_be_in_viewport()
    expect(page.locator("#map .rh-player")).to_be_attached()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".rh-progress")).to_contain_text("Stopped")
    table = pd.read_csv(saved(page, "d", "CSV"))
    assert table["samples_per_run"].nunique() == table["L"].nunique() == 1
    last = table[table["series"] == "without projection"].iloc[-1]
    expect(page.locator("#d .rh-answer")).to_contain_text(f"to {last['measured_agreement']:.0%}.")
    picture = saved(page, "L", "SVG").read_text()
    assert "d = 50, τ = 0.6" in picture
    assert "ε = 0.05, ρ = 0.1" in picture
    page.get_by_role("button", name="Continue").click()
    page.locator("#rho").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Stop")).to_be_in_viewport()


def test_the_answer_on_the_grid_is_the_maps_and_more_is_counted_when_asked(open_app):
    page = open_app(f"/tradeoffs?{SMALL}#rho")
    expect(page.locator(".rh-progress")).to_contain_text("Finished")
    said = re.search(r"Use L = [\d.]+: labs agree ([\d.]+)%", page.inner_text("#L .rh-answer"))
    on_map = page.locator('#map [data-figure="agreement"] b').inner_text()
    assert abs(float(on_map.rstrip("%")) - float(said[1])) <= 0.5
    expect(page.locator("#rho h2")).to_be_in_viewport()
    markers = page.locator("#rho .errorbar")
    before = markers.count()
    page.locator("#rho").get_by_role("button", name="Count slow plans").click()
    expect(page).to_have_url(re.compile("count=rho"))
    expect(markers.nth(before)).to_be_attached()
    expect(page.locator("#rho h2")).to_be_in_viewport()


def test_a_table_on_a_phone_explains_itself(open_app, expect_no_sideways_scrolling):
    page = open_app("/tradeoffs?data=iris&L=1.5", width=390, color_scheme="dark")
    for name in ("d", "tau"):
        expect(page.locator(f"#{name}")).to_contain_text("cannot be varied")
    expect(page.get_by_text("your own L, k and sizes are not used")).to_be_visible()
    expect(page.get_by_text("drawn with replacement")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(5)
    expect_no_sideways_scrolling(page)


def test_the_charts_are_presented_with_the_codebooks_own_setting(open_app):
    page = open_app(f"/tradeoffs?{SMALL}&rounding=codebook&present=on", reduced_motion="reduce")
    expect(page.locator(".rh-caption")).to_contain_text("Is it really independent of d? From d")
    page.keyboard.press("PageDown")
    expect(page.locator(".rh-caption")).to_contain_text(re.compile(r"are best\? Use N\s="))
    expect(page.locator(".rh-player")).to_have_attribute("data-stage", "codebook-size")


def test_a_setting_with_no_plan_says_why(open_app):
    page = open_app("/tradeoffs?rounding=foams&tau=0.1")
    expect(page.locator(".rh-notices")).to_contain_text("Rounding by foams")
    expect(page.locator(".js-plotly-plot")).to_have_count(0)
