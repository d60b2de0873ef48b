"""Every control shows the value that is in use, wherever the visitor has been."""

import re
import time

import pytest
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from replhalf_core.measurement.experiment import prepare
from replhalf_core.measurement.settings import SETTINGS, Settings

COUNTED = '.rh-board[data-counting="false"]'
LINK = "/?data=iris&classes=versicolor,setosa&eps=0.2&rho=0.3&learner=sgd&seed=7"


def go_to(page, name, landmark):
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.get_by_test_id("stMain")).to_contain_text(landmark)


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
    for name, landmark in [
        ("Compare", "How many samples does it take"),
        ("Trade-offs", "How large should the grid's cells be?"),
        ("Learn", "Why replicate?"),
        ("Walkthrough", "Replicable learning"),
        ("Compare", "How many samples does it take"),
    ]:
        go_to(page, name, landmark)
        if name != "Learn":
            expect_the_link_s_values(page)

    # A change reports every control's value, so a wrong one would now become a setting.
    page.get_by_role("button", name="New samples").click()
    expect(page).to_have_url(re.compile(r"eps=0\.2&rho=0\.3&.*data=iris&.*seed=7&data-seed=1"))


def test_a_changed_value_survives_a_return_to_a_page_that_showed_the_old_one(open_app):
    page = open_app(LINK)
    slider = page.get_by_role("slider", name="Error allowed ε")
    expect(slider).to_have_value("0.2")
    go_to(page, "Compare", "How many samples does it take")
    slider.press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eps=0\.21&"))
    go_to(page, "Walkthrough", "Replicable learning")
    expect(slider).to_have_value("0.21")


def test_picking_the_other_class_swaps_the_two_and_the_rest_leaves_one(open_app):
    page = open_app(LINK)
    for label, option, classes in [
        ("Class", "setosa", "setosa%2Cversicolor"),
        ("Against", "the rest", "setosa"),
    ]:
        expect(page.locator(COUNTED)).to_be_visible()
        page.wait_for_selector('[data-test-script-state="notRunning"]')
        box = page.get_by_role("combobox", name=label, exact=True)
        box.click()
        page.get_by_role("option", name=option).click()
        expect(page).to_have_url(re.compile(f"&classes={classes}&"))
        expect(box).to_have_value(option)


def test_a_linked_override_shows_on_each_page_and_can_be_emptied(open_app):
    page = open_app("/?k=12")
    box = page.get_by_role("spinbutton", name=SETTINGS["k"].label, include_hidden=True)
    expect(box).to_have_value("12")
    go_to(page, "Learn", "Why replicate?")
    go_to(page, "Walkthrough", "Replicable learning")
    page.get_by_text("More settings").click()
    expect(box).to_have_value("12")
    box.fill("")
    box.press("Enter")
    expect(page).to_have_url(re.compile("&k=auto&"))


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

    def press_and_hold_the_answer(self, slider, key):
        self.held = self.held or []
        earlier, deadline = len(self.held), time.monotonic() + 120
        slider.press(key)
        # A message that the browser has seen comes as a reference, so look for one that is news.
        while not any(b"samples a lab" in message for message in self.held[earlier:]):
            assert time.monotonic() < deadline, "The server did not answer."
            self.page.wait_for_timeout(50)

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
    plan = prepare(Settings(eps=eps)).plan
    assert prepare(Settings(eps=0.06)).plan.recipe.grid.L != prepare(Settings()).plan.recipe.grid.L
    line = SlowLine()
    page = open_app("/?eps=0.05", before=line.attach)
    slider = page.get_by_role("slider", name="Error allowed ε")
    expect(page.locator(COUNTED)).to_be_visible()

    line.press_and_hold_the_answer(slider, "ArrowRight")
    line.press_and_hold_the_answer(slider, second_key)
    line.release()

    expect(page).to_have_url(re.compile(rf"eps={eps}&rho=0\.1&L=auto&"))
    expect(page.get_by_role("slider", name="Grid length L")).to_have_value(str(plan.recipe.grid.L))
    expect(slider).to_be_focused()


def test_controls_that_the_server_has_replaced_do_not_undo_a_change(open_app):
    line = SlowLine()
    page = open_app("/?d=3&tau=0.5&rho=0.3", before=line.attach)
    expect(page.locator(COUNTED)).to_be_visible()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    # The first change replaces the sliders of d and L. The second reports the old ones again.
    for label in ("Dimensions d", "Margin τ"):
        box = page.get_by_role("spinbutton", name=label)
        line.press_and_hold_until_the_script_ends(box, "ArrowUp")
    line.release()
    expect(page).to_have_url(re.compile("tau=0\\.51&"))
    assert re.search(r"\?d=4&.*&L=auto&", page.url)


def test_the_talk_s_text_shows_when_two_runs_arrive_together(open_app):
    line = SlowLine()
    page = open_app("/your_data", before=line.attach)
    expect(page.get_by_text("The result shows here")).to_be_visible()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    link = page.get_by_role("link", name="Talk").first
    for _ in range(2):
        line.press_and_hold_until_the_script_ends(link, "Enter")
    line.release()
    expect(page.get_by_role("textbox")).to_have_value(re.compile("minutes: 5"))


def type_in(page, label, text):
    box = page.get_by_role("spinbutton", name=label)
    box.fill(text)
    box.press("Enter")


def test_any_value_can_be_typed_and_the_slider_of_d_is_logarithmic(counted):
    page = counted("/?d=2&tau=0.5&rho=0.3")
    slider = page.get_by_role("slider", name="Dimensions d")
    track = page.locator(".st-key-control-d").get_by_test_id("stSlider").bounding_box()
    page.mouse.click(track["x"] + 0.08 * track["width"], track["y"] + track["height"] / 2)
    expect(page).to_have_url(re.compile(r"\?d=3&"))
    type_in(page, "Dimensions d", "13")
    expect(slider).to_have_attribute("aria-valuetext", "13")
    type_in(page, "Margin τ", "0.555")
    expect(page).to_have_url(re.compile(r"\?d=13&tau=0\.555&"))
    slider.press("ArrowRight")
    expect(page.get_by_role("spinbutton", name="Dimensions d")).to_have_value("15")


def test_a_refused_batch_size_leaves_a_valid_k(open_app):
    page = open_app("/?d=10&k=7&batch-size=900000")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("too large to solve at once")
    expect(page).to_have_url(re.compile("&k=7&batches=auto&batch-size=auto&"))


def test_codebook_rounding_has_its_own_controls_in_place_of_l(counted):
    page = counted("/?d=6&tau=0.5&rho=0.3&L=0.5")
    page.get_by_text("More settings").click()
    page.get_by_text(SETTINGS["rounding"].choices["codebook"]).click()
    expect(page).to_have_url(re.compile("&L=auto&.*&rounding=codebook&"))
    expect(page.get_by_role("slider", name="Grid length L")).to_have_count(0)
    expect(page.get_by_role("spinbutton", name="Blocks M")).to_be_visible()
    type_in(page, "Shared directions N", "100")
    expect(page.locator(COUNTED)).to_have_attribute("data-grid", "1 100")
