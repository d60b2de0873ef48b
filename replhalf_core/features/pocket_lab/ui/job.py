"""The Pocket lab page's kinds of job: the room's link with its QR code, and the lab's plans."""

from collections.abc import Iterator
from typing import Any

import streamlit as st

from replhalf_core.features.pocket_lab.computing.addresses import room_addresses
from replhalf_core.features.pocket_lab.computing.links import (
    ADDRESS,
    FIRST_ROUND,
    ROUND,
    round_link,
)
from replhalf_core.features.pocket_lab.computing.plans import planning
from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from replhalf_core.runtime.workers import Tick
from replhalf_core.ui.link import Link

_UNREACHABLE = (
    "Phones cannot reach this address, because the app listens to this computer only. Start it "
    "with “replhalf --host 0.0.0.0”, or publish the downloaded lab and give its address."
)


def plans(link: Link) -> tuple[Any, ...]:
    return (planning,)


def room(link: Link) -> tuple[Any, ...]:
    """`here` is where the browser finds the app. Only it knows what a proxy puts in the path."""
    here = link.parameters.get("here", "")
    return _invitation, link.value(ADDRESS, ""), here, link.value(ROUND, FIRST_ROUND)


def _invitation(given: str, here: str, number: int, *, tick: Tick) -> Iterator[dict[str, Any]]:
    host, port, base = (st.get_option(f"server.{n}") for n in ("address", "port", "baseUrlPath"))
    own = [given] if given else room_addresses(here, host or "0.0.0.0", port, base)
    link = round_link(own[0] if own else here, number)
    notices = [] if own else [_UNREACHABLE]
    if len(own) > 1:
        notices = [f"If phones cannot open it, try this computer at {', '.join(own[1:])}"]
    yield {"link": link, "code": qr_image(link), "notices": notices}
