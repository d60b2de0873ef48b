"""Where other devices can find this computer."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

#: A server on one of these listens on every network.
EVERYWHERE = ("0.0.0.0", "::")


def web_address(host: str, port: int, base: str = "") -> str:
    """
    >>> web_address("::1", 8501, "/course/")
    'http://[::1]:8501/course/'
    """
    path = f"/{base.strip('/')}/" if base.strip("/") else ""
    return f"http://[{host}]:{port}{path}" if ":" in host else f"http://{host}:{port}{path}"


def network_hosts() -> list[str]:
    """This computer's IPv4 addresses on the networks that are up, in the system's order."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (is_loopback(each.address) or ip_address(each.address).is_link_local)
    ]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def room_addresses(seen_at: str, listening_on: str, port: int, base: str) -> list[str]:
    """The app's addresses for a room, likeliest first. `seen_at` is the teacher's own page.

    It is empty where the app listens to this computer only, and no proxy stands before it.
    """
    seen = urlsplit(seen_at)
    host = seen.hostname or "localhost"
    if not is_loopback(host) and host not in EVERYWHERE:
        return [f"{seen.scheme}://{seen.netloc}{seen.path.rpartition('/')[0]}/"]
    hosts = network_hosts() if listening_on in EVERYWHERE else [listening_on]
    return [web_address(each, port, base) for each in hosts if not is_loopback(each)]
