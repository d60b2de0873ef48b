"""A job can end, or a connection drop, at any moment. Here it is always the worst one."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.actions import Line, file, upload
from tests.harness import running_server

RERUNNING_SERVER = """
import sys
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import RerunData, get_script_run_ctx
from streamlit.runtime.state.safe_session_state import SafeSessionState
from replhalf_core.cli import main

enqueue, apply_input = AppSession._enqueue_forward_msg, SafeSessionState.on_script_will_rerun
stop = AppSession.request_script_stop

def rerun_before_a_reply_is_sent(self, message):
    enqueue(self, message)
    if message.WhichOneof("type").endswith("_response"):
        self._clear_queue()

def rerun_before_input_is_applied(self, states, **options):
    if states and states.widgets:
        run = get_script_run_ctx()
        again = RerunData(query_string=run.query_string, page_script_hash=run.page_script_hash)
        run.script_requests.request_rerun(again)
    apply_input(self, states, **options)

def stop_with_the_rest_of_a_run_unsent(self):
    stop(self)
    in_a_lost_container = ForwardMsg(metadata={"delta_path": [0, 99, 3]})
    in_a_lost_container.delta.new_element.text.body = "Late"
    enqueue(self, in_a_lost_container)

AppSession.request_script_stop = stop_with_the_rest_of_a_run_unsent
AppSession._enqueue_forward_msg = rerun_before_a_reply_is_sent
SafeSessionState.on_script_will_rerun = rerun_before_input_is_applied
sys.exit(main())
"""


@pytest.fixture(scope="module")
def server():
    with running_server([sys.executable, "-c", RERUNNING_SERVER]) as started:
        yield started


def test_a_click_is_not_lost(open_app):
    page = open_app("/your_data")
    page.get_by_role("button", name="New samples").click()
    expect(page).to_have_url(re.compile("data-seed=1"))


def test_a_moved_slider_is_not_lost(open_app):
    page = open_app("/your_data")
    page.get_by_role("slider", name="Error allowed ε").press("ArrowRight")
    expect(page).to_have_url(re.compile(r"eps=0\.06"))


def test_a_download_and_an_upload_are_not_lost(open_app):
    page = open_app("/your_data")
    expect(page.locator(".st-key-upload-model input")).to_be_attached()
    page.wait_for_selector('[data-test-script-state="notRunning"]')
    with page.expect_download() as example:
        page.get_by_role("button", name="Download it").click()
    upload(page, "table", file("example.csv", Path(example.value.path()).read_bytes()))
    expect(page.get_by_test_id("stMain")).to_contain_text("178 rows")


def test_a_page_outlasts_a_connection_that_drops_in_the_middle_of_a_run(open_app):
    line = Line()
    page = open_app("/your_data", before=line.attach)
    page.get_by_role("button", name="Try the example").click()
    expect(page).to_have_url(re.compile("data=own"))
    line.cut(page)
    page.get_by_role("button", name="New samples").click()
    expect(page).to_have_url(re.compile("data=own.*data-seed=1"))
