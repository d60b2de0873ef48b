"""A real server, and a proxy to put before it, for the browser tests and the benchmarks."""

import os
import re
import selectors
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

COMMAND = (sys.executable, "-m", "replhalf_core")


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


@contextmanager
def running_server(command=COMMAND, env=None):
    """Start the dashboard on a free loopback port, away from the checkout, and end it after."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*command, "--server.port" if "streamlit" in command else "--port", str(port)],
                cwd=folder,
                env=os.environ | (env or {}),
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            deadline = time.monotonic() + 180
            while not re.search("replhalf is at|URL: ", log.read_text()):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def running_proxy(server, base, strip=False):
    """A reverse proxy on loopback, and its address. Like a shared host's, it passes on only `base`.

    Headers go through as they came, as docs/hosting.md asks. With `strip`, the server does not see
    `base`, as under JupyterHub.
    """
    port = int(server.url.rpartition(":")[2])

    class Forward(socketserver.BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                socket.create_connection(("127.0.0.1", port)) as upstream,
                selectors.DefaultSelector() as ends,
            ):
                ends.register(self.request, selectors.EVENT_READ, upstream)
                ends.register(upstream, selectors.EVENT_READ, self.request)
                while self.relay(ends.select()[0][0]):
                    pass

        def relay(self, end):
            data = end.fileobj.recv(1 << 16)
            asked = end.fileobj is self.request and re.match(rb"[A-Z]+ (/\S*) HTTP/", data)
            if asked and not asked[1].startswith(f"{base}/".encode()):
                self.request.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
                return False
            end.data.sendall(data.replace(base.encode(), b"", 1) if asked and strip else data)
            return bool(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Forward) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_address[1]}{base}"
        finally:
            proxy.shutdown()


@contextmanager
def running_page(html):
    """The address of a site on loopback that has this one page."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + html.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()
