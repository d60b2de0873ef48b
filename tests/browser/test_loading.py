"""Work runs beside the page: it holds up no control, and it follows its visitor."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import Line, file, upload

#: Each count takes many minutes, so no test here depends on who is quicker.
COUNTING = "/compare?learners=svm&budget=10000000&d=200&tau=0.2"
FEED = "**/_replhalf/job/*"


@pytest.mark.parametrize("path", [COUNTING, "/tradeoffs?d=1000&tau=0.05&rho=0.01"])
def test_a_cold_link_shows_its_controls_while_its_work_cannot_end(open_app, path):
    # The page never hears of an end, however quick the machine.
    page = open_app(path, before=lambda page: page.route(FEED, lambda asked: asked.abort()))
    expect(page.get_by_role("slider")).to_have_count(4)
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.wait_for_selector('[data-test-script-state="notRunning"]')


def test_a_page_that_was_cut_off_catches_up(open_app):
    page = open_app(
        "/compare?learners=constant&data-seed=71",
        before=lambda page: page.route(FEED, lambda asked: asked.abort()),
    )
    with page.expect_request(FEED):
        expect(page.locator(".rh-results")).to_have_count(0)
    page.unroute(FEED)
    expect(page.locator(".rh-results")).to_contain_text("missed at any size")


def test_a_visitor_sees_their_place_in_the_queue(open_app):
    status = {"state": "queued", "label": "You are number 7 in the queue.", "version": 0}
    answer = {"status": status | {"digests": {}, "pause": 200}, "parts": {}}
    page = open_app(
        COUNTING, before=lambda page: page.route(FEED, lambda asked: asked.fulfill(json=answer))
    )
    expect(page.get_by_text("You are number 7 in the queue")).to_be_visible()


def end_the_visit(page):
    """The page's next connection names no visit, as if the server had let it go."""
    page.evaluate("""() => {
      const Socket = WebSocket;
      window.WebSocket = class extends Socket {
        constructor(url, protocols) { super(url, protocols.slice(0, 2)); }
      };
    }""")


def test_an_upload_outlives_the_connection_and_a_lost_visit_starts_afresh(open_app):
    line = Line()
    page = open_app("/your_data", before=line.attach)
    rows = "".join(f"{n % 7},{n % 2 * 9 + n % 3},{'ab'[n % 2]}\n" for n in range(40))
    upload(page, "table", file("mine.csv", f"x,y,kind\n{rows}".encode()))
    expect(page).to_have_url(re.compile("data=own"))
    line.cut(page)
    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eps=0\.06&.*data=own"))

    end_the_visit(page)
    line.cut(page)
    expect(page.get_by_role("button", name="Try the example")).to_be_visible()
    expect(page).not_to_have_url(re.compile("data=own"))
    expect(page.get_by_role("spinbutton", name="Error allowed ε")).to_have_value("0.06")


def test_a_chart_whose_data_changes_while_its_script_loads_is_drawn(open_app):
    held = []
    page = open_app(
        "/compare?learners=svm",
        before=lambda page: page.route("**/bundle/chart?*", lambda asked: held.append(asked)),
    )
    for eps in (6, 7):
        expect(page.get_by_text("Finished:")).to_be_visible()
        page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
        expect(page.get_by_text(f"with error within {eps}%")).to_be_visible()
    expect(page.get_by_text("Finished:")).to_be_visible()
    held[0].continue_()
    expect(page.locator(".rh-chart .main-svg:first-child")).to_have_count(2)
    expect(page.locator(".errorbar").first).to_be_attached()
