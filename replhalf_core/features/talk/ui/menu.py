"""What the home page offers a speaker: Add to my talk, and a ready talk to download."""

import streamlit as st

from replhalf_core.data.catalogue import OWN
from replhalf_core.features.lesson.pictures import CHAPTERS
from replhalf_core.features.talk.computing.shows import TYPICAL
from replhalf_core.features.talk.pictures.layouts import OWN_ROWS_NOTICE
from replhalf_core.features.talk.pictures.ready_talk import preset_of
from replhalf_core.features.talk.pictures.work import build_ready_talk
from replhalf_core.features.talk.ui.components import mount
from replhalf_core.measurement.presets import PRESET
from replhalf_core.measurement.settings import Settings
from replhalf_core.ui.jobs import outcome, watch

_ASKED = "talk-asked-for"


def talk_menu(settings: Settings, pair: int | None) -> None:
    """No `pair` means the one that the home page opens on."""
    if pair is None and not preset_of(settings):
        pair = 0
    spelled = TYPICAL if pair is None else str(pair)
    mount("menu", {"settings": block_settings(settings), "pair": spelled})
    with st.expander("Export a talk"):
        _offer_ready_talk(settings, pair)


def block_settings(settings: Settings) -> dict[str, str]:
    """The fewest names and values with which a block has these settings."""
    if preset := preset_of(settings):
        return {} if settings == Settings() else {PRESET.name: preset}
    usual = Settings().spelled()
    values = {name: text for name, text in settings.spelled().items() if text != usual[name]}
    if settings.data == OWN:
        values.pop("classes", None)
    return values


def _offer_ready_talk(settings: Settings, pair: int | None) -> None:
    st.markdown(
        "One file that opens in any browser, with no Python and no network: these labs step by "
        "step, the measured agreement, and the chapters that you pick."
    )
    picked = st.pills(
        "Chapters",
        list(CHAPTERS),
        selection_mode="multi",
        default=list(CHAPTERS),
        format_func=lambda number: f"{number} {CHAPTERS[number].name}",
        key="talk-chapters",
    )
    if settings.data == OWN:
        st.warning(OWN_ROWS_NOTICE)
    wanted = (settings, tuple(sorted(picked)), pair)
    if st.session_state.get(_ASKED) != wanted:
        st.button("Build the talk", on_click=st.session_state.update, args=[{_ASKED: wanted}])
    elif page := outcome(watch(build_ready_talk, *wanted, private=True), "Building the talk"):
        label = f"Download talk.html ({len(page) / 1e6:.1f} MB)"
        st.download_button(label, page, "talk.html", "text/html", on_click="ignore", type="primary")
