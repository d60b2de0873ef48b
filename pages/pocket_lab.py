"""Pocket lab: the room trains on its own phones, from a QR code."""

import streamlit as st

from replhalf_core.features.pocket_lab.computing.background import table_for_room
from replhalf_core.features.pocket_lab.ui import panel
from replhalf_core.ui.presenter import drawer, present_button
from replhalf_core.ui.state import visit

table_for_room()  # So that it is ready by the time that phones arrive.
if visit().presenting:
    with drawer():
        panel.round_box()
        panel.address_box()
    panel.show_invitation(is_large=True)
    panel.round_buttons()
else:
    st.header("Let the whole room be the labs", anchor=False)
    st.markdown(
        "Each phone draws its own data, trains two classifiers, and shows each as a coloured "
        "badge. With an ordinary SVM the room is a rainbow. With the paper's algorithm it is "
        "usually one colour. Phones share only the round's number, which is their random seed."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        panel.round_box()
        panel.address_box()
        present_button()
        panel.lab_button()
        download = st.empty()
    panel.show_invitation(is_large=False)
    panel.offer_download(download)
