"""`replhalf serve`: the dashboard."""

import argparse
import errno
import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

from replhalf_core.features.pocket_lab.computing.addresses import (
    EVERYWHERE,
    is_loopback,
    network_hosts,
    web_address,
)
from replhalf_core.runtime.errors import InputError

# Many, because Windows reserves ports in blocks of a hundred.
_USUAL_PORTS = range(8501, 9501)
_LOCAL = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="By default, the first free one from 8501.")
    parser.add_argument(
        "--host", default=_LOCAL, help="By default, this computer only. 0.0.0.0 is the network."
    )


def execute(arguments: argparse.Namespace) -> None:
    host, port = arguments.host, _free_port(arguments.host, arguments.port)
    if not is_loopback(host):
        print("There is no login: anyone who can reach this port can use it.", file=sys.stderr)
    threading.Thread(target=_announce, args=(host, port), daemon=True).start()
    script = _app_script()
    sys.argv = [str(script)]  # Streamlit looks for .streamlit/config.toml beside this.
    runpy.run_path(str(script))["app"].run(
        config={
            **_host_check(host),
            "server.address": host,
            "server.port": port,
            # Streamlit's own welcome would ask for an e-mail address and look up our public one.
            "server.headless": True,
            "logger.hideWelcomeMessage": True,
        }
    )


def _host_check(host: str) -> dict[str, list[str]]:
    """Keeps out a web page that points its own name at this computer (DNS rebinding).

    A base path means a proxy, which passes on a public name that only its owner can give.
    """
    is_arranged = any(
        os.environ.get(f"STREAMLIT_SERVER_{name}") for name in ("ALLOWED_HOSTS", "BASE_URL_PATH")
    )
    if is_arranged or not is_loopback(host):
        return {}
    return {"server.allowedHosts": ["localhost", "*.localhost", _LOCAL, "::1", host]}


def _app_script() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _free_port(host: str, asked: int | None) -> int:
    if asked is not None and not 1 <= asked <= 65535:
        raise InputError(f"port is {asked}. Use a whole number from 1 to 65,535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in _USUAL_PORTS if asked is None else [asked]:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            # Windows refuses access to ports that Hyper-V has reserved, often 8501.
            is_reserved = error.errno == errno.EACCES and asked is None
            if error.errno != errno.EADDRINUSE and not is_reserved:
                raise InputError(
                    f"Cannot listen on {host}, port {port}: {error.strerror}. Give an address of "
                    "this computer with --host, or another --port."
                ) from None
        else:
            return port
    if asked is None:
        first, last = _USUAL_PORTS[0], _USUAL_PORTS[-1]
        raise InputError(f"Ports {first} to {last} are in use or reserved. Choose one with --port.")
    raise InputError(f"Port {asked} is in use. Choose another with --port.")


def _announce(host: str, port: int) -> None:
    """Once the server answers, print its address and, for a person at a desktop, open it."""
    reached_at = {"0.0.0.0": _LOCAL, "::": "::1"}.get(host, host)
    while True:
        try:
            socket.create_connection((reached_at, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    from streamlit import get_option  # Its options are read only once the server starts.

    base = get_option("server.baseUrlPath")
    address = web_address(reached_at, port, base)
    print(f"replhalf is at {address} (Ctrl-C stops it)", flush=True)
    for other in network_hosts() if host in EVERYWHERE else ():
        print(f"On the network, it is at {web_address(other, port, base)}", flush=True)
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if sys.stdout.isatty() and has_desktop:
        webbrowser.open(address)
