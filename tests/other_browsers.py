"""Opens a page in Firefox or WebKit, the system's own builds, and runs JavaScript there.

    @pytest.mark.parametrize("name", OTHER_BROWSERS)
    def test_it_opens(name):
        with opened(name, path) as page:
            page.wait("window.player")
            page.press("PageDown")
            assert page.run("return player.timeline.index") == 1

A missing browser skips the test, or fails it where REPLHALF_EVERY_BROWSER is set, as in CI.
"""

import base64
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from websockets.sync.client import connect

_PROGRAMS = {"firefox": ("firefox-esr",), "webkit": ("WebKitWebDriver", "xvfb-run")}
_PACKAGES = {"firefox": "firefox-esr", "webkit": "webkit2gtk-driver, xvfb and xauth"}
OTHER_BROWSERS = tuple(_PROGRAMS)

_PATIENCE_SECONDS = 120
_KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "PageUp": "\ue00e", "PageDown": "\ue00f"}


def _until(attempt, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := attempt()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.1)
    return found


def _keystroke(key):
    strokes = [{"type": kind, "value": _KEYS.get(key, key)} for kind in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": strokes}]


class _Page:
    def run(self, body):
        """The result of a function's body, which may `await`. What it throws fails the test."""
        outcome = json.loads(
            self._evaluate(
                f"(async () => {{ {body} }})().then((value) => JSON.stringify({{ value }}),"
                " (error) => JSON.stringify({ error: String(error) }))"
            )
        )
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")

    def wait(self, condition):
        _until(lambda: self.run(f"return Boolean({condition})"), condition)


class _Firefox(_Page):
    """Speaks WebDriver BiDi, which Firefox serves itself."""

    def __init__(self, connection):
        self._connection, self._ids = connection, itertools.count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **parameters):
        id = next(self._ids)
        self._connection.send(json.dumps({"id": id, "method": method, "params": parameters}))
        while (answer := json.loads(self._connection.recv(_PATIENCE_SECONDS))).get("id") != id:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def _evaluate(self, promise):
        target = {"context": self._context}
        done = self._send("script.evaluate", expression=promise, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"]["value"]

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def press(self, key):
        self._send("input.performActions", context=self._context, actions=_keystroke(key))

    def screenshot(self):
        shot = self._send("browsingContext.captureScreenshot", context=self._context)
        return base64.b64decode(shot["data"])


class _WebKit(_Page):
    """Speaks classic WebDriver."""

    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        wanted = {"alwaysMatch": {"timeouts": {"script": 1000 * _PATIENCE_SECONDS}}}
        self._url += "/" + self._send("", {"capabilities": wanted})["sessionId"]

    def _send(self, path, body=None):
        request = Request(self._url + path, None if body is None else json.dumps(body).encode())
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=_PATIENCE_SECONDS) as answer:
                return json.load(answer)["value"]
        except HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def _evaluate(self, promise):
        return self._send("/execute/sync", {"script": f"return {promise}", "args": []})

    def resize(self, width, height):
        """Of the window, so the page is a toolbar shorter."""
        self._send("/window/rect", {"width": width, "height": height})

    def goto(self, url):
        self._send("/url", {"url": url})

    def press(self, key):
        self._send("/actions", {"actions": _keystroke(key)})

    def screenshot(self):
        return base64.b64decode(self._send("/screenshot"))


@contextmanager
def _listening(command, port, home):
    """The program, once it answers on its port. It is ended with all that it started."""
    log = Path(home, "log")
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            env=os.environ | {"HOME": home, "TMPDIR": home},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    def answers():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        _until(answers, command[0])
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def _started(name, port, home):
    if name == "firefox":
        flags = ["--headless", "--no-remote", "--profile", home, f"--remote-debugging-port={port}"]
        with (
            _listening(["firefox-esr", *flags], port, home),
            connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as connection,
        ):
            yield _Firefox(connection)
    else:
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"]
        with _listening([*screen, "WebKitWebDriver", f"--port={port}"], port, home):
            yield _WebKit(port)


@contextmanager
def opened(name, address, width=1280, height=720):
    """A page with `run`, `wait`, `press`, `goto` and `screenshot`. `address` is a path or a URL."""
    if not all(map(shutil.which, _PROGRAMS[name])):
        stop = pytest.fail if os.environ.get("REPLHALF_EVERY_BROWSER") else pytest.skip
        stop(f"{name} is not installed. On Debian, install {_PACKAGES[name]}.")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        _started(name, port, home) as page,
    ):
        page.resize(width, height)
        page.goto(address.as_uri() if isinstance(address, Path) else address)
        yield page
