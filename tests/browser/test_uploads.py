import sys
import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.actions import file, upload
from tests.harness import running_server

MEGABYTE = 1 << 20
# A server that holds up the run for the first upload, as a busy machine may. If the run for the
# second could start beside it, the earlier values would then replace the later ones.
HELD_UP_SERVER = """
import sys, threading
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state.session_state import SessionState
from replhalf_core.cli import main

asked, first_began, second_began = (threading.Event() for _ in range(3))
ask, begin = AppSession.request_rerun, SessionState.on_script_will_rerun

def request_rerun(self, state):
    ask(self, state)
    if "model.json" in str(state):
        asked.set()

def on_script_will_rerun(self, widgets, **options):
    has_table, has_model = ("table.csv" in str(widgets)), ("model.json" in str(widgets))
    if has_table and not has_model:
        print("held up", flush=True)
        asked.wait()
        second_began.wait(2)
    try:
        begin(self, widgets, **options)
    finally:
        if has_table:
            (second_began if has_model else first_began).set()
    if has_model:
        first_began.wait()

AppSession.request_rerun, SessionState.on_script_will_rerun = request_rerun, on_script_will_rerun
sys.exit(main())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It sets a limit on another process.")
def test_an_upload_is_never_written_to_disk(open_app, server):
    """The server may write no file above 2 MB, so an upload of 4 MB arrives only in memory."""
    page, process = open_app("/your_data"), psutil.Process(server.process.pid)
    box = page.locator("input[type=file]").first
    box.wait_for(state="attached")
    rows = b"x,label\n" + (b"0." + b"1" * 200 + b",a\n0." + b"9" * 200 + b",b\n") * 10_000
    assert len(rows) > 3 * MEGABYTE
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (2 * MEGABYTE, limits[1]))
    try:
        with page.expect_response("**/_stcore/upload_file/**") as answer:
            box.set_input_files({"name": "rows.csv", "mimeType": "text/csv", "buffer": rows})
        assert answer.value.status == 204
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, limits)


def test_a_model_uploaded_straight_after_a_table_is_not_lost(browser):
    model = (Path(__file__).parents[1] / "fixtures" / "model-v2.json").read_bytes()
    with (
        running_server([sys.executable, "-c", HELD_UP_SERVER]) as server,
        browser.new_page() as page,
    ):
        page.goto(f"{server.url}/your_data")
        expect(page.locator(".st-key-upload-model input[type=file]")).to_be_attached()
        upload(page, "table", file("table.csv", b"x,label\n"))
        deadline = time.monotonic() + 120
        while "held up" not in server.log.read_text():
            assert time.monotonic() < deadline
            page.wait_for_timeout(50)
        upload(page, "model", file("model.json", model))
        expect(page.get_by_test_id("stMain")).to_contain_text("was fitted to 200 rows")
