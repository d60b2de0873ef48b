import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.actions import go_to

REPLICABLE = ("net", "svm", "boost-box")
# Notes whether the finished row of the SVM ever loses its bar.
WATCH_THE_ROW = """new MutationObserver(() => {
  window.wasBlank ||= !document.querySelector('[data-learner="svm"] [data-verdict]');
}).observe(document.body, { childList: true, subtree: true })"""


def row(page, learner):
    return page.locator(f'tr[data-learner="{learner}"]')


def bar(page):
    return page.locator(".rh-progress")


def test_after_stop_the_learners_that_never_began_say_so(open_app):
    page = open_app("/compare?budget=10000000&d=1000&tau=0.05&data-seed=72")
    expect(row(page, "constant")).to_contain_text("not started")
    bar(page).get_by_role("button", name="Stop").click()
    expect(bar(page)).to_contain_text(re.compile(r"Stopped: \d of 9"))
    bar(page).get_by_role("button", name="Continue").click()
    expect(bar(page).get_by_role("progressbar")).to_be_visible()


def test_the_table_and_the_headline_hold_the_counts(open_app):
    page = open_app(f"/compare?learners={','.join(REPLICABLE)},plain-sgd,constant")
    expect(bar(page)).to_contain_text("Finished: 5 of 5")
    with page.expect_download() as started:
        page.get_by_role("button", name="Save compare-samples as CSV").click()
    sizes = pd.read_csv(started.value.path()).groupby(["verdict", "learner"])["samples_per_run"]
    kept, missed = sizes.min()["kept"], sizes.max()["missed"]
    assert set(kept.index) == set(REPLICABLE)
    for learner, samples in kept.items():
        cells = row(page, learner).locator("td").all_inner_texts()
        assert cells[:2] == [f"{missed[learner]:,}", f"{samples:,}"]
        assert re.fullmatch(r"[\d.]+ m?s", cells[-1])
    expect(page.locator("#samples .rh-answer")).to_contain_text(
        f"{kept['svm']:,} samples are enough for this paper's algorithm. Earlier work still fails "
        f"with {missed['boost-box']:,}"
    )
    expect(row(page, "net")).to_contain_text("time exponential in 1/τ²")
    expect(row(page, "plain-sgd")).to_contain_text("more than 100,000")
    expect(row(page, "constant")).to_contain_text("missed")
    expect(page.locator("#seconds .rh-answer")).to_contain_text("One run at τ = 0.25")
    expect(page.locator(".rh-bounds tr")).to_have_count(8)
    expect(page.locator("#cells img")).to_have_count(4)


def test_its_choices_outlive_a_reload_and_its_small_problem_stays_on_this_page(open_app):
    page = open_app("/compare?learners=svm,net,constant")
    budget = page.get_by_label("Most samples a lab")
    page.get_by_text("Learners: 3 of 9").click()
    page.get_by_role("checkbox", name="Net search").click()
    page.keyboard.press("Escape")
    budget.select_option(label="1 million")
    expect(page).to_have_url(re.compile(r"\?budget=1000000&learners=svm%2Cconstant$"))
    page.reload()
    expect(page.locator("tr[data-learner]")).to_have_count(2)
    expect(budget).to_have_value("1000000")
    expect(page.get_by_text("at least 80% of the time")).to_be_visible()
    go_to(page, "Trade-offs")
    expect(page.locator("#d")).to_be_visible()
    expect(page.locator('[data-setting="rho"] input').first).to_have_value("0.1")


def test_a_bad_choice_is_named_and_codebook_rounding_leaves_the_finished_rows(open_app):
    page = open_app("/compare?learners=svm&budget=7")
    expect(page.get_by_text("budget is '7'")).to_be_visible()
    expect(bar(page)).to_contain_text("Finished")
    page.evaluate(WATCH_THE_ROW)
    page.get_by_role("button", name="Add codebook rounding").click()
    expect(page.get_by_role("rowheader", name="counted, not proved")).to_be_visible()
    expect(row(page, "svm-codebook").locator("[data-verdict=kept]")).to_be_visible()
    assert page.evaluate("window.wasBlank") is False


def test_a_clicker_steps_through_the_charts_as_they_fill_in(open_app):
    page = open_app("/compare?learners=svm,boost-box&present=on", reduced_motion="reduce")
    expect(page.locator(".rh-caption")).to_contain_text("times as many")
    for stage in ("curves", "seconds", "bounds"):
        page.keyboard.press("PageDown")
        expect(page.locator(".rh-player")).to_have_attribute("data-stage", stage)
    expect(page.get_by_text("Proper", exact=True)).to_be_visible()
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
    expect_no_sideways_scrolling(page)
