"""The screen belongs to one run: after a link, a reload, Back, or a change."""

import re

from playwright.sync_api import expect

from replhalf_core import Settings, run_pair
from tests.browser.actions import file, go_to, open_menu, upload
from tests.browser.test_walkthrough import SMALL, expect_run, figures, pictured

__all__ = ["pictured"]

# Minutes of work, so that it cannot end before a slow browser has shown its progress.
HUGE = "/?d=100&tau=0.2&rho=0.05&batches=3000000&batch-size=20"
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def copied_path(page, server):
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()").removeprefix(server.url)


def on_screen(page):
    expect(figures(page)).to_have_attribute("data-counting", "false")
    return {
        "run": page.locator(".rh-player").get_attribute("data-run"),
        "step": page.locator(".rh-player").get_attribute("data-step"),
        "label": page.get_by_role("note").all_inner_texts(),
        "figures": figures(page).inner_text(),
        "caption": page.locator(".rh-caption").inner_text(),
    }


def test_a_link_and_a_reload_restore_a_smaller_run_its_label_its_pair_and_its_step(
    pictured, server
):
    page = pictured(SMALL + "&batches=3&stage=average", **CLIPBOARD)
    page.get_by_text("Details").click()
    page.get_by_role("button", name="Pair 2:").click()
    expect_run(page, "&pair=2")
    page.get_by_role("button", name="Rounding").click()
    page.keyboard.press("PageDown")
    expect(page).to_have_url(re.compile("&step=snap"))
    seen, link = on_screen(page), copied_path(page, server)
    assert "A smaller run" in seen["label"][0]
    assert "L=auto" not in link
    assert on_screen(pictured(link)) == seen
    page.reload()
    assert on_screen(page) == seen


def test_a_link_of_the_release_shows_the_library_s_fingerprints_as_text(pictured):
    page = pictured(SMALL + "&pair=4&stage=verdict&step=2")
    first, second = run_pair(Settings(d=6, tau=0.5, rho=0.2), 4)["fingerprints"]
    expect(page.get_by_text(first)).to_be_hidden()
    open_menu(page, "Details")
    expect(page.get_by_text(first)).to_contain_text(f"A: {first}\nB: {second}")


def test_copy_link_says_that_it_leaves_out_a_grid_moved_by_hand(pictured):
    page = pictured(SMALL + "&stage=rounding&step=snap", **CLIPBOARD)
    page.get_by_role("application", name="The grid").press("ArrowRight")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied, without the grid")).to_be_visible()


def test_the_full_plan_is_in_the_link_shows_no_smaller_run_and_stops_on_a_change(pictured, server):
    page = pictured(HUGE, **CLIPBOARD)
    expect(page.get_by_role("note")).to_contain_text(re.compile("A smaller run.*million"))
    expect(figures(page)).to_contain_text("measured on")
    page.get_by_role("button", name="Run the full plan").click()
    expect_run(page, "full=on")
    expect(page.get_by_text("are training on 60 million")).to_be_visible()
    expect(figures(page)).to_have_attribute("data-pairs", "0")
    expect(page).to_have_url(re.compile("&full=on"))

    page.goto(server.url + copied_path(page, server))
    expect(page.get_by_role("note")).to_contain_text("The full plan: 60 million")
    expect(page.get_by_text("are training on 60 million")).to_be_visible()
    page.get_by_role("slider", name="Margin τ").press("End")
    expect_run(page, r"tau=0\.9&")
    expect(page.get_by_role("note")).to_have_count(0)
    expect(page.get_by_text("are training on")).to_have_count(0)
    expect(page).not_to_have_url(re.compile("full=on"))


def test_back_undoes_each_change_and_then_leaves(pictured):
    page = pictured()
    margin = page.get_by_role("spinbutton", name="Margin τ")
    page.get_by_role("slider", name="Margin τ").press("ArrowRight")
    expect_run(page, r"tau=0\.51&")
    expect(figures(page)).to_contain_text("measured on")
    planned = figures(page).get_attribute("data-cell")
    page.get_by_role("slider", name="Grid length L").press("Home")
    expect_run(page, r"&L=0\.01&")
    go_to(page, "Your data")
    expect(page).to_have_url(re.compile(r"/your_data\?d=6&tau=0\.51&"))
    page.go_back()
    expect_run(page, r"&L=0\.01&")
    page.go_back()
    expect(figures(page)).to_have_attribute("data-cell", planned)
    expect(margin).to_have_value("0.51")
    page.go_back()
    expect(margin).to_have_value("0.5")
    expect_run(page, r"tau=0\.5&")
    page.go_back()
    expect(page).to_have_url("about:blank")


def test_a_warning_goes_with_its_data_and_not_with_the_end_of_a_count(pictured):
    page = pictured("/?data=iris&classes=versicolor,virginica&rho=0.05")
    expect(page.get_by_text("so the theorem's guarantee")).to_be_visible()
    # What the page holds at the very moment that the new picture is drawn.
    page.locator(".rh-player").evaluate("""(player) => new MutationObserver(() => {
        if (!player.dataset.run?.includes("data=digits")) return;
        const { counting } = document.querySelector(".rh-measured").dataset;
        window.atPicture ??= [counting, document.body.innerText.includes("guarantee")];
    }).observe(player, { attributes: true })""")
    page.get_by_role("button", name="Handwritten digits").click()
    assert page.wait_for_function("window.atPicture").json_value() == ["true", False]


def test_a_table_lost_to_a_reload_is_not_blamed_on_a_link(open_app):
    notice = open_app("/?data=own&d=3").get_by_role("note")
    expect(notice).to_contain_text("Your table is no longer loaded")
    expect(notice).not_to_contain_text("link")


def test_an_upload_is_shown_on_the_home_page_with_the_rows_that_its_code_reads(open_app):
    page = open_app("/your_data?eps=0.2&rho=0.4")
    rows = "".join(
        f"{n * 37 % 41 / 10},{n % 2 * 30 + n * 11 % 43 / 10},{'ab'[n % 2]}\n" for n in range(40)
    )
    upload(page, "table", file("mine.csv", f"x,y,kind\n{rows}".encode()))
    expect(page).to_have_url(re.compile("data=own"))
    go_to(page, "Walkthrough")
    expect_run(page, "data=own")
    expect(page.get_by_role("note").first).to_contain_text("resample your rows")
    open_menu(page, "Details")
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download rows.csv").click()
    header, *saved_rows = saved.value.path().read_text().splitlines()
    assert (header[:3], header[-6:], len(saved_rows)) == ("x1,", ",label", 40)
