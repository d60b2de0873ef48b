import os

import pytest
from playwright.sync_api import expect

from tests.harness import running_server

# Generous, because no test is about speed. Set it lower to see a failure sooner.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 120_000))
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server():
    with running_server() as started:
        yield started


@pytest.fixture
def open_app(browser, server):
    """Open a path of the real app. The test fails on an outside request or any exception."""
    contexts, outside, errors = [], [], []
    logged_before = len(server.log.read_text())

    def note_if_outside(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            outside.append(request.url)

    def open_path(path="/", width=1280, height=720, before=None, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_if_outside)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        if before:
            before(page)
        page.goto(server.url + path)
        return page

    yield open_path
    for context in contexts:
        context.close()
    assert outside == []
    assert errors == []
    if "Traceback" in (logged := server.log.read_text()[logged_before:]):
        pytest.fail(f"The server raised an exception:\n{logged}")


@pytest.fixture
def counted(open_app):
    """Open the walkthrough, and wait until its count has ended."""

    def open_and_wait(path, **options):
        page = open_app(path, reduced_motion="reduce", **options)
        expect(page.locator('.rh-measured[data-counting="false"]')).to_be_visible()
        return page

    return open_and_wait


@pytest.fixture
def expect_no_sideways_scrolling():
    """Checked once charts are drawn. It is retried, as a page that is counting keeps redrawing."""

    def check(page):
        expect(page.locator(".js-plotly-plot .main-svg:visible, .rh-player").first).to_be_attached()
        main = page.get_by_test_id("stMain").element_handle()
        page.wait_for_function("main => main.scrollWidth <= main.clientWidth", arg=main)

    return check
