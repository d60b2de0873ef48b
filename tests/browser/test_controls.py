"""Every control shows what the address says, wherever the visitor has been."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose, go_to, open_menu, type_in
from tests.harness import running_server

LINK = "/compare?learners=constant&data=iris&classes=versicolor,setosa&eps=0.2&rho=0.3&seed=7"
#: Its count takes many minutes, so it is running for the whole of a test.
COUNTING = "/compare?learners=svm&budget=10000000&d=200&tau=0.2"
LANDMARKS = {
    "Compare": ".rh-results",
    "Trade-offs": "text=How large should the grid's cells be?",
    "Your data": "text=Would another lab get your model?",
}


def visit(page, name):
    go_to(page, name)
    expect(page.locator(LANDMARKS[name]).first).to_be_visible()


def expect_value(page, label, text):
    expect(page.get_by_role("spinbutton", name=label)).to_have_value(text)


def test_the_controls_keep_their_values_from_page_to_page_and_classes_can_be_picked(open_app):
    page = open_app(LINK)
    for name in ("Trade-offs", "Your data", "Compare"):
        visit(page, name)
        expect_value(page, "Error allowed ε", "0.2")
        expect_value(page, "Disagreement allowed ρ", "0.3")
    expect_value(page, "Dimensions d", "5")
    expect(page.get_by_role("slider", name="Dimensions d")).to_be_disabled()
    open_menu(page, "More settings")
    for name, shown in [("Data", "iris"), ("Class", "versicolor"), ("Against", "setosa")]:
        expect(page.get_by_role("combobox", name=name, exact=True)).to_have_value(shown)
    expect(page.get_by_label("Jitter the rows", exact=True)).to_be_checked()
    for label, option, classes in [
        ("Class", "setosa", "setosa%2Cversicolor"),
        ("Against", "the rest", "setosa"),
    ]:
        choose(page, label, option)
        expect(page).to_have_url(re.compile(f"classes={classes}(&|$)"))


def test_the_values_that_compare_opens_with_stay_behind(open_app):
    page = open_app("/compare?learners=none")
    expect_value(page, "Disagreement allowed ρ", "0.2")
    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    page.reload()
    expect_value(page, "Disagreement allowed ρ", "0.2")
    visit(page, "Your data")
    expect_value(page, "Error allowed ε", "0.06")
    expect_value(page, "Disagreement allowed ρ", "0.1")


def test_the_tabs_lead_to_seven_pages_at_their_old_addresses_in_one_typeface(open_app):
    page = open_app("/your_data")
    assert page.title() == "replhalf"  # Before any script has run.
    for name, path in {
        "Compare": "compare",
        "Trade-offs": "tradeoffs",
        "Talk": "talk",
        "Pocket lab": "pocket_lab",
        "Learn": "learn",
        "Walkthrough": "",
        "Your data": "your_data",
    }.items():
        go_to(page, name)
        expect(page).to_have_url(re.compile(rf"\d/{path}(\?|$)"))
        expect(page.locator('.rh-pages [aria-current="page"]')).to_have_text(name)
        assert page.title() == "replhalf"
    for words in (page.locator(LANDMARKS["Your data"]), page.locator(".rh-toolbar")):
        expect(words).to_have_css("font-family", re.compile("^Helvetica, Arial"))


def test_back_undoes_a_change_and_a_move_to_another_page_one_at_a_time(open_app):
    page = open_app(COUNTING)
    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eps=0\.06"))
    visit(page, "Your data")
    expect(page).to_have_url(re.compile(r"your_data\?.*d=200"))
    for eps in ("0.06", "0.05"):
        page.go_back()
        expect(page.get_by_role("button", name="Stop")).to_be_visible()
        expect_value(page, "Error allowed ε", eps)
        expect(page).to_have_url(re.compile("compare.*learners=svm"))


def test_present_and_leave_show_one_layout_while_a_count_runs(open_app):
    page = open_app(COUNTING)
    page.get_by_role("button", name="Present").click()
    expect(page.locator(".rh-player:visible")).to_have_count(1)
    expect(page.locator(".rh-results")).to_be_hidden()
    page.get_by_role("button", name="Leave").click()
    expect(page.locator(".rh-results")).to_be_visible()
    expect(page.locator(".rh-player:visible")).to_have_count(0)


def test_quick_changes_all_count_any_value_can_be_typed_and_d_is_logarithmic(open_app):
    page = open_app("/compare?learners=none&d=2&tau=0.5")
    for label in ("Dimensions d", "Margin τ", "Error allowed ε", "Disagreement allowed ρ") * 4:
        page.get_by_role("slider", name=label).press("ArrowRight")
    expect(page).to_have_url(re.compile(r"\?d=7&tau=0\.54&eps=0\.09&rho=0\.14"))
    type_in(page, "Dimensions d", "13")
    type_in(page, "Margin τ", "0.555")
    expect(page).to_have_url(re.compile(r"\?d=13&tau=0\.555&"))
    page.get_by_role("slider", name="Dimensions d").press("ArrowRight")
    expect_value(page, "Dimensions d", "15")


def test_an_override_shows_in_its_box_and_goes_with_the_problem_alone(open_app):
    page = open_app("/?d=6&tau=0.6&rho=0.3&k=4&batches=9&pair=2")
    open_menu(page, "More settings")
    box = type_in(page, "Coordinates kept k", "two", "textbox")
    expect(page.get_by_text("k is 'two'. Use a whole number")).to_be_visible()
    expect(box).to_have_value("4")
    type_in(page, "Coordinates kept k", "", "textbox")
    type_in(page, "Shared seed", "5", "textbox")
    expect(page).to_have_url(re.compile(r"rho=0\.3&batches=9&seed=5&pair=2"))
    expect(page.get_by_role("textbox", name="Blocks M")).to_have_count(0)
    choose(page, "Rounding", "Codebook")
    expect(page.get_by_role("textbox", name="Blocks M")).to_be_visible()
    expect(page).not_to_have_url(re.compile("batches|pair"))


def test_a_link_s_values_go_on_top_of_its_preset(open_app):
    page = open_app("/?preset=clothes-paper&batches=100&samples=auto")
    run = re.compile("data=clothes.*&batches=100&batch-size=5&")
    expect(page.locator(".rh-player")).to_have_attribute("data-run", run)


WITH_A_NEW_SETTING = """
import sys
from importlib.machinery import SourceFileLoader

def get_code(loader, name, usual=SourceFileLoader.get_code):
    if name != "replhalf_core.measurement.settings":
        return usual(loader, name)
    row = 'Setting("luck", float, "Luck", "", 0, 9, stops=range(10)),'
    source = loader.get_source(name).replace("_TABLE = (", "_TABLE = (" + row)
    source = source.replace("    d: int = 50", "    luck: float = 0.0\\n    d: int = 50")
    return compile(source, loader.path, "exec")

SourceFileLoader.get_code = get_code
from replhalf_core.cli import main
sys.exit(main())
"""


class TestARowAddedToTheTable:
    @pytest.fixture
    def server(self):
        with running_server([sys.executable, "-c", WITH_A_NEW_SETTING]) as started:
            yield started

    def test_gets_a_control_and_reaches_the_address_the_job_and_the_link(self, open_app):
        page = open_app("/?d=6&tau=0.6&rho=0.3")
        open_menu(page, "More settings")
        page.get_by_role("slider", name="Luck").press("End")
        expect(page).to_have_url(re.compile("luck=9"))
        expect(page.locator(".rh-player")).to_have_attribute("data-run", re.compile("luck=9"))
