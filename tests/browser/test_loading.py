"""A count must not leave the controls as grey boxes. See ui/pacing.py."""

import pytest
from playwright.sync_api import expect


def slow_down(page):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 2})


def says(words):
    return f"/{words}/.test(document.body.textContent)"


@pytest.mark.parametrize(
    ("path", "still_counting"),
    [
        (
            "/?d=100&tau=0.2&rho=0.05&data-seed=71",
            "document.querySelector('.rh-board[data-counting=true]')",
        ),
        ("/compare?data-seed=71", says("Starting|Counting pairs of labs")),
        ("/tradeoffs?data-seed=71", says("Planning on pilot samples|Counting ")),
    ],
    ids=["walkthrough", "compare", "tradeoffs"],
)
def test_a_cold_link_shows_its_controls_before_its_count_ends(open_app, path, still_counting):
    page = open_app(path, before=slow_down)
    page.wait_for_function(f"document.querySelector('[data-testid=stSlider]') && {still_counting}")
    assert page.get_by_test_id("stStatusWidget").count() == 0


def test_the_browser_reports_a_late_widget_and_its_arrival(open_app):
    page = open_app(
        "/?d=3", before=lambda page: page.route("**/FileUploader.*.js", lambda held: None)
    )
    expect(page.locator('.rh-board[data-counting="false"]')).to_be_visible()
    with (
        page.expect_request("**/FileUploader.*.js"),
        page.expect_response("**/_replhalf/*/loading") as loading,
    ):
        page.get_by_role("link", name="Your data").click()
    with page.expect_response("**/_replhalf/*/ready") as ready:
        page.unroute("**/FileUploader.*.js")  # Lets the held request go on.
    assert (loading.value.status, ready.value.status) == (204, 204)
