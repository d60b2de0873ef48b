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
from contextlib import suppress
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
    _allow_more_open_files()
    # Streamlit would split the list at spaces only, and refuse the address that we print.
    named = os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS", "").replace(",", " ").split()
    hosts = {"server.allowedHosts": [*named, "localhost", _LOCAL, "::1", host]} if named else {}
    runpy.run_path(str(script))["app"].run(
        config={
            **hosts,
            "server.disconnectedSessionTTL": 1,  # Its variable is for ui/dropped_visits.py.
            "server.address": host,
            "server.port": port,
            # Streamlit's own welcome would ask for an e-mail address and look up our public one.
            "server.headless": True,
            "logger.hideWelcomeMessage": True,
        }
    )


def _allow_more_open_files() -> None:
    """A visitor takes about six, and a Mac starts with 256."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, min(most, 10_000)), most))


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
    if hub := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        print(f"On your JupyterHub, it is at {hub}proxy/{port}/", flush=True)
    for other in network_hosts() if host in EVERYWHERE else ():
        print(f"On the network, it is at {web_address(other, port, base)}", flush=True)
    has_desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if sys.stdout.isatty() and has_desktop:
        webbrowser.open(address)
