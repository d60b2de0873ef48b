"""Every control shows the value that is in use, wherever the visitor has been."""

import re
import time

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from replhalf_core.measurement.settings import SETTINGS
from tests.browser.actions import choose, go_to

LINK = "/compare?learners=constant&data=iris&classes=versicolor,setosa&eps=0.2&rho=0.3&seed=7"
#: Its count takes many minutes, so it is running for the whole of a test.
COUNTING = "/compare?learners=svm&budget=10000000&d=200&tau=0.2"
LANDMARKS = {
    "Compare": "How many samples does it take",
    "Trade-offs": "How large should the grid's cells be?",
    "Your data": "Would another lab get your model?",
}


def visit(page, name):
    go_to(page, name)
    expect(page.get_by_test_id("stMain")).to_contain_text(LANDMARKS[name])


def expect_a_count(page):
    expect(page.get_by_role("button", name="Stop")).to_be_visible()


def expect_the_link_s_values(page):
    sidebar = page.get_by_test_id("stSidebar")
    expect(sidebar.get_by_role("slider", name="Error allowed ε")).to_have_value("0.2")
    expect(sidebar.get_by_role("slider", name="Disagreement allowed ρ")).to_have_value("0.3")
    for name, shown in [("Data", "Iris"), ("Class", "versicolor"), ("Against", "setosa")]:
        box = sidebar.get_by_role("combobox", name=name, exact=True)
        expect(box).to_have_value(re.compile(shown))
    expect(sidebar.get_by_label("Jitter the rows", exact=True)).to_be_checked()


def test_the_sidebar_keeps_its_values_from_page_to_page(open_app):
    page = open_app(LINK)
    expect_the_link_s_values(page)
    for name in ("Trade-offs", "Your data", "Compare"):
        visit(page, name)
        if name != "Your data":
            expect_the_link_s_values(page)

    # A change reports every control's value, so a wrong one would now become a setting.
    page.get_by_role("button", name="New samples").click()
    expect(page).to_have_url(re.compile(r"eps=0\.2&rho=0\.3&.*data=iris&.*seed=7&data-seed=1"))


def test_a_changed_value_survives_a_return_to_a_page_that_showed_the_old_one(open_app):
    page = open_app(LINK)
    slider = page.get_by_role("slider", name="Error allowed ε")
    expect(slider).to_have_value("0.2")
    visit(page, "Your data")
    slider.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eps=0\.21&"))
    visit(page, "Compare")
    expect(slider).to_have_value("0.21")


def test_picking_the_other_class_swaps_the_two_and_the_rest_leaves_one(open_app):
    page = open_app(LINK)
    for label, option, classes in [
        ("Class", "setosa", "setosa%2Cversicolor"),
        ("Against", "the rest", "setosa"),
    ]:
        choose(page, label, option)
        expect(page).to_have_url(re.compile(f"&classes={classes}&"))
        expect(page.get_by_role("combobox", name=label, exact=True)).to_have_value(option)


def test_the_five_entries_lead_to_seven_pages_at_their_old_addresses(open_app):
    page = open_app("/your_data")
    bar = page.get_by_test_id("stTopNav")
    expect(bar.get_by_role("link").or_(bar.get_by_role("button"))).to_have_count(5)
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


def test_back_undoes_a_change_and_a_move_to_another_page_one_at_a_time(open_app):
    page = open_app(COUNTING)
    slider = page.get_by_role("slider", name="Error allowed ε")
    expect_a_count(page)
    slider.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eps=0\.06&"))
    visit(page, "Your data")
    expect(page).to_have_url(re.compile(r"your_data\?d=200&"))
    for eps in ("0.06", "0.05"):
        page.go_back()
        expect_a_count(page)
        expect(slider).to_have_value(eps)
        expect(page).to_have_url(re.compile(f"compare.*eps={eps}&.*learners=svm"))


def test_a_table_leaves_no_second_slider_while_a_count_runs(open_app):
    page = open_app(COUNTING)
    expect_a_count(page)
    choose(page, "Data", "digits")
    expect(page.get_by_text("Measured: d = 65")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(2)
    expect(page.get_by_role("slider", name="Disagreement allowed ρ")).to_have_count(1)


def test_present_and_leave_show_one_layout_while_a_count_runs(open_app):
    page = open_app(COUNTING)
    page.get_by_role("button", name="Present").click()
    expect(page.locator(".rh-player")).to_be_visible()
    expect(page.locator(".rh-results")).to_have_count(0)
    page.get_by_role("button", name="Leave").click()
    expect(page.locator(".rh-results")).to_be_visible()
    expect(page.locator(".rh-player")).to_have_count(0)
    expect_a_count(page)


def ends_the_script(message):
    parsed = ForwardMsg.FromString(message)
    return parsed.HasField("script_finished") and parsed.script_finished == (
        ForwardMsg.FINISHED_SUCCESSFULLY
    )


class SlowLine:
    """Holds back what the server says, so that the visitor acts on a page that is out of date."""

    def __init__(self):
        self.held = None

    def attach(self, page):
        self.page = page
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, browser_end):
        def relay(message):
            (browser_end.send if self.held is None else self.held.append)(message)

        self.browser_end = browser_end
        browser_end.connect_to_server().on_message(relay)

    def press_and_hold_until_the_script_ends(self, control, key):
        self.held = self.held or []
        earlier, deadline = len(self.held), time.monotonic() + 120
        control.press(key)
        while not any(ends_the_script(message) for message in self.held[earlier:]):
            assert time.monotonic() < deadline, "The script did not end."
            self.page.wait_for_timeout(50)

    def release(self):
        held, self.held = self.held, None
        for message in held:
            self.browser_end.send(message)


