"""Visits whose connection drops are kept, within bounds on files, memory and time."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
import requests
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from replhalf_core.ui.dropped_visits import MOST_BYTES, MOST_VISITS
from tests.harness import running_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It limits another process.")


@contextmanager
def visiting(server, session=None):
    """A visit's name. Its connection then ends as a proxy would end it, with no word of the tab."""
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    named = ["streamlit", "none", *([session] if session else [])]
    with connect(address, subprotocols=named, proxy=None, max_size=None) as line:
        line.send(BackMsg(rerun_script={"page_name": "learn"}).SerializeToString())
        for message in map(ForwardMsg.FromString, line):
            session = message.new_session.initialize.session_id or session
            if message.HasField("script_finished"):
                break
        yield session


def dropped(server, upload=b""):
    with visiting(server) as session, requests.Session() as client:
        client.trust_env = False
        if upload:
            address = f"{server.url}/_stcore/upload_file/{session}/one"
            client.put(address, files={"file": ("rows.csv", upload)}).raise_for_status()
        return session


def is_kept(server, session):
    with visiting(server, session) as resumed:
        return resumed == session


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def event_loops(server):
    """Each visit that Streamlit holds has one."""
    files = f"/proc/{server.process.pid}/fd"
    return subprocess.run(["ls", "-l", files], capture_output=True).stdout.count(b"eventpoll")


def test_dropped_visits_are_bounded_by_files_and_by_memory_and_do_not_hold_up_ctrl_c():
    with running_server() as server:
        process = psutil.Process(server.process.pid)
        process.rlimit(psutil.RLIMIT_NOFILE, (256, 256))
        with_table = dropped(server, b"x,y\n1,a\n")
        sessions = []
        for _ in range(100):
            sessions.append(dropped(server))
            time.sleep(0.03)
        wait_until(lambda: event_loops(server) <= MOST_VISITS + 2)
        assert is_kept(server, with_table)
        assert is_kept(server, sessions[-1])
        assert not is_kept(server, sessions[0])

        before = process.memory_info().rss
        large = [dropped(server, bytes(45 << 20)) for _ in range(8)]
        wait_until(lambda: process.memory_info().rss < before + MOST_BYTES + (90 << 20))
        time.sleep(1.5)
        assert sum(is_kept(server, each) for each in large) == 3
        assert is_kept(server, with_table)

        process.send_signal(signal.SIGINT)
        server.process.wait(30)
        assert server.log.read_text().splitlines()[1:] == ["", "replhalf: stopped."]


def test_a_quiet_server_lets_go_of_a_visit_on_time():
    with running_server(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "3"}) as server:
        sessions = [dropped(server) for _ in range(5)]
        time.sleep(1.5)
        assert is_kept(server, sessions[-1])
        wait_until(lambda: event_loops(server) <= 2)  # The server's own, and an empty visit's.
        assert not is_kept(server, sessions[-1])


def test_a_closed_tab_is_let_go_at_once(browser):
    with running_server() as server, browser.new_context() as context:
        pages = [context.new_page() for _ in range(2)]
        for page in pages:
            page.goto(f"{server.url}/your_data")
            expect(page.get_by_role("button", name="Try the example")).to_be_visible()
        assert event_loops(server) == 3
        pages[0].goto("about:blank")
        pages[1].close()
        wait_until(lambda: event_loops(server) <= 2)
