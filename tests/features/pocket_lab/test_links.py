"""The link on the projector, and the addresses that it is made from."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from replhalf_core.features.pocket_lab.computing.addresses import room_addresses
from replhalf_core.features.pocket_lab.computing.links import round_link
from replhalf_core.runtime.errors import InputError


@pytest.mark.parametrize(
    ("address", "link"),
    [
        (" https://a.test ", "https://a.test/lab.html?seed=3"),
        ("http://[::1]:8501/course/", "http://[::1]:8501/course/lab.html?seed=3"),
        ("http://a.test/Mine.HTML?seed=1&d=2#top", "http://a.test/Mine.HTML?seed=3&d=2"),
        ("http://a.test/course/index.html", "http://a.test/course/lab.html?seed=3"),
    ],
)
def test_an_address_becomes_the_link_of_a_round(address, link):
    assert round_link(address, 3) == link


@pytest.mark.parametrize(
    "address",
    [
        "",
        "a.test",
        "file:///lab.html",
        "http://",
        "http://a b",
        "http://a:x",
        "http://[",
        "http://" + "a" * 300,
    ],
)
def test_what_a_phone_could_not_open_is_refused(address):
    with pytest.raises(InputError, match="Give a web address"):
        round_link(address)


@pytest.mark.parametrize(
    ("seen_at", "listening_on", "found"),
    [
        ("http://localhost:8501/x/pocket_lab", "127.0.0.1", []),
        ("http://127.0.0.1:8501/x/pocket_lab", "0.0.0.0", ["http://192.0.2.5:8501/x/"]),
        ("http://0.0.0.0:8501/x/pocket_lab", "0.0.0.0", ["http://192.0.2.5:8501/x/"]),
        ("https://a.test/x/pocket_lab", "127.0.0.1", ["https://a.test/x/"]),
        ("https://a.test/~/+/x/", "0.0.0.0", ["https://a.test/~/+/x/"]),  # A proxy's own prefix
    ],
)
def test_the_room_is_given_an_address_that_it_can_reach(monkeypatch, seen_at, listening_on, found):
    cards = {
        "lo": "127.0.0.1",
        "unplugged": "192.0.2.9",
        "idle": "169.254.0.7",
        "wifi": "192.0.2.5",
    }
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert room_addresses(seen_at, listening_on, 8501, "x") == found
