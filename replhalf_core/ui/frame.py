"""What every page has: the tabs, the styles, and the controls that write the address."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from replhalf_core.data.table import Table
from replhalf_core.measurement.controls import settings_table
from replhalf_core.measurement.settings import SETTINGS, Setting, Settings
from replhalf_core.player import player_css
from replhalf_core.player.palette import palette_css
from replhalf_core.ui import results
from replhalf_core.ui.components import bundle_address, run_entry
from replhalf_core.ui.link import Link
from replhalf_core.ui.routes import address_of
from replhalf_core.ui.visit import visit

_STYLES = palette_css() + player_css()


def show_frame(titles: Mapping[str, str], path: str) -> None:
    """`titles` are those of all the pages, by their paths."""
    sent = {"titles": list(titles.items()), "path": path}
    run_entry("frame", sent | _about_table(), _STYLES)


def hand_over_table() -> Table | None:
    """Tell the address of the visit's table, which may have changed since the frame was drawn."""
    run_entry("table", _about_table())
    return visit().table


def _about_table() -> dict[str, Any]:
    return {"settings": list(SETTINGS), "table": visit().tables if visit().table else 0}


def mount(name: str, data: Mapping[str, Any], **options: Any) -> None:
    """Runs `name`.entry.js. Beside `data` it gets `server`, for `serverSource`."""
    server = {"jobs": address_of(results.PATH), "visit": visit().token}
    run_entry(name, {"server": server, **data}, **options)


def show_report(
    kind: str,
    layout: str,
    *,
    opening: Settings | None = None,
    own: Mapping[Setting, Any] | None = None,
    more: Sequence[str] = ("preset", "Data", "Algorithm", "Seeds"),
) -> None:
    """A page that only shows what a job of this kind yields: see `player/blocks.py`.

    `layout` is HTML. An element with data-block="NAME" gets the block of that name, and one with
    data-controls="NAME NAME" gets those controls. In the layout or in a block, a button with
    data-change="NAME=VALUE&NAME=VALUE" changes the address. `own` has the page's own settings,
    each with its default, and `more` the names or groups that are under More settings.
    """
    sent = {"kind": kind, "layout": layout, "more": more, "charts": bundle_address("chart")}
    mount("report", sent | {"table": settings_table(opening=opening, own=own)}, key=kind)


def controls(*names: str, more: Sequence[str]) -> Link:
    """For an ordinary Streamlit page: these controls, which rerun it as any widget does."""
    values = st.session_state.get("controls", {}).get("values")
    sent = {"table": settings_table(), "names": names, "more": more, "values": values}
    mount("controls", sent, on_values_change=lambda: None)
    return Link(values or st.query_params.to_dict(), visit().table)