@pytest.mark.parametrize(("second_key", "eps"), [("ArrowRight", 0.07), ("ArrowLeft", 0.05)])
def test_a_second_change_before_the_first_is_answered(open_app, second_key, eps):
    line = SlowLine()
    page = open_app(COUNTING, before=line.attach)
    slider = page.get_by_role("slider", name="Error allowed ε")
    expect_a_count(page)
    line.press_and_hold_until_the_script_ends(slider, "ArrowRight")
    line.press_and_hold_until_the_script_ends(slider, second_key)
    line.release()
    expect(page.get_by_text(f"with error within {eps:.0%}")).to_be_visible()
    expect(page.get_by_role("spinbutton", name="Error allowed ε")).to_have_value(str(eps))
    expect(slider).to_be_focused()


def test_controls_that_the_server_has_replaced_do_not_undo_a_change(open_app):
    line = SlowLine()
    page = open_app(COUNTING, before=line.attach)
    expect_a_count(page)
    # The first change replaces the slider of d. The second reports the old one again.
    for label in ("Dimensions d", "Margin τ"):
        box = page.get_by_role("spinbutton", name=label)
        line.press_and_hold_until_the_script_ends(box, "ArrowUp")
    line.release()
    expect(page).to_have_url(re.compile(r"\?d=201&tau=0\.21&"))


def test_no_change_is_lost_when_several_come_at_once(open_app):
    page = open_app(COUNTING)
    expect_a_count(page)
    for label in ("Dimensions d", "Margin τ", "Error allowed ε", "Disagreement allowed ρ") * 3:
        page.get_by_role("spinbutton", name=label).press("ArrowUp")
    expect(page).to_have_url(re.compile(r"\?d=203&tau=0\.23\d*&eps=0\.08\d*&rho=0\.13"))


def test_the_talk_s_text_shows_when_two_runs_arrive_together(open_app):
    line = SlowLine()
    page = open_app("/your_data", before=line.attach)
    expect(page.get_by_text("The result shows here")).to_be_visible()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    for _ in range(2):
        page.get_by_role("button", name="Teach").click()
        line.press_and_hold_until_the_script_ends(
            page.get_by_role("menuitem", name="Talk"), "Enter"
        )
    line.release()
    expect(page.get_by_role("textbox")).to_have_value(re.compile("minutes: 5"))


def type_in(page, label, text):
    box = page.get_by_role("spinbutton", name=label)
    box.fill(text)
    box.press("Enter")


def test_any_value_can_be_typed_and_the_slider_of_d_is_logarithmic(open_app):
    page = open_app("/compare?learners=none&d=2&tau=0.5")
    slider = page.get_by_role("slider", name="Dimensions d")
    expect(slider).to_be_attached()
    track = page.locator(".st-key-control-d").get_by_test_id("stSlider").bounding_box()
    page.mouse.click(track["x"] + 0.08 * track["width"], track["y"] + track["height"] / 2)
    expect(page).to_have_url(re.compile(r"\?d=3&"))
    type_in(page, "Dimensions d", "13")
    expect(slider).to_have_attribute("aria-valuetext", "13")
    type_in(page, "Margin τ", "0.555")
    expect(page).to_have_url(re.compile(r"\?d=13&tau=0\.555&"))
    slider.press("ArrowRight")
    expect(page.get_by_role("spinbutton", name="Dimensions d")).to_have_value("15")


def test_a_linked_override_shows_in_its_box_which_explains_a_bad_value_and_can_be_emptied(open_app):
    page = open_app("/?d=6&tau=0.6&rho=0.3&k=4")
    page.get_by_role("button", name="More settings").click()
    box = page.get_by_role("textbox", name="Coordinates kept k")
    expect(box).to_have_value("4")
    box.fill("two")
    box.press("Enter")
    expect(page.get_by_text("k is 'two'. Use a whole number")).to_be_visible()
    expect(box.first).to_have_value("4")  # For a moment, the box that it replaces is there too.
    expect(box).to_have_count(1)
    box.fill("")
    box.press("Enter")
    expect(page).to_have_url(re.compile("&k=auto&"))
    expect(page.get_by_role("textbox", name="Blocks M")).to_have_count(0)
    page.get_by_text(SETTINGS["rounding"].choices["codebook"]).click()
    expect(page.get_by_role("textbox", name="Blocks M")).to_be_visible()
