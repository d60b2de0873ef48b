"""What the first screen says before any picture."""

from pathlib import Path

import streamlit as st

_STYLES, _NARROW_STYLES = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("home.css", "narrow.css")
)
_HEADING = """<header class="rh-heading">
<h1>Replicable learning: different data, the same model</h1>
<p>Can a second lab check your classifier using only its own data? Here two labs share no data, just
a random seed, and nearly always get exactly the same model. The price: each needs more data.
</p></header>"""
_PAPER = """<p class="rh-paper">From <a href="https://arxiv.org/abs/2402.13857" target="_blank"
rel="noopener">Replicable Learning of Large-Margin Halfspaces</a>, ICML&nbsp;2024</p>"""


def show_heading(presenting: bool) -> None:
    with st.container(key="heading", horizontal=True, vertical_alignment="center", gap="xsmall"):
        narrow = 700 if presenting else 1000  # A presenter has no sidebar.
        st.html(f"<style>{_STYLES}@media (max-width: {narrow}px) {{{_NARROW_STYLES}}}</style>")
        if not presenting:
            st.html(_HEADING)
            with st.container(key="pointers", gap=None):
                st.html(_PAPER)
                st.page_link("pages/learn.py", label="New to this? Take the lesson →")
