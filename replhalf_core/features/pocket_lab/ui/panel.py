"""What a teacher puts on the projector: the QR code and the round."""

import re
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from replhalf_core.features.pocket_lab.computing.addresses import room_addresses, web_address
from replhalf_core.features.pocket_lab.computing.background import planning
from replhalf_core.features.pocket_lab.computing.links import (
    FIRST_ROUND,
    LAB_FILE,
    ROUND,
    round_link,
)
from replhalf_core.features.pocket_lab.pictures.page import lab_html
from replhalf_core.features.pocket_lab.pictures.qr import qr_image
from replhalf_core.measurement.settings import Setting
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui.address import page_value, set_page_value
from replhalf_core.ui.jobs import outcome, watch
from replhalf_core.ui.routes import address_of
from replhalf_core.ui.text import plain
from replhalf_core.ui.widgets import bound

ADDRESS = Setting(
    "address",
    str,
    "The lab's address",
    "Leave it empty for this server's own, or give the place where you published lab.html.",
)
_STYLES = Path(__file__).with_name("panel.css")
_UNREACHABLE = (
    "Phones cannot reach this address, because the app listens to this computer only. Start it "
    "with `replhalf --host 0.0.0.0`, or publish the downloaded lab and give its address."
)


def own_addresses() -> list[str]:
    server = (st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath"))
    host, port, base = server
    return room_addresses(st.context.url or "", host or "0.0.0.0", port, base)


def round_box() -> None:
    st.number_input(
        ROUND.label,
        int(ROUND.low),
        int(ROUND.high),
        help=ROUND.help,
        width=150,
        **bound(ROUND.name, page_value(ROUND, FIRST_ROUND), partial(set_page_value, ROUND)),
    )


def round_buttons() -> None:
    """They answer to a clicker."""
    with st.container(key="room-rounds", horizontal=True, width="content"):
        st.button("Previous round", on_click=_move_round, args=(-1,), shortcut="PageUp")
        st.button("Next round", on_click=_move_round, args=(1,), shortcut="PageDown")


def _move_round(step: int) -> None:
    moved = page_value(ROUND, FIRST_ROUND) + step
    if ROUND.low <= moved <= ROUND.high:
        set_page_value(ROUND, moved)


def address_box() -> None:
    st.text_input(
        ADDRESS.label,
        help=ADDRESS.help,
        placeholder="This server's own",
        **bound(ADDRESS.name, page_value(ADDRESS, ""), partial(set_page_value, ADDRESS)),
    )


def show_invitation(is_large: bool) -> None:
    given, own = page_value(ADDRESS, ""), own_addresses()
    round_number = page_value(ROUND, FIRST_ROUND)
    here = web_address("localhost", *map(st.get_option, ("server.port", "server.baseUrlPath")))
    try:
        link = round_link(given or (own[0] if own else here), round_number)
    except InputError as error:
        st.error(plain(str(error)))
        return
    if not given and not own:
        st.warning(_UNREACHABLE)
    pieces = "".join(f"<span>{escape(piece)}</span>" for piece in re.split("(?<=/)", link))
    st.html(
        f"""<style>{_STYLES.read_text(encoding="utf-8")}</style>
        <div class="rh-room {"rh-large" if is_large else ""}">
          <img src="{qr_image(link)}" alt="A QR code of the link beside it">
          <div>
            <p class="rh-round">Round {round_number}</p>
            <p><b>Different data. Same model?</b></p>
            <ol><li>Scan, and press <b>Train</b>.</li>
              <li>Tap the <b>left</b> badge, and hold it up.</li>
              <li>Now the <b>right</b> one. Who matches?</li></ol>
            <p class="rh-link">{pieces}</p>
          </div>
        </div>"""
    )
    if not given and not is_large and len(own) > 1:
        others = plain(", ".join(own[1:]))
        st.markdown(f"If phones cannot open it, try this computer at {others}")


def lab_button() -> None:
    """The lab that the room is in, and in its round."""
    given, round_number = page_value(ADDRESS, ""), page_value(ROUND, FIRST_ROUND)
    link = f"{address_of(f'/{LAB_FILE}')}?seed={round_number}"
    with suppress(InputError):  # The invitation says what is wrong with an address.
        link = round_link(given, round_number) if given else link
    st.link_button("Be a lab here", link, type="primary")


def offer_download(place: DeltaGenerator) -> None:
    """The button goes in `place`. Until the lab is planned, its progress shows here."""
    if table := outcome(watch(planning)):
        place.download_button(
            f"Download {LAB_FILE}",
            lab_html(table),
            LAB_FILE,
            "text/html",
            on_click="ignore",
            help="One file that needs no server: open it from disk, or put it on any web host.",
        )
