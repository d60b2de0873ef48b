"""Keeps the visit and the browser's address in step, so that a link, a reload and Back all work.

The server only reads the address. What it should say is left in an element on the page, for
`visit.entry.js`. A change adds one entry to the browser's history. Arriving at a page adds none,
or Back would seem to do nothing.
"""

import secrets
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from replhalf_core.measurement.settings import Setting
from replhalf_core.runtime.errors import InputError
from replhalf_core.ui.closing import closing_address
from replhalf_core.ui.state import SHARED_NAMES, unused_in_link, visit

# After Back or Forward, the browser sets this to a new value. A different query would be no sign:
# the browser also sends an old one with a change that it made before our answer reached it.
_RETURN = "returned"


@dataclass
class _Address:
    written: dict[str, str] | None = None
    last_return: str | None = None
    may_add_entry: bool = False
    #: How many history entries there have been reason for.
    changes: int = 0
    #: The parameters that the server writes. The rest, such as the player's step, are left alone.
    names: set[str] = field(default_factory=lambda: {*SHARED_NAMES})
    slot: Any = None


def _address() -> _Address:
    address: _Address = st.session_state.setdefault("address", _Address())
    return address


def open_page(page: str, can_present: bool) -> None:
    """Begin a run of `page`. On a first visit, or after Back, the address says what to show."""
    current, address, parameters = visit(), _address(), st.query_params.to_dict()
    returned = parameters.get(_RETURN, address.last_return)
    follows_link = current.page is None or returned != address.last_return
    address.may_add_entry = page == current.page and not follows_link
    if page != current.page:
        current.page, current.unclaimed = page, {}
    if follows_link:
        current.follow(parameters)
    address.written = address.written if address.may_add_entry else None
    address.last_return, address.slot = returned, st.empty()
    current.presenting &= can_present
    if current.spelled() == address.written:
        _leave_for_browser(address)
    write_url()


def write_url() -> None:
    """Put the visit in the address. Only a page that changes the visit as it runs need call it."""
    address, wanted = _address(), visit().spelled()
    if wanted == address.written:
        return
    address.changes += address.may_add_entry
    address.written, address.may_add_entry = wanted, False
    _leave_for_browser(address)


def rerun_if_visit_changed() -> None:
    """For a fragment. A change made just as it asks for a run is sent as part of that request."""
    if visit().spelled() != _address().written:
        st.rerun()


def page_value(setting: Setting, default: Any = None) -> Any:
    """A choice that belongs to this page. It lasts for the visit, and is in the page's link.

    A bad one in a link joins `visit().notices`.
    """
    current = visit()
    values, linked = current.page_values[current.page], current.unclaimed.pop(setting.name, None)
    _address().names.add(setting.name)
    if linked is not None:
        try:
            values[setting.name] = setting.spell(setting.parse(linked))
        except InputError as error:
            current.notices.append(unused_in_link(error))
        write_url()
    return setting.parse(values[setting.name]) if setting.name in values else default


def set_page_value(setting: Setting, value: Any) -> None:
    """For a widget's callback. Back undoes it."""
    current = visit()
    current.page_values[current.page][setting.name] = setting.spell(value)
    _address().names.add(setting.name)


def _leave_for_browser(address: _Address) -> None:
    query, names = urlencode(address.written or {}), " ".join(sorted(address.names))
    address.slot.html(
        f'<span id="rh-address" data-query="{escape(query)}" data-names="{escape(names)}" '
        f'data-changes="{address.changes}" data-closing="{escape(closing_address())}" '
        f'data-version="{secrets.token_hex(4)}"></span>'
    )
