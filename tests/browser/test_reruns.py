"""No page reruns its script unasked, and a page that waits loses nothing that a visitor does."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

from tests.browser.actions import Line, file, upload
from tests.harness import running_server

#: Your data never finds its answer here, so its script is always in the middle of a wait.
WAITING_SERVER = """
import sys, time
from replhalf_core.cli import main
from replhalf_core.runtime.jobs import doing
from replhalf_core.ui.visit import Visit

def endless(*arguments, tick):
    doing(f"Waiting at {arguments}"[:4000])
    while True:
        tick(0)
        time.sleep(0.01)
    yield

def job(self, work, *arguments, slot=None, usual=Visit.job):
    return usual(self, endless if slot == "answer" else work, *arguments, slot=slot)

Visit.job = job
sys.exit(main())
"""


@pytest.fixture(scope="module")
def server():
    with running_server([sys.executable, "-c", WAITING_SERVER]) as started:
        yield started


@pytest.mark.parametrize(
    ("path", "ending"),
    [
        ("/?d=3&tau=0.8&rho=0.4", '.rh-player[data-run*="eps=0.06"]'),
        ("/compare?learners=constant", '.rh-report[data-state="finished"]:not([data-stale])'),
    ],
)
def test_a_change_and_its_results_need_no_run_of_the_script(open_app, path, ending):
    asked = []

    def listen(page):
        page.on("websocket", lambda line: line.on("framesent", lambda sent: asked.append(sent)))

    page = open_app(path, before=listen)
    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    expect(page.locator(ending)).to_be_visible()
    assert sum(BackMsg.FromString(each).HasField("rerun_script") for each in asked) == 1


def expect_a_wait(page, words):
    expect(page.get_by_test_id("stProgress")).to_contain_text(re.compile(words))


def test_a_page_that_waits_loses_no_download_upload_slider_click_or_connection(open_app):
    line = Line()
    page = open_app("/your_data", before=line.attach)
    with page.expect_download() as example:
        page.get_by_role("button", name="Download it").click()
    rows = Path(example.value.path()).read_bytes()
    upload(page, "table", file("example.csv", rows))
    expect_a_wait(page, r"=0\.05")

    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    expect_a_wait(page, r"=0\.06")
    upload(page, "table", file("fewer.csv", b"\n".join(rows.splitlines()[:101])))
    expect(page.get_by_test_id("stMain")).to_contain_text("100 rows")
    line.cut(page)
    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    expect_a_wait(page, r"=0\.07")
    page.get_by_text("Draw points").click()
    expect(page).not_to_have_url(re.compile("data=own"))
