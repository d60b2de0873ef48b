import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.actions import go_to

REPLICABLE = ("net", "svm", "boost-box")


def row(page, learner):
    return page.locator(f'tr[data-learner="{learner}"]')


def bar(page):
    return page.locator(".st-key-work-bar")


def test_after_stop_the_learners_that_never_began_say_so(open_app):
    page = open_app("/compare?budget=10000000&d=1000&tau=0.05&data-seed=72")
    bar(page).get_by_role("button", name="Stop").click()
    expect(bar(page)).to_contain_text(re.compile(r"Stopped: \d of 9"))
    expect(row(page, "constant")).to_contain_text("not started")
    bar(page).get_by_role("button", name="Continue").click()
    expect(bar(page).get_by_role("progressbar")).to_be_visible()


def test_this_paper_leads_and_the_finished_bar_scrolls_away(open_app):
    page = open_app(f"/compare?learners={','.join(REPLICABLE)},plain-sgd,constant")
    expect(bar(page)).to_contain_text("Finished: 5 of 5")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save compare-samples as CSV").click()
    counts = pd.read_csv(started.value.path())
    kept = counts[counts["verdict"] == "kept"].groupby("learner")["samples_per_run"].min()
    assert set(kept.index) == set(REPLICABLE)
    for learner, samples in kept.items():
        expect(row(page, learner).locator("td").first).to_have_text(f"{samples:,}")
        expect(row(page, learner).locator("td").last).to_have_text(re.compile(r"[\d.]+ m?s"))
    expect(page.locator(".st-key-finding-counts")).to_contain_text(
        f"This paper's algorithm needs {kept['svm']:,} samples where earlier work needs "
        f"{kept['boost-box']:,}"
    )
    expect(row(page, "net")).to_contain_text("time exponential in 1/τ²")
    expect(row(page, "plain-sgd")).to_contain_text("more than 100,000")
    expect(row(page, "constant")).to_contain_text("missed")
    expect(page.locator(".st-key-finding-margins")).to_contain_text("One run at τ = 0.25")
    expect(page.locator("td .katex")).to_have_count(7)
    expect(page.locator(".imagelayer image")).to_have_count(4)
    page.locator(".imagelayer image").last.scroll_into_view_if_needed()
    expect(bar(page)).not_to_be_in_viewport()


def test_the_budget_and_the_learners_outlive_a_setting_a_page_and_a_reload(open_app):
    page = open_app("/compare?learners=svm,net,constant")
    budget = page.get_by_role("combobox", name=re.compile("Budget"))

    def expect_choices(words):
        expect(page.locator("tr[data-learner]")).to_have_count(2)
        expect(row(page, "net")).to_have_count(0)
        expect(budget).to_have_value(words)
        expect(page).to_have_url(re.compile("learners=svm%2Cconstant"))

    page.get_by_role("button", name="Learners: 3 of 9").click()
    page.get_by_test_id("stPopoverBody").get_by_text("Net search").click()
    expect_choices("100,000")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="New samples").click()
    expect(page).to_have_url(re.compile("data-seed=1"))
    expect_choices("100,000")
    budget.click()
    page.get_by_role("option", name="1 million").click()
    expect(page).to_have_url(re.compile("budget=1000000"))
    go_to(page, "Your data")
    expect(page.get_by_text("Would another lab")).to_be_visible()
    go_to(page, "Compare")
    expect_choices("1 million")
    page.reload()
    expect_choices("1 million")


def test_a_bad_choice_is_named_and_codebook_rounding_stands_beside_the_papers(open_app):
    page = open_app("/compare?learners=svm&budget=7")
    expect(page.get_by_text("budget is '7'")).to_be_visible()
    page.get_by_role("button", name="Add codebook rounding").click()
    expect(page.get_by_role("rowheader", name="counted, not proved")).to_be_visible()
    for name in ("svm", "svm-codebook"):
        expect(row(page, name).locator("[data-verdict=kept]")).to_be_visible()
    expect(page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_clicker_steps_through_the_charts_as_they_fill_in(open_app):
    page = open_app("/compare?learners=svm,boost-box&present=on", reduced_motion="reduce")
    caption = page.locator(".rh-caption")
    expect(caption).to_contain_text("times fewer")
    for stage in ("curves", "seconds", "bounds"):
        page.keyboard.press("PageDown")
        expect(page.locator(".rh-player")).to_have_attribute("data-stage", stage)
    page.keyboard.press("Escape")
    expect(row(page, "svm")).to_be_visible()


def test_real_data_on_a_phone_and_a_learner_that_refuses(open_app, expect_no_sideways_scrolling):
    page = open_app(
        "/compare?data=digits&L=1.5&learners=boost-foams,constant", width=390, color_scheme="dark"
    )
    expect(page.get_by_text("your own L, k and sizes are not used")).to_be_visible()
    expect(row(page, "boost-foams")).to_contain_text("did not run")
    expect(page.get_by_text("so it stops at d = 16")).not_to_contain_text("boost-")
    expect(page.get_by_text("drawn with replacement")).to_be_visible()
    expect(page.get_by_text("Formulas, not measurements, at d = 65")).to_be_visible()
    expect_no_sideways_scrolling(page)


def test_in_a_narrow_window_no_chart_covers_the_table_of_bounds(open_app):
    page = open_app("/compare?learners=constant", width=900)
    bounds = page.locator(".st-key-picture-published")
    expect(bounds.locator(".js-plotly-plot")).to_be_visible()
    table, chart = (bounds.locator(each).bounding_box() for each in ("table", ".js-plotly-plot"))
    assert table["y"] + table["height"] <= chart["y"]
